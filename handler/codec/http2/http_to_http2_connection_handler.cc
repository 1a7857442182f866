#include "netty_cpp/handler/codec/http2/http_to_http2_connection_handler.h"

#include "netty_cpp/concurrent/promise_combiner.h"
#include "netty_cpp/handler/codec/codec_exceptions.h"
#include "netty_cpp/handler/codec/http/http_server_upgrade_handler.h"
#include "netty_cpp/handler/codec/http2/http_conversion_util.h"
#include "netty_cpp/handler/codec/http2/internal/http2_stream_messages.h"
#include "netty_cpp/handler/codec/http2/internal/http2_stream_table.h"

namespace netty {

using internal::OutboundMessage;

HttpToHttp2ConnectionHandler::HttpToHttp2ConnectionHandler(Ref<Http2ConnectionDecoder> decoder,
                                                           Ref<Http2ConnectionEncoder> encoder,
                                                           const Http2Settings& initialSettings,
                                                           std::optional<HttpScheme> scheme)
    : Http2ConnectionHandler(std::move(decoder), std::move(encoder), initialSettings),
      messageKey_(connection()->newKey<OutboundMessage>()),
      scheme_(scheme) {}

void HttpToHttp2ConnectionHandler::write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) {
  auto* object = msg.as<HttpObject>();
  if (object == nullptr) return Http2ConnectionHandler::write(ctx, std::move(msg), promise);
  if (promise.setUncancellable()) writeObject(ctx, *object, promise);
}

OutboundMessage HttpToHttp2ConnectionHandler::messageOn(const Ref<Http2Stream>& stream) const {
  if (const OutboundMessage* kept = stream ? stream->getProperty(messageKey_) : nullptr) return *kept;
  OutboundMessage message;
  if (stream && model()->options.isServer) {
    const internal::Http2InboundMessage& request = internal::Http2ConnectionModel::sessionStreamOf(*stream).inbound;
    message.noteRequest(request.isHeadRequest(), request.isConnectRequest());
  }
  return message;
}

void HttpToHttp2ConnectionHandler::writeObject(ChannelHandlerContext& ctx, HttpObject& object,
                                               const ChannelPromise& promise) {
  const auto* start = object.as<HttpMessage>();
  if (start != nullptr) {
    const std::optional<int32_t> named = start->headers().getInt(HttpConversionUtil::ExtensionHeaderNames::kStreamId);
    currentStreamId_ = named                      ? *named
                       : connection()->isServer() ? 0
                                                  : connection()->local().incrementAndGetNextStreamId();
  }
  const int32_t id = currentStreamId_;
  if (id == 0) {
    throw EncoderException(start != nullptr ? "a response needs its request's x-http2-stream-id header"
                                            : "content was written with no head before it");
  }

  OutboundMessage message = messageOn(connection()->stream(id));
  OutboundMessage::Parts parts;
  try {
    const AsciiString scheme = scheme_ ? scheme_->name() : AsciiString::cached(internal::schemeOf(ctx.channel()));
    parts = message.partsOf(object, scheme);
  } catch (...) {
    if (message.isBroken() && connection()->stream(id))
      resetStream(ctx, id, Http2Error::kInternalError, ctx.newPromise());
    // The content of a head that has failed must not go on the stream as if it were another head's.
    if (start != nullptr) currentStreamId_ = 0;
    throw;
  }

  PromiseCombiner all(ctx.executor());
  auto& [head, data, trailers, ends] = parts;
  if (head) all.add(encoder().writeHeaders(ctx, id, std::move(*head), 0, ends && !data && !trailers, ctx.newPromise()));
  if (const Ref<Http2Stream> stream = connection()->stream(id)) stream->setProperty(messageKey_, message);
  if (data) all.add(encoder().writeData(ctx, id, std::move(*data), 0, ends && !trailers, ctx.newPromise()));
  if (trailers) all.add(encoder().writeHeaders(ctx, id, std::move(*trailers), 0, true, ctx.newPromise()));
  all.finish(promise);
}

void HttpToHttp2ConnectionHandler::userEventTriggered(ChannelHandlerContext& ctx, Message event) {
  const auto* upgrade = event.as<HttpServerUpgradeHandler::UpgradeEvent>();
  const Ref<Http2Stream> stream = connection()->stream(Http2CodecUtil::kHttpUpgradeStreamId);
  if (upgrade != nullptr && stream) {
    OutboundMessage message;
    message.noteRequest(upgrade->upgradeRequest().method() == HttpMethod::kHead, false);
    stream->setProperty(messageKey_, message);
  }
  Http2ConnectionHandler::userEventTriggered(ctx, std::move(event));
}

void HttpToHttp2ConnectionHandler::onStreamError(ChannelHandlerContext& ctx, bool outbound, const Throwable& cause,
                                                 const Http2Exception::StreamException& http2Ex) {
  Http2ConnectionHandler::onStreamError(ctx, outbound, cause, http2Ex);
  // The handlers that wait for the response know nothing of streams, and would otherwise wait for good.
  if (!connection()->isServer()) ctx.fireExceptionCaught(cause);
}

}  // namespace netty
