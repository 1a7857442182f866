#include "netty_cpp/handler/codec/websocket/web_socket_server_handshaker_factory.h"

#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/internal/http_refusal.h"
#include "netty_cpp/handler/codec/websocket/internal/web_socket_upgrade.h"

namespace netty {

Ref<WebSocketServerHandshaker> WebSocketServerHandshakerFactory::newHandshaker(const HttpRequest& request) const {
  const std::optional<AsciiString> version = request.headers().get(HttpHeaderNames::kSecWebsocketVersion);
  if (version && *version != internal::kWebSocketVersion) return nullptr;
  return make<WebSocketServerHandshaker>(url_, subprotocols_, decoderConfig_, allowedOrigins_);
}

ChannelFuture WebSocketServerHandshakerFactory::sendUnsupportedVersionResponse(Channel& channel) {
  const Ref<FullHttpResponse> response = internal::emptyResponse(HttpResponseStatus::kUpgradeRequired);
  response->headers().set(HttpHeaderNames::kSecWebsocketVersion, internal::kWebSocketVersion);
  return channel.writeAndFlush(response);
}

}  // namespace netty
