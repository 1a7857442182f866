// From bytes to events.
#include "netty_cpp/handler/codec/http2/internal/http2_session.h"
#include "netty_cpp/util/format.h"

namespace netty::internal {
namespace {

std::string_view textOf(const uint8_t* bytes, size_t size) { return {reinterpret_cast<const char*>(bytes), size}; }

std::string_view textOf(nghttp2_rcbuf* text) {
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

void Http2Session::receive(const ByteBuf& input, std::chrono::steady_clock::time_point now) {
  if (failed_) return;
  input_ = &input;
  now_ = now;
  const std::span<const std::byte> bytes = input.readableSpan();
  const ssize_t result =
      nghttp2_session_mem_recv(session_, reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
  if (result < 0) failFatally(static_cast<int>(result));
}

int Http2Session::onBeginFrame(const nghttp2_frame_hd* header) {
  const size_t queued = nghttp2_session_get_outbound_queue_size(session_);
  guard_.onFrame(*header, queued - std::min(queued, queuedHeaders_));
  return 0;
}

int Http2Session::onBeginHeaders(const nghttp2_frame* /*frame*/) {
  headers_ = {};
  headerListSize_ = 0;
  return 0;
}

// nghttp2 has checked it against RFC 9113, section 8, except that some versions take any three digits for a status.
int Http2Session::onHeader(const nghttp2_frame* frame, nghttp2_rcbuf* name, nghttp2_rcbuf* value, uint8_t /*flags*/) {
  const std::string_view nameText = textOf(name), valueText = textOf(value);
  if (valueText.starts_with('0') && nameText == ":status") {
    reset(frame->hd.stream_id, Http2Error::kProtocolError);
    return NGHTTP2_ERR_TEMPORAL_CALLBACK_FAILURE;
  }
  constexpr size_t kOverhead = 32;  // Section 6.5.2.
  headerListSize_ += static_cast<int64_t>(nameText.size() + valueText.size() + kOverhead);
  if (headerListSize_ <= maxHeaderListSize_) {
    headers_.append(keep(name, nameText), keep(value, valueText));
  } else if (headerListSize_ > maxHeaderListSize_ + Http2FloodGuard::kHeaderListSlack) {
    throw Http2Exception(Http2Error::kEnhanceYourCalm,
                         fmt::format("a header list is far over {} bytes", maxHeaderListSize_));
  }
  return 0;
}

// Without this, nghttp2 would drop the header and let the message through.
int Http2Session::onInvalidHeader(const nghttp2_frame* /*frame*/, const uint8_t*, size_t, const uint8_t*, size_t,
                                  uint8_t) {
  return NGHTTP2_ERR_TEMPORAL_CALLBACK_FAILURE;
}

void Http2Session::headersReceived(const nghttp2_frame& frame) {
  const int32_t id = frame.hd.stream_id;
  const bool tooLong = headerListSize_ > maxHeaderListSize_;
  if (frame.headers.cat == NGHTTP2_HCAT_REQUEST) {
    if (goAwayWritten_) return;  // nghttp2 refuses such a stream only once the GOAWAY has left its queue.
    lastAccepted_ = id;
    if (tooLong) {
      submitHeaders(id, Http2Headers().status("431"), true);
      return;
    }
    const Ref<Stream>& opened = streams_[id] = make<Stream>(serial_);
    opened->open(id);
    opened->begun = true;
    events_.emplace_back(Http2FrameStreamEvent{opened, Http2FrameStreamEvent::Type::kOpened});
  }
  Stream* stream = find(id);
  if (stream == nullptr) return;
  if (tooLong) {
    reset(id, Http2Error::kProtocolError);
    events_.emplace_back(Http2FrameStreamException(
        *stream, Http2Error::kProtocolError,
        fmt::format("a header list has {} bytes, over the limit of {}", headerListSize_, maxHeaderListSize_)));
    return closeStream(*stream);
  }
  if (endsStream(frame)) stream->endRemote();
  events_.emplace_back(
      Ref<Http2Frame>(make<Http2HeadersFrame>(std::move(headers_), endsStream(frame))->stream(*stream)));
}

int Http2Session::onDataChunk(uint8_t /*flags*/, int32_t id, const uint8_t* data, size_t size) {
  // At once, so that a stream that nobody reads holds up only itself.
  if (nghttp2_session_consume_connection(session_, size) != 0) throw std::bad_alloc();
  if (Stream* stream = find(id)) {
    const auto offset = reinterpret_cast<const std::byte*>(data) - input_->readableSpan().data();
    ByteBuf content = input_->slice(input_->readerIndex() + static_cast<int32_t>(offset), static_cast<int32_t>(size));
    // Whoever queues a small piece would keep the whole read buffer alive, at no cost to the peer's window.
    if (content.readableBytes() < input_->capacity() / 16) content = content.copy();
    events_.emplace_back(Ref<Http2Frame>(make<Http2DataFrame>(std::move(content))->stream(*stream)));
  }
  return 0;
}

// Only now has nghttp2 checked the body against its content-length. The last piece carries the news, if it still can.
void Http2Session::dataEnded(Stream& stream) {
  stream.endRemote();
  ByteBuf content = Unpooled::emptyBuffer();
  const auto* last = events_.empty() ? nullptr : std::get_if<Ref<Http2Frame>>(&events_.back());
  if (auto* piece = last != nullptr ? last->as<Http2DataFrame>() : nullptr; piece && piece->stream().get() == &stream) {
    content = std::move(piece->content());
    events_.pop_back();
  }
  events_.emplace_back(Ref<Http2Frame>(make<Http2DataFrame>(std::move(content), true)->stream(stream)));
}

int Http2Session::onFrameReceived(const nghttp2_frame* frame) {
  log("INBOUND", *frame);
  Stream* stream = find(frame->hd.stream_id);
  if (frame->hd.type == NGHTTP2_HEADERS) {
    headersReceived(*frame);
  } else if (frame->hd.type == NGHTTP2_DATA) {
    if (stream != nullptr && endsStream(*frame)) dataEnded(*stream);
  } else if (frame->hd.type == NGHTTP2_RST_STREAM) {
    if (stream != nullptr) {
      const auto error = static_cast<Http2Error>(frame->rst_stream.error_code);
      events_.emplace_back(Ref<Http2Frame>(make<Http2ResetFrame>(error)->stream(*stream)));
      closeStream(*stream);
    }
    guard_.onReset(now_);
  } else if (Ref<Http2Frame> other = connectionFrameOf(*frame)) {
    events_.emplace_back(std::move(other));
  }
  return 0;
}

}  // namespace netty::internal
