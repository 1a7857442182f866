#include "netty_cpp/handler/codec/http2/internal/http2_reader.h"

#include "netty_cpp/util/format.h"

namespace netty::internal {
namespace {

std::string_view viewOf(nghttp2_rcbuf* text) {
  const nghttp2_vec bytes = nghttp2_rcbuf_get_buf(text);
  return textOf(bytes.base, bytes.len);
}

// Most names, and some values, are in HPACK's static table, which lasts as long as the program.
AsciiString keep(nghttp2_rcbuf* source, std::string_view text) {
  return nghttp2_rcbuf_is_static(source) != 0 ? AsciiString::cached(text) : AsciiString(text);
}

bool endsStream(const nghttp2_frame& frame) { return (frame.hd.flags & NGHTTP2_FLAG_END_STREAM) != 0; }
bool isAck(const nghttp2_frame& frame) { return (frame.hd.flags & NGHTTP2_FLAG_ACK) != 0; }

Ref<Http2Frame> connectionFrameOf(const nghttp2_frame& frame) {
  if (frame.hd.type == NGHTTP2_PING) {
    const int64_t content = Unpooled::copiedBuffer(std::as_bytes(std::span(frame.ping.opaque_data))).readLong();
    return make<Http2PingFrame>(content, isAck(frame));
  }
  if (frame.hd.type == NGHTTP2_GOAWAY) {
    const nghttp2_goaway& goAway = frame.goaway;
    return make<Http2GoAwayFrame>(static_cast<Http2Error>(goAway.error_code),
                                  Unpooled::copiedBuffer(textOf(goAway.opaque_data, goAway.opaque_data_len)),
                                  goAway.last_stream_id);
  }
  if (frame.hd.type != NGHTTP2_SETTINGS) return nullptr;
  if (isAck(frame)) return make<Http2SettingsAckFrame>();
  Http2Settings settings;
  for (const auto& [key, value] : std::span(frame.settings.iv, frame.settings.niv)) settings.put(key, value);
  return make<Http2SettingsFrame>(std::move(settings));
}

}  // namespace

int Http2Reader::receive(const ByteBuf& input, std::chrono::steady_clock::time_point now) {
  input_ = &input;
  connection_.guard.onInput(now);
  const std::span<const std::byte> bytes = input.readableSpan();
  const ssize_t result =
      nghttp2_session_mem_recv(connection_.nghttp2.get(), reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
  return result < 0 ? static_cast<int>(result) : 0;
}

int Http2Reader::onBeginFrame(const nghttp2_frame_hd* header) {
  connection_.guard.onFrame(*header, connection_.nghttp2.queuedControlFrames());
  return 0;
}

int Http2Reader::onBeginHeaders(const nghttp2_frame* /*frame*/) {
  headers_ = {};
  headerListSize_ = 0;
  return 0;
}

// nghttp2 has checked the field against RFC 9113, section 8, except that some versions take any three digits for a
// status.
int Http2Reader::onHeader(const nghttp2_frame* frame, nghttp2_rcbuf* name, nghttp2_rcbuf* value, uint8_t /*flags*/) {
  const std::string_view nameText = viewOf(name), valueText = viewOf(value);
  if (valueText.starts_with('0') && nameText == ":status") {
    connection_.nghttp2.submitReset(frame->hd.stream_id, Http2Error::kProtocolError);
    return NGHTTP2_ERR_TEMPORAL_CALLBACK_FAILURE;
  }
  constexpr size_t kOverhead = 32;  // Section 6.5.2.
  headerListSize_ += static_cast<int64_t>(nameText.size() + valueText.size() + kOverhead);
  const int64_t limit = connection_.nghttp2.maxHeaderListSize();
  if (headerListSize_ <= limit) {
    headers_.append({keep(name, nameText), keep(value, valueText)});
  } else if (headerListSize_ > limit + Http2FloodGuard::kHeaderListSlack) {
    throw Http2Exception(Http2Error::kEnhanceYourCalm, fmt::format("a header list is far over {} bytes", limit));
  }
  return 0;
}

// Without this callback, nghttp2 would drop the header and let the message through.
int Http2Reader::onInvalidHeader(const nghttp2_frame* /*frame*/, const uint8_t*, size_t, const uint8_t*, size_t,
                                 uint8_t) {
  return NGHTTP2_ERR_TEMPORAL_CALLBACK_FAILURE;
}

void Http2Reader::headersReceived(const nghttp2_frame& frame) {
  const int32_t id = frame.hd.stream_id;
  const int64_t limit = connection_.nghttp2.maxHeaderListSize();
  const bool tooLong = headerListSize_ > limit;
  if (frame.headers.cat == NGHTTP2_HCAT_REQUEST) {
    // nghttp2 refuses new streams only once our GOAWAY has left its queue, so until then they are ignored here.
    if (!connection_.life.accept(id)) return;
    if (tooLong) {
      connection_.nghttp2.submitHeaders(id, Http2Headers().status("431"), true);
      return;
    }
    connection_.streams.openForPeer(id);
  }
  Http2Stream* stream = connection_.streams.find(id);
  if (stream == nullptr) return;
  if (tooLong) {
    connection_.nghttp2.submitReset(id, Http2Error::kProtocolError);
    connection_.streams.report(*stream, Http2Error::kProtocolError,
                               fmt::format("a header list has {} bytes, over the limit of {}", headerListSize_, limit));
    return connection_.streams.close(*stream);
  }
  if (endsStream(frame)) stream->endRemote();
  connection_.events.addFrame(make<Http2HeadersFrame>(std::move(headers_), endsStream(frame))->stream(*stream));
}

int Http2Reader::onDataChunk(uint8_t /*flags*/, int32_t id, const uint8_t* data, size_t size) {
  // The connection's window is given back at once, so that a stream that nobody reads holds up only itself.
  if (nghttp2_session_consume_connection(connection_.nghttp2.get(), size) != 0) throw std::bad_alloc();
  if (Http2Stream* stream = connection_.streams.find(id)) {
    const auto offset = reinterpret_cast<const std::byte*>(data) - input_->readableSpan().data();
    ByteBuf content = input_->slice(input_->readerIndex() + static_cast<int32_t>(offset), static_cast<int32_t>(size));
    // Whoever queues a small piece would keep the whole read buffer alive, at no cost to the peer's window.
    if (content.readableBytes() < input_->capacity() / 16) content = content.copy();
    connection_.events.addFrame(make<Http2DataFrame>(std::move(content))->stream(*stream));
  }
  return 0;
}

// The end of a stream is announced only here, when nghttp2 has checked the body against its content-length. The last
// piece of the body carries the end if that piece is still in the event queue, and otherwise an empty frame does.
void Http2Reader::dataEnded(Http2Stream& stream) {
  stream.endRemote();
  ByteBuf content = connection_.events.takeBackData(stream);
  connection_.events.addFrame(make<Http2DataFrame>(std::move(content), true)->stream(stream));
}

int Http2Reader::onFrameReceived(const nghttp2_frame* frame) {
  connection_.log.received(*frame);
  Http2Stream* stream = connection_.streams.find(frame->hd.stream_id);
  if (frame->hd.type == NGHTTP2_HEADERS) {
    headersReceived(*frame);
  } else if (frame->hd.type == NGHTTP2_DATA) {
    if (stream != nullptr && endsStream(*frame)) dataEnded(*stream);
  } else if (frame->hd.type == NGHTTP2_RST_STREAM) {
    if (stream != nullptr) {
      const auto error = static_cast<Http2Error>(frame->rst_stream.error_code);
      connection_.events.addFrame(make<Http2ResetFrame>(error)->stream(*stream));
      connection_.streams.close(*stream);
    }
    connection_.guard.onReset();
  } else if (Ref<Http2Frame> other = connectionFrameOf(*frame)) {
    connection_.events.addFrame(std::move(other));
  }
  return 0;
}

int Http2Reader::onStreamClose(int32_t id, uint32_t error) {
  Http2Stream* stream = connection_.streams.find(id);
  if (stream == nullptr) return 0;
  if (error != NGHTTP2_NO_ERROR) {
    connection_.streams.report(*stream, static_cast<Http2Error>(error),
                               fmt::format("stream {} failed: {}", id, nghttp2_http2_strerror(error)));
  }
  connection_.streams.close(*stream);
  return 0;
}

}  // namespace netty::internal
