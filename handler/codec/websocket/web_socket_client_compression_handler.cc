#include "netty_cpp/handler/codec/websocket/web_socket_client_compression_handler.h"

#include <utility>

#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/http_request.h"
#include "netty_cpp/handler/codec/http/http_response.h"
#include "netty_cpp/handler/codec/http/internal/editable_head.h"
#include "netty_cpp/handler/codec/http/internal/http_syntax.h"
#include "netty_cpp/handler/codec/websocket/internal/per_message_deflate_codec.h"
#include "netty_cpp/handler/codec/websocket/internal/web_socket_upgrade.h"
#include "netty_cpp/transport/channel.h"

namespace netty {

WebSocketClientCompressionHandler::WebSocketClientCompressionHandler(const WebSocketCompressionConfig& config)
    : config_(internal::checked(config)) {}

void WebSocketClientCompressionHandler::write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) {
  if (auto* request = msg.as<HttpRequest>(); request != nullptr && internal::isWebSocketUpgrade(request->headers())) {
    internal::editableHead(msg).headers().add(HttpHeaderNames::kSecWebsocketExtensions,
                                              internal::deflateOffer(config_));
    ctx.channel().attr(internal::extensionOfferedKey()).set(true);
  }
  ctx.write(std::move(msg), promise);
}

void WebSocketClientCompressionHandler::channelRead(ChannelHandlerContext& ctx, Message msg) {
  auto* response = msg.as<HttpResponse>();
  if (response != nullptr && response->status() == HttpResponseStatus::kSwitchingProtocols &&
      internal::isWebSocketUpgrade(response->headers())) {
    const std::string answer = internal::joinedValues(response->headers(), HttpHeaderNames::kSecWebsocketExtensions);
    const std::optional<internal::DeflateTerms> terms = internal::checkDeflateResponse(answer, config_);
    if (!terms && !answer.empty()) {
      response->setDecoderResult(DecoderResult::failure(
          CodecException("the extensions " + internal::http::excerpt(answer) + " do not answer the offer")));
    }
    ctx.pipeline().replace(ctx, "", internal::newDeflateHandler(config_, terms));
  }
  ctx.fireChannelRead(std::move(msg));
}

}  // namespace netty
