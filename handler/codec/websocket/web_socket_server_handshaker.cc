#include "netty_cpp/handler/codec/websocket/web_socket_server_handshaker.h"

#include <algorithm>

#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/http_header_values.h"
#include "netty_cpp/handler/codec/http/http_object_aggregator.h"
#include "netty_cpp/handler/codec/http/http_server_codec.h"
#include "netty_cpp/handler/codec/http/internal/http_refusal.h"
#include "netty_cpp/handler/codec/http/internal/http_syntax.h"
#include "netty_cpp/handler/codec/websocket/internal/web_socket_closing.h"
#include "netty_cpp/handler/codec/websocket/internal/web_socket_keys.h"
#include "netty_cpp/handler/codec/websocket/internal/web_socket_upgrade.h"
#include "netty_cpp/handler/codec/websocket/web_socket13_frame_decoder.h"
#include "netty_cpp/handler/codec/websocket/web_socket13_frame_encoder.h"

namespace netty {
namespace {

// Keeps the bytes that come before the 101 has been sent, and passes them on when it is removed.
class EarlyInput final : public ByteToMessageDecoder {
 public:
  EarlyInput() { setMaxBufferedBytes(1 << 20); }

  // What is left of a request that was not aggregated is its empty last content.
  void channelRead(ChannelHandlerContext& ctx, Message msg) override {
    if (!msg.is<HttpContent>()) ByteToMessageDecoder::channelRead(ctx, std::move(msg));
  }

 private:
  void decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) override {}
};

// Null if there is nothing wrong with it.
const char* faultOf(const HttpRequest& request) {
  const HttpHeaders& headers = request.headers();
  if (request.decoderResult().isFailure()) return "it is malformed";
  if (request.method() != HttpMethod::kGet) return "its method is not GET";
  if (request.protocolVersion() < HttpVersion::kHttp11) return "its version is before HTTP/1.1";
  if (!internal::isWebSocketUpgrade(headers)) return "it lacks Upgrade: websocket or Connection: upgrade";
  if (internal::joinedValues(headers, HttpHeaderNames::kSecWebsocketVersion) != internal::kWebSocketVersion) {
    return "its Sec-WebSocket-Version is not 13";
  }
  if (!internal::isWebSocketKey(internal::joinedValues(headers, HttpHeaderNames::kSecWebsocketKey))) {
    return "its Sec-WebSocket-Key is not 16 bytes in base64";
  }
  if (headers.contains(HttpHeaderNames::kTransferEncoding) ||
      (headers.contains(HttpHeaderNames::kContentLength) && headers.getInt(HttpHeaderNames::kContentLength) != 0)) {
    return "it has a body";
  }
  return nullptr;
}

// Runs on the executor of `http`, the context of the HTTP decoder.
void switchToFrames(ChannelHandlerContext& http, const WebSocketDecoderConfig& config, Ref<FullHttpResponse> response,
                    const ChannelPromise& promise) {
  ChannelPipeline& pipeline = http.pipeline();
  const auto earlyInput = make<EarlyInput>();
  pipeline.addAfter(http, "wsdecoder", make<WebSocket13FrameDecoder>(config))
      .addAfter(http, "wsencoder", make<WebSocket13FrameEncoder>(false))
      .addAfter(http, "", earlyInput);
  pipeline.removeIfExists<HttpObjectAggregator>();
  // HTTP decoding ends now, but the encoder stays until the response, which may be queued anywhere, has passed it.
  if (const Ref<ChannelHandler> handler = http.handler(); auto* codec = handler.as<HttpServerCodec>()) {
    codec->removeInboundHandler();
  } else {
    pipeline.remove(http);
  }
  pipeline.writeAndFlush(std::move(response)).addListener([earlyInput, promise](const ChannelFuture& sent) {
    if (!sent.isSuccess()) {
      promise.tryFailure(sent.cause());
      return;
    }
    ChannelPipeline& switched = sent.channel().pipeline();
    if (!switched.removeIfExists<HttpServerCodec>()) switched.removeIfExists<HttpResponseEncoder>();
    // As the last listener, so that the caller's hear of it first.
    promise.addListener(
        [earlyInput](const ChannelFuture& done) { done.channel().pipeline().removeIfExists(earlyInput); });
    promise.trySuccess();
  });
}

}  // namespace

WebSocketServerHandshaker::WebSocketServerHandshaker(std::string_view uri, std::string_view subprotocols,
                                                     const WebSocketDecoderConfig& decoderConfig,
                                                     std::vector<std::string> allowedOrigins)
    : uri_(uri),
      subprotocols_(internal::parseSubprotocols(subprotocols)),
      decoderConfig_(decoderConfig),
      allowedOrigins_(internal::parseAllowedOrigins(std::move(allowedOrigins))) {}

std::optional<std::string> WebSocketServerHandshaker::selectSubprotocol(std::string_view requested) const {
  while (!requested.empty()) {
    const std::string_view name = internal::http::takeElement(requested);
    const auto matches = [&](const std::string& ours) { return ours == name || ours == kSubProtocolWildcard; };
    if (internal::http::isToken(name) && std::ranges::any_of(subprotocols_, matches)) return std::string(name);
  }
  return std::nullopt;
}

void WebSocketServerHandshaker::closeAfter(const ChannelFuture& sent) {
  Channel& channel = sent.channel();
  // The close starts at the encoder, past a protocol handler that would wait for the close frame all over again.
  if (const Ref<ChannelHandlerContext> encoder = channel.pipeline().context<WebSocket13FrameEncoder>()) {
    internal::closeAfterFrame(*encoder, sent, internal::kDefaultCloseFrameTimeout, channel.newPromise());
  } else {
    sent.addListener(ChannelFutureListener::kClose);
  }
}

ChannelFuture WebSocketServerHandshaker::handshake(Channel& channel, HttpRequest& request,
                                                   const HttpHeaders& responseHeaders, const ChannelPromise& promise) {
  if (const char* fault = faultOf(request)) {
    throw WebSocketServerHandshakeException(std::string("the request is not a WebSocket handshake: ") + fault, request);
  }
  if (!internal::isOriginAllowed(request.headers(), allowedOrigins_)) {
    throw WebSocketOriginException("the request's Origin is not allowed", request);
  }
  Ref<ChannelHandlerContext> http = channel.pipeline().context<HttpServerCodec>();
  if (!http) http = channel.pipeline().context<HttpRequestDecoder>();
  if (!http)
    return promise.setFailure(IllegalStateException("the pipeline has no HttpServerCodec or HttpRequestDecoder"));

  const auto asked = [&](std::string_view name) { return internal::joinedValues(request.headers(), name); };
  Ref<FullHttpResponse> response = internal::emptyResponse(HttpResponseStatus::kSwitchingProtocols);
  response->headers()
      .set(responseHeaders)
      .set(HttpHeaderNames::kUpgrade, HttpHeaderValues::kWebsocket)
      .set(HttpHeaderNames::kConnection, HttpHeaderValues::kUpgrade)
      .set(HttpHeaderNames::kSecWebsocketAccept, internal::webSocketAccept(asked(HttpHeaderNames::kSecWebsocketKey)))
      .remove(HttpHeaderNames::kSecWebsocketProtocol);
  selectedSubprotocol_ = selectSubprotocol(asked(HttpHeaderNames::kSecWebsocketProtocol));
  if (selectedSubprotocol_) response->headers().add(HttpHeaderNames::kSecWebsocketProtocol, *selectedSubprotocol_);

  const auto run = [http, config = decoderConfig_, response, promise] {
    try {
      switchToFrames(*http, config, response, promise);
    } catch (...) {
      promise.tryFailure(Throwable::current());
    }
  };
  http->executor().inEventLoop() ? run() : http->executor().execute(run);
  return promise;
}

}  // namespace netty
