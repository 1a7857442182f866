#include "netty_cpp/handler/codec/http2/internal/http2_reader.h"

#include <string>

#include "netty_cpp/util/format.h"

namespace netty::internal {
namespace {

std::string_view viewOf(nghttp2_rcbuf* text) {
  const nghttp2_vec bytes = nghttp2_rcbuf_get_buf(text);
  return textOf(bytes.base, bytes.len);
}

Ref<Http2Frame> onStream(Ref<Http2StreamFrame> frame, Http2SessionStream& stream) {
  frame->setStream(stream);
  return frame;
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

int Http2Reader::onBeginHeaders(const nghttp2_frame* frame) {
  headers_ = {};
  headerListSize_ = 0;
  const bool isNew = frame->headers.cat == NGHTTP2_HCAT_REQUEST;
  const Http2SessionStream* stream = isNew ? nullptr : connection_.streams.find(frame->hd.stream_id);
  check_ = Http2BlockCheck(stream != nullptr ? stream->inbound : Http2InboundMessage(), connection_.options.isServer,
                           connection_.nghttp2.allowsProtocolHeader());
  return 0;
}

int Http2Reader::onHeader(const nghttp2_frame* /*frame*/, nghttp2_rcbuf* name, nghttp2_rcbuf* value,
                          uint8_t /*flags*/) {
  const std::string_view nameText = viewOf(name);
  std::string_view valueText = viewOf(value);
  constexpr size_t kOverhead = 32;  // Section 6.5.2.
  headerListSize_ += static_cast<int64_t>(nameText.size() + valueText.size() + kOverhead);
  const int64_t limit = connection_.nghttp2.maxHeaderListSize();
  if (headerListSize_ <= limit) {
    const bool isStaticName = nghttp2_rcbuf_is_static(name) != 0;
    if (check_.add(nameText, isStaticName, valueText)) {
      // Most names, and some values, are in HPACK's static table.
      headers_.append({nameText, valueText, isStaticName, nghttp2_rcbuf_is_static(value) != 0});
    }
  } else if (headerListSize_ > limit + Http2FloodGuard::kHeaderListSlack) {
    throw Http2Exception(Http2Error::kEnhanceYourCalm, fmt::format("a header list is far over {} bytes", limit));
  }
  return 0;
}

// nghttp2 has refused a stream that is past the limit, or has found a fault that ends the connection.
int Http2Reader::onInvalidFrame(const nghttp2_frame* frame, int error) {
  if (error != NGHTTP2_ERR_REFUSED_STREAM) return 0;
  connection_.recentResets.add(frame->hd.stream_id);
  connection_.guard.onReset();
  return 0;
}

void Http2Reader::headersReceived(const nghttp2_frame& frame) {
  const int32_t id = frame.hd.stream_id;
  const bool isNew = frame.headers.cat == NGHTTP2_HCAT_REQUEST;
  Http2SessionStream* stream = isNew ? nullptr : connection_.streams.find(id);
  // nghttp2 refuses new streams only once our GOAWAY has left its queue, so until then they are ignored here.
  if (isNew ? !connection_.life.accept(id) : stream == nullptr) return;
  if (const int64_t limit = connection_.nghttp2.maxHeaderListSize(); headerListSize_ > limit) {
    if (!isNew) {
      return connection_.refuse(
          id, Http2Error::kProtocolError,
          fmt::format("a header list has {} bytes, over the limit of {}", headerListSize_, limit));
    }
    connection_.nghttp2.submitHeaders(id, Http2Headers().status("431"), true);
    if (!endsStream(frame)) connection_.guard.onReset();  // The writer resets the stream after the 431.
    return;
  }
  if (const std::string fault = check_.finish(endsStream(frame)); !fault.empty()) {
    return connection_.refuse(id, Http2Error::kProtocolError, fault);
  }
  if (isNew) stream = &connection_.streams.openForPeer(id);
  stream->inbound = check_.message();
  if (endsStream(frame)) stream->endRemote();
  connection_.events.addFrame(onStream(make<Http2HeadersFrame>(std::move(headers_), endsStream(frame)), *stream));
}

int Http2Reader::onDataChunk(uint8_t /*flags*/, int32_t id, const uint8_t* data, size_t size) {
  // The connection's window is given back at once, so that a stream that nobody reads holds up only itself.
  if (nghttp2_session_consume_connection(connection_.nghttp2.get(), size) != 0) throw std::bad_alloc();
  if (Http2SessionStream* stream = connection_.streams.find(id)) {
    const auto offset = reinterpret_cast<const std::byte*>(data) - input_->readableSpan().data();
    ByteBuf content = input_->slice(input_->readerIndex() + static_cast<int32_t>(offset), static_cast<int32_t>(size));
    // Whoever queues a small piece would keep the whole read buffer alive, at no cost to the peer's window.
    if (content.readableBytes() < input_->capacity() / 16) content = content.copy();
    connection_.events.addFrame(onStream(make<Http2DataFrame>(std::move(content)), *stream));
  }
  return 0;
}

// nghttp2 does not say which piece of a DATA frame is the last. That piece carries the end of the stream if it is still
// in the event queue, and otherwise an empty frame does.
void Http2Reader::dataEnded(Http2SessionStream& stream) {
  stream.endRemote();
  ByteBuf content = connection_.events.takeBackData(stream);
  connection_.events.addFrame(onStream(make<Http2DataFrame>(std::move(content), true), stream));
}

void Http2Reader::resetReceived(Http2SessionStream* stream, Http2Error error) {
  const bool mayFollowEnd = stream == nullptr || stream->state() == Http2SessionStream::State::kHalfClosedLocal;
  if (stream != nullptr) {
    connection_.events.addFrame(onStream(make<Http2ResetFrame>(error), *stream));
    connection_.streams.close(*stream);
  }
  mayFollowEnd ? connection_.guard.onResetAfterEnd() : connection_.guard.onReset();
}

void Http2Reader::connectionFrameReceived(Ref<Http2Frame> frame) {
  const auto* ping = frame.as<Http2PingFrame>();
  if (ping != nullptr && ping->ack() && ping->content() == Http2Life::kDrainPing &&
      connection_.life.hasStartedDrain()) {
    // Every request that the client sent before it saw the drain's first GOAWAY has come by now.
    return connection_.goAway();
  }
  if (hidesSettings_ && (connection_.options.isServer || frame.is<Http2SettingsAckFrame>())) {
    hidesSettings_ = false;
    return;
  }
  const auto* goAway = frame.as<Http2GoAwayFrame>();
  if (goAway != nullptr) connection_.peersLastStream = goAway->lastStreamId();
  if (frame.is<Http2SettingsFrame>()) connection_.hasPeerSettings = true;
  const int32_t lastServed = goAway != nullptr && !connection_.options.isServer ? goAway->lastStreamId() : INT32_MAX;
  connection_.events.addFrame(std::move(frame));
  // The GOAWAY is all that the refused streams are told, as in Netty. nghttp2 would close them with an error.
  if (lastServed != INT32_MAX) connection_.streams.closeAll(lastServed);
}

int Http2Reader::onFrameReceived(const nghttp2_frame* frame) {
  connection_.log.received(*frame);
  Http2SessionStream* stream = connection_.streams.find(frame->hd.stream_id);
  if (frame->hd.type == NGHTTP2_HEADERS) {
    headersReceived(*frame);
  } else if (frame->hd.type == NGHTTP2_DATA) {
    if (stream != nullptr && endsStream(*frame)) dataEnded(*stream);
  } else if (frame->hd.type == NGHTTP2_RST_STREAM) {
    resetReceived(stream, static_cast<Http2Error>(frame->rst_stream.error_code));
  } else if (Ref<Http2Frame> other = connectionFrameOf(*frame)) {
    connectionFrameReceived(std::move(other));
  }
  return 0;
}

int Http2Reader::onStreamClose(int32_t id, uint32_t error) {
  Http2SessionStream* stream = connection_.streams.find(id);
  if (stream == nullptr) return 0;
  if (error != NGHTTP2_NO_ERROR) {
    // nghttp2 has sent a reset of its own, as versions before 1.67 do when SETTINGS make a window too large.
    connection_.streams.report(*stream, static_cast<Http2Error>(error),
                               fmt::format("stream {} failed: {}", id, nghttp2_http2_strerror(error)));
    try {
      connection_.guard.onReset();
    } catch (const Http2Exception& tooMany) {
      // The exception must not fail the callback, because that would lose this frame's bytes and end the sending.
      connection_.fail(tooMany.error(), tooMany);
    }
  }
  connection_.streams.close(*stream);
  return 0;
}

}  // namespace netty::internal
