#include "netty_cpp/handler/codec/http2/inbound_http2_to_http_adapter.h"

#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/http_response.h"
#include "netty_cpp/handler/codec/http/http_util.h"
#include "netty_cpp/handler/codec/http2/internal/http2_stream_messages.h"
#include "netty_cpp/handler/codec/internal/cumulation.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {

struct InboundHttp2ToHttpAdapter::Unfinished {
  Ref<FullHttpMessage> message;
  internal::Cumulation body;
};

InboundHttp2ToHttpAdapter::InboundHttp2ToHttpAdapter(Ref<Http2Connection> connection, int32_t maxContentLength,
                                                     bool propagateSettings)
    : connection_(connection ? std::move(connection) : throw NullPointerException("an adapter needs a connection")),
      messageKey_(connection_->newKey<Unfinished>()),
      maxContentLength_(internal::checkAtLeast(1, maxContentLength, "maxContentLength")),
      propagateSettings_(propagateSettings) {}

Ref<Http2Stream> InboundHttp2ToHttpAdapter::streamOf(int32_t streamId) const {
  Ref<Http2Stream> stream = connection_->stream(streamId);
  if (!stream) throw IllegalStateException("the adapter and the handler must be given the same Http2Connection");
  return stream;
}

void InboundHttp2ToHttpAdapter::onHeadersRead(ChannelHandlerContext& ctx, int32_t streamId, Http2Headers& headers,
                                              int32_t /*padding*/, bool endOfStream) {
  const Ref<Http2Stream> stream = streamOf(streamId);
  if (const Unfinished* unfinished = stream->getProperty(messageKey_)) {
    internal::addHttpTrailers(headers, unfinished->message->trailingHeaders());
    return finish(ctx, *stream);
  }
  const Ref<HttpMessage> head = internal::httpHeadOf(headers, connection_->isServer(), true, streamId);
  Ref<FullHttpMessage> message = head.cast<FullHttpMessage>();
  const auto* response = message.as<HttpResponse>();
  if (endOfStream || (response != nullptr && response->status().isInterim())) {
    return fireChannelRead(ctx, std::move(message), *stream);
  }
  if (response != nullptr || !message->headers().contains(HttpHeaderNames::kExpect)) {
    return void(stream->setProperty(messageKey_, {std::move(message), {}}));
  }
  const Ref<ByteBufHolder> copy = message->replace(ctx.alloc().buffer(0));
  copy.cast<FullHttpMessage>().headers().remove(HttpHeaderNames::kExpect);
  stream->setProperty(messageKey_, {copy.cast<FullHttpMessage>(), {}});
  fireChannelRead(ctx, std::move(message), *stream);
}

int32_t InboundHttp2ToHttpAdapter::onDataRead(ChannelHandlerContext& ctx, int32_t streamId, ByteBuf& data,
                                              int32_t /*padding*/, bool endOfStream) {
  const Ref<Http2Stream> stream = streamOf(streamId);
  Unfinished* unfinished = stream->getProperty(messageKey_);
  if (unfinished == nullptr) {
    throw Http2Exception::streamError(streamId, Http2Error::kProtocolError, "DATA came with no headers before it");
  }
  const int32_t size = data.readableBytes();
  if (size > maxContentLength_ - unfinished->body.size()) {
    throw Http2Exception::streamError(
        streamId, Http2Error::kEnhanceYourCalm,
        fmt::format("the body on stream {} is longer than maxContentLength, {}", streamId, maxContentLength_));
  }
  if (size > 0) unfinished->body.append(ctx.alloc(), data.slice());
  if (endOfStream) finish(ctx, *stream);
  return size;
}

void InboundHttp2ToHttpAdapter::finish(ChannelHandlerContext& ctx, Http2Stream& stream) {
  std::optional<Unfinished> whole = stream.removeProperty(messageKey_);
  if (whole->body.size() > 0) whole->message->content() = std::move(whole->body.bytes());
  fireChannelRead(ctx, std::move(whole->message), stream);
}

void InboundHttp2ToHttpAdapter::fireChannelRead(ChannelHandlerContext& ctx, Ref<FullHttpMessage> msg,
                                                Http2Stream& /*stream*/) {
  // The answer to HEAD, and a 304, tell the length of a body that they do not have.
  const bool keepsLength = msg.is<HttpResponse>() && !msg->content().isReadable() && HttpUtil::isContentLengthSet(*msg);
  if (!keepsLength) HttpUtil::setContentLength(*msg, msg->content().readableBytes());
  ctx.fireChannelRead(std::move(msg));
}

void InboundHttp2ToHttpAdapter::onRstStreamRead(ChannelHandlerContext& ctx, int32_t streamId, Http2Error error) {
  ctx.fireExceptionCaught(Http2Exception::streamError(
      streamId, error,
      fmt::format("the peer has reset stream {} with code {}", streamId, static_cast<uint32_t>(error))));
}

void InboundHttp2ToHttpAdapter::onSettingsRead(ChannelHandlerContext& ctx, const Http2Settings& settings) {
  if (propagateSettings_) ctx.fireChannelRead(settings);
}

}  // namespace netty
