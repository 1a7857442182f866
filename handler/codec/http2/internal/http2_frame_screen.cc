#include "netty_cpp/handler/codec/http2/internal/http2_frame_screen.h"

#include <algorithm>
#include <string>
#include <utility>

#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal/octets.h"

namespace netty::internal {
namespace {

constexpr size_t kHeaderSize = Http2CodecUtil::kFrameHeaderLength;

size_t lengthAt(const uint8_t* bytes) { return size_t{bytes[0]} << 16 | size_t{bytes[1]} << 8 | bytes[2]; }
// The first of the 32 bits is no part of a stream's id, nor of a window's increment.
int32_t numberAt(const uint8_t* bytes) { return (bytes[0] & 0x7f) << 24 | static_cast<int32_t>(lengthAt(bytes + 1)); }

// The size of the head of the frame that starts with these bytes, as far as they tell.
size_t headSizeOf(std::string_view start) {
  if (start.size() < kHeaderSize) return kHeaderSize;
  const uint8_t* header = bytesOf(start);
  size_t wanted = header[3] == NGHTTP2_WINDOW_UPDATE || header[3] == NGHTTP2_PRIORITY ? 4 : 0;
  if (header[3] == NGHTTP2_DATA && (header[4] & NGHTTP2_FLAG_PADDED) != 0) wanted = 1;
  return kHeaderSize + std::min(wanted, lengthAt(header));
}

}  // namespace

int Http2FrameScreen::receive(std::string_view input, TimePoint now) {
  while (!input.empty()) {
    if (bytesLeft_ == 0 && headSize_ == 0 && input.size() >= headSizeOf(input)) beginFrame(input, now);
    std::string_view piece;
    if (bytesLeft_ > 0) {
      piece = input.substr(0, bytesLeft_);
      input.remove_prefix(piece.size());
    } else {
      head_[headSize_++] = input.front();
      input.remove_prefix(1);
      piece = {head_.data(), headSize_};
      if (piece.size() < headSizeOf(piece)) continue;
      headSize_ = 0;
      beginFrame(piece, now);
    }
    if (const int error = feed(piece)) return error;
  }
  return 0;
}

int Http2FrameScreen::feed(std::string_view bytes) {
  bytesLeft_ -= bytes.size();
  if (dropsFrame_) return 0;
  const ssize_t result = nghttp2_session_mem_recv(connection_.nghttp2.get(), bytesOf(bytes), bytes.size());
  if (result < 0) return static_cast<int>(result);
  if (copy_) {
    copy_->payload.writeBytes(bytes);
    if (bytesLeft_ == 0) {
      copy_->payload.skipBytes(kHeaderSize);
      connection_.events.addNotice(std::move(copy_));
    }
  }
  return 0;
}

void Http2FrameScreen::beginFrame(std::string_view head, TimePoint now) {
  const uint8_t* bytes = bytesOf(head);
  const nghttp2_frame_hd header{lengthAt(bytes), numberAt(bytes + 5), bytes[3], bytes[4], 0};
  const std::string_view payload = head.substr(kHeaderSize, header.length);
  bytesLeft_ = kHeaderSize + header.length;
  dropsFrame_ = false;
  connection_.guard.onFrame(header, connection_.nghttp2.queuedControlFrames() + connection_.refusals.size());

  isHeaderFrame_ = header.type == NGHTTP2_HEADERS || header.type == NGHTTP2_CONTINUATION;
  const bool isInBlock = std::exchange(blockGoesOn_, isHeaderFrame_ && (header.flags & NGHTTP2_FLAG_END_HEADERS) == 0);
  // nghttp2 ends the connection for any frame that interrupts a block, or is too large.
  if (isInBlock || connection_.nghttp2.isTooLarge(header.length)) return;
  if (header.type == NGHTTP2_HEADERS) {
    blockStart_ = now;
    screenIfClosed(header);
  } else if (header.type == NGHTTP2_DATA) {
    screenData(header, payload);
  } else if (header.type == NGHTTP2_WINDOW_UPDATE && header.length == 4 && header.stream_id != 0) {
    dropsFrame_ = !admitsWindowUpdate(header.stream_id, numberAt(bytesOf(payload)));
  } else if (header.type == NGHTTP2_PRIORITY && header.length == 5 &&
             (header.stream_id == 0 || numberAt(bytesOf(payload)) == header.stream_id)) {
    // From 1.65 on, nghttp2 does not look into these frames.
    throw Http2Exception(Http2Error::kProtocolError, "a PRIORITY frame has no stream, or has it depend on itself");
  }
  if (connection_.events.wantsNotices() && !dropsFrame_) copyIfNoticed(header);
}

void Http2FrameScreen::copyIfNoticed(const nghttp2_frame_hd& header) {
  const bool isNoticed = header.type > NGHTTP2_CONTINUATION ||
                         (header.type == NGHTTP2_PRIORITY && header.length == 5) ||
                         (header.type == NGHTTP2_WINDOW_UPDATE && header.length == 4);
  if (!isNoticed || connection_.life.hasFailed()) return;
  copy_ = make<Http2Notice>(Http2Notice::Kind::kRawFrame, header.stream_id, Unpooled::buffer(kLongestHead + 1));
  copy_->frameType = header.type;
  copy_->flags = header.flags;
}

// nghttp2 skips the DATA of a stream that has been reset here, and still counts it for the connection's window.
void Http2FrameScreen::screenData(const nghttp2_frame_hd& header, std::string_view payload) {
  Http2SessionStream* stream = connection_.streams.find(header.stream_id);
  if (stream == nullptr) return screenIfClosed(header);
  auto size = static_cast<int64_t>(header.length);
  if ((header.flags & NGHTTP2_FLAG_PADDED) != 0) size -= 1 + (payload.empty() ? 0 : *bytesOf(payload));
  // nghttp2 ends the connection in each of these cases.
  if (size < 0 || !stream->begun || stream->state() == Http2SessionStream::State::kHalfClosedRemote) return;

  const int32_t window = nghttp2_session_get_stream_local_window_size(connection_.nghttp2.get(), header.stream_id);
  if (std::cmp_greater(header.length, window)) {
    return connection_.refuse(header.stream_id, Http2Error::kFlowControlError,
                              fmt::format("{} bytes came for a window of {}", header.length, window));
  }
  const std::string fault = stream->inbound.checkData(size, (header.flags & NGHTTP2_FLAG_END_STREAM) != 0);
  if (!fault.empty()) connection_.refuse(header.stream_id, Http2Error::kProtocolError, fault);
}

// RFC 9113, section 5.1: only frames that may have crossed our own reset are to be ignored.
void Http2FrameScreen::screenIfClosed(const nghttp2_frame_hd& header) {
  const int32_t id = header.stream_id;
  const bool isServer = connection_.options.isServer;
  const int32_t lastOpened = isServer ? connection_.life.lastAccepted() : connection_.streams.lastOwn();
  if (id > lastOpened || id % 2 == 0 || connection_.streams.find(id) != nullptr || connection_.nghttp2.hasStream(id) ||
      connection_.recentResets.mayInclude(id)) {
    return;
  }
  // A client that uses an id twice has lost count of its streams, so none of its requests can be trusted.
  if (isServer && header.type == NGHTTP2_HEADERS) {
    throw Http2Exception(Http2Error::kStreamClosed, fmt::format("HEADERS came on the closed stream {}", id));
  }
  connection_.guard.onReset();
  connection_.recentResets.add(id);
  connection_.refusals.push_back(id);
}

bool Http2FrameScreen::admitsWindowUpdate(int32_t id, int32_t increment) {
  const int32_t window = nghttp2_session_get_stream_remote_window_size(connection_.nghttp2.get(), id);
  if (window < 0 || (increment > 0 && increment <= INT32_MAX - window)) return true;
  if (connection_.streams.find(id) != nullptr) {
    connection_.refuse(id, increment == 0 ? Http2Error::kProtocolError : Http2Error::kFlowControlError,
                       fmt::format("a window of {} bytes cannot grow by {}", window, increment));
  }
  return false;
}

}  // namespace netty::internal
