#include "netty_cpp/handler/codec/websocket/web_socket_server_compression_handler.h"

#include <utility>

#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/http_request.h"
#include "netty_cpp/handler/codec/http/http_response.h"
#include "netty_cpp/handler/codec/http/internal/editable_head.h"
#include "netty_cpp/handler/codec/websocket/internal/per_message_deflate_codec.h"
#include "netty_cpp/handler/codec/websocket/internal/web_socket_upgrade.h"

namespace netty {

WebSocketServerCompressionHandler::WebSocketServerCompressionHandler(const WebSocketCompressionConfig& config)
    : config_(internal::checked(config)) {}

void WebSocketServerCompressionHandler::channelRead(ChannelHandlerContext& ctx, Message msg) {
  if (const auto* request = msg.as<HttpRequest>()) {
    offers_ = internal::joinedValues(request->headers(), HttpHeaderNames::kSecWebsocketExtensions);
  }
  ctx.fireChannelRead(std::move(msg));
}

void WebSocketServerCompressionHandler::write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) {
  const auto* response = msg.as<HttpResponse>();
  if (response != nullptr && response->status() == HttpResponseStatus::kSwitchingProtocols &&
      internal::isWebSocketUpgrade(response->headers())) {
    std::optional<internal::DeflateTerms> terms;
    if (const auto acceptance = internal::acceptDeflateOffer(offers_, config_)) {
      internal::editableHead(msg).headers().add(HttpHeaderNames::kSecWebsocketExtensions, acceptance->response);
      terms = acceptance->terms;
    }
    ctx.pipeline().replace(ctx, "", internal::newDeflateHandler(config_, terms));
  }
  ctx.write(std::move(msg), promise);
}

}  // namespace netty
