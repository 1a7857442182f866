#include "netty_cpp/handler/codec/websocket/web_socket_client_protocol_handler.h"

#include <utility>

namespace netty {

WebSocketClientProtocolHandler::WebSocketClientProtocolHandler(Ref<WebSocketClientHandshaker> handshaker)
    : WebSocketProtocolHandler(handshaker ? handshaker->config()
                                          : throw NullPointerException("the handshaker is null")),
      handshaker_(std::move(handshaker)) {}

void WebSocketClientProtocolHandler::handlerAdded(ChannelHandlerContext& ctx) {
  if (handshaker_->config().withUTF8Validator) addValidator(ctx, true);
}

void WebSocketClientProtocolHandler::channelActive(ChannelHandlerContext& ctx) {
  ctx.fireChannelActive();
  if (!ctx.channel().isActive()) return;
  beginHandshakeTimeout(ctx, ClientHandshakeStateEvent::kHandshakeTimeout);
  handshaker_->handshake(ctx.channel()).addListener(ctx.pin([this, &ctx](const ChannelFuture& sent) {
    if (!sent.isSuccess()) return exceptionCaught(ctx, sent.cause());
    ctx.fireUserEventTriggered(ClientHandshakeStateEvent::kHandshakeIssued);
  }));
}

void WebSocketClientProtocolHandler::channelRead(ChannelHandlerContext& ctx, Message msg) {
  if (answered_ && !handshaker_->isHandshakeComplete()) return;  // Whatever follows a refusal.
  if (!msg.is<HttpObject>()) return WebSocketProtocolHandler::channelRead(ctx, std::move(msg));
  auto* response = msg.as<HttpResponse>();
  if (response == nullptr || response->status().isInterim() || std::exchange(answered_, true)) return readAgain(ctx);
  endHandshakeTimeout();
  handshaker_->finishHandshake(ctx.channel(), *response);
  ctx.fireUserEventTriggered(ClientHandshakeStateEvent::kHandshakeComplete);
  closeIfDraining(ctx);
  readAgain(ctx);
}

}  // namespace netty
