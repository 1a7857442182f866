#include "netty_cpp/handler/codec/websocket/web_socket_client_handshaker.h"

#include <algorithm>

#include "netty_cpp/handler/codec/http/http_client_codec.h"
#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/http_header_values.h"
#include "netty_cpp/handler/codec/http/http_object_aggregator.h"
#include "netty_cpp/handler/codec/http/internal/http_syntax.h"
#include "netty_cpp/handler/codec/websocket/internal/web_socket_keys.h"
#include "netty_cpp/handler/codec/websocket/internal/web_socket_upgrade.h"
#include "netty_cpp/handler/codec/websocket/web_socket13_frame_decoder.h"
#include "netty_cpp/handler/codec/websocket/web_socket13_frame_encoder.h"
#include "netty_cpp/transport/internal/channel_timer.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {
namespace {

Ref<ChannelHandlerContext> responseDecoderOf(const ChannelPipeline& pipeline) {
  if (Ref<ChannelHandlerContext> codec = pipeline.context<HttpClientCodec>()) return codec;
  if (Ref<ChannelHandlerContext> decoder = pipeline.context<HttpResponseDecoder>()) return decoder;
  throw IllegalStateException("the pipeline has no HttpClientCodec or HttpResponseDecoder");
}

}  // namespace

WebSocketClientHandshaker::WebSocketClientHandshaker(WebSocketClientProtocolConfig config)
    : config_(std::move(config)),
      uri_(config_.webSocketUri),
      subprotocols_(internal::parseSubprotocols(config_.subprotocol)),
      key_(internal::newWebSocketKey()) {
  internal::checkAtLeast(0, config_.maxFramePayloadLength, "maxFramePayloadLength");
}

ChannelFuture WebSocketClientHandshaker::handshake(Channel& channel) {
  try {
    responseDecoderOf(channel.pipeline());
    if (started_.exchange(true)) throw IllegalStateException("a WebSocketClientHandshaker serves one connection");
  } catch (const IllegalStateException&) {
    return channel.newFailedFuture(Throwable::current());
  }
  request_ = make<DefaultFullHttpRequest>(HttpVersion::kHttp11, HttpMethod::kGet,
                                          config_.absoluteUpgradeUrl ? uri_.toString() : uri_.target());
  HttpHeaders& headers = request_->headers().add(HttpHeaderNames::kHost, uri_.authority());
  if (config_.generateOriginHeader) {
    headers.add(HttpHeaderNames::kOrigin, (uri_.isSecure() ? "https://" : "http://") + uri_.authority());
  }
  headers.setAll(config_.customHeaders)
      .set(HttpHeaderNames::kUpgrade, HttpHeaderValues::kWebsocket)
      .set(HttpHeaderNames::kConnection, HttpHeaderValues::kUpgrade)
      .set(HttpHeaderNames::kSecWebsocketKey, key_)
      .set(HttpHeaderNames::kSecWebsocketVersion, internal::kWebSocketVersion);
  if (!subprotocols_.empty()) headers.set(HttpHeaderNames::kSecWebsocketProtocol, config_.subprotocol);
  return channel.writeAndFlush(request_);
}

std::optional<std::string> WebSocketClientHandshaker::verify(Channel& channel, HttpResponse& response) const {
  const auto refuse = [&](const std::string& why) {
    throw WebSocketClientHandshakeException("the WebSocket handshake failed: " + why, response);
  };
  const auto answered = [&](std::string_view name) { return internal::joinedValues(response.headers(), name); };
  if (response.decoderResult().isFailure()) refuse(response.decoderResult().cause().what());
  if (response.status() != HttpResponseStatus::kSwitchingProtocols)
    refuse("the server answered " + response.status().toString());
  if (!internal::isWebSocketUpgrade(response.headers())) refuse("Upgrade: websocket or Connection: upgrade is missing");
  if (answered(HttpHeaderNames::kSecWebsocketAccept) != internal::webSocketAccept(key_)) {
    refuse("Sec-WebSocket-Accept does not match the key");
  }
  if (!answered(HttpHeaderNames::kSecWebsocketExtensions).empty()) {
    const bool offered = request_->headers().contains(HttpHeaderNames::kSecWebsocketExtensions) ||
                         channel.hasAttr(internal::extensionOfferedKey());
    if (!offered) refuse("no extension was offered");
    if (!config_.allowExtensions) refuse("an extension was agreed, but allowExtensions is off");
  }
  std::string chosen = answered(HttpHeaderNames::kSecWebsocketProtocol);
  if (chosen.empty() && subprotocols_.empty()) return std::nullopt;
  if (std::ranges::count(subprotocols_, chosen) == 0) {
    refuse("the subprotocol " + internal::http::excerpt(chosen) + " is not one of \"" + config_.subprotocol + '"');
  }
  return chosen;
}

void WebSocketClientHandshaker::finishHandshake(Channel& channel, HttpResponse& response) {
  if (!request_) throw IllegalStateException("no WebSocket handshake is waiting for a response");
  actualSubprotocol_ = verify(channel, response);
  request_.reset();

  ChannelPipeline& pipeline = channel.pipeline();
  const Ref<ChannelHandlerContext> http = responseDecoderOf(pipeline);
  auto decoder = make<WebSocket13FrameDecoder>(false, config_.allowExtensions, config_.maxFramePayloadLength,
                                               config_.allowMaskMismatch);
  pipeline.addAfter(*http, "ws-decoder", std::move(decoder))
      .addAfter(*http, "ws-encoder", make<WebSocket13FrameEncoder>(config_.performMasking));
  pipeline.removeIfExists<HttpObjectAggregator>();
  pipeline.removeIfExists<HttpRequestEncoder>();
  // Removing it now would deliver frames before the caller knows. Meanwhile it lets bytes through.
  http->executor().executeCleanup([http] { http->pipeline().removeIfExists(*http); });
  complete_ = true;
}

void WebSocketClientHandshaker::forceCloseLater(Channel& channel) const {
  if (!config_.forceCloseTimeout || *config_.forceCloseTimeout <= Duration() || !channel.isActive()) return;
  const auto forceClose = [&channel] {
    // From the encoder on, past a protocol handler that would wait for the close frame all over again.
    const Ref<ChannelHandlerContext> encoder = channel.pipeline().context<WebSocket13FrameEncoder>();
    encoder ? encoder->close() : channel.close();
  };
  const ScheduledFuture timer = internal::scheduleFor(channel, forceClose, *config_.forceCloseTimeout);
  channel.closeFuture().addListener([timer](const ChannelFuture&) { timer.cancel(); });
}

}  // namespace netty
