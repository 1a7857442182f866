#include "netty_cpp/handler/codec/websocket/web_socket_server_protocol_handler.h"

#include <typeinfo>

#include "netty_cpp/handler/codec/http/full_http_response.h"
#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/http_util.h"
#include "netty_cpp/handler/codec/http/internal/http_refusal.h"
#include "netty_cpp/handler/codec/websocket/internal/web_socket_upgrade.h"
#include "netty_cpp/handler/codec/websocket/web_socket_server_handshaker_factory.h"
#include "netty_cpp/transport/bootstrap/graceful_close.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {

WebSocketServerProtocolHandler::WebSocketServerProtocolHandler(WebSocketServerProtocolConfig config)
    : AnswersInTurn(config), config_(std::move(config)) {
  // These would otherwise show only when a client comes.
  internal::parseSubprotocols(config_.subprotocols);
  internal::parseAllowedOrigins(config_.allowedOrigins);
  internal::checkAtLeast(0, config_.decoderConfig.maxFramePayloadLength, "maxFramePayloadLength");
}

WebSocketServerProtocolHandler::WebSocketServerProtocolHandler(std::string_view websocketPath,
                                                               std::string_view subprotocols, bool allowExtensions,
                                                               int32_t maxFrameSize, bool allowMaskMismatch,
                                                               bool checkStartsWith)
    : WebSocketServerProtocolHandler(
          WebSocketServerProtocolConfig{.websocketPath = std::string(websocketPath),
                                        .subprotocols = std::string(subprotocols),
                                        .checkStartsWith = checkStartsWith,
                                        .decoderConfig = {maxFrameSize, true, allowMaskMismatch, allowExtensions}}) {}

void WebSocketServerProtocolHandler::handlerAdded(ChannelHandlerContext& ctx) {
  if (config_.decoderConfig.withUTF8Validator) addValidator(ctx, config_.decoderConfig.closeOnProtocolViolation);
}

bool WebSocketServerProtocolHandler::isWebSocketPath(std::string_view uri) const {
  const std::string& path = config_.websocketPath;
  if (uri == path) return true;
  return config_.checkStartsWith && uri.starts_with(path) &&
         (path.ends_with('/') || uri[path.size()] == '/' || uri[path.size()] == '?');
}

bool WebSocketServerProtocolHandler::answersItself(const Message& msg) const {
  const auto* request = msg.as<HttpRequest>();
  return request != nullptr && isWebSocketPath(request->uri());
}

void WebSocketServerProtocolHandler::readInTurn(ChannelHandlerContext& ctx, Message&& msg) {
  // A subclass may have a decode() of its own, which must see every frame.
  const auto* frame = typeid(*this) == typeid(WebSocketServerProtocolHandler) ? msg.as<WebSocketFrame>() : nullptr;
  frame != nullptr && !frame->isControl() ? passUnchanged(ctx, std::move(msg)) : examine(ctx, std::move(msg));
}

[[gnu::noinline]] void WebSocketServerProtocolHandler::examine(ChannelHandlerContext& ctx, Message&& msg) {
  const auto* part = msg.as<HttpObject>();
  if (part == nullptr) return AnswersInTurn::readInTurn(ctx, std::move(msg));
  if (refused_) return;
  auto* request = msg.as<HttpRequest>();
  if (request != nullptr) inOwnRequest_ = isWebSocketPath(request->uri());
  if (!inOwnRequest_) {
    if (request != nullptr) notePassedOn();
    return void(ctx.fireChannelRead(std::move(msg)));
  }
  request != nullptr ? handshake(ctx, *request) : void(internal::dropRefusedContent(ctx, *part));
  if (!refused_) readAgain(ctx);
}

void WebSocketServerProtocolHandler::handshake(ChannelHandlerContext& ctx, HttpRequest& request) {
  if (request.decoderResult().isFailure()) return refuse(ctx, "the request is malformed");
  const WebSocketServerHandshakerFactory factory(config_.websocketPath, config_.subprotocols, config_.decoderConfig,
                                                 config_.allowedOrigins);
  const Ref<WebSocketServerHandshaker> handshaker = factory.newHandshaker(request);
  if (!handshaker) {
    // Closing keeps a peer that repeats this, and never reads, from piling up answers.
    refused_ = true;
    WebSocketServerHandshakerFactory::sendUnsupportedVersionResponse(ctx.channel()).addListener(kCloseGracefully);
    return;
  }

  const ChannelPromise promise = ctx.newPromise();
  promise.addListener(ctx.pin([this, &ctx, handshaker, request = Ref(request)](const ChannelFuture& done) {
    endHandshakeTimeout();
    if (done.isSuccess()) {
      ctx.fireUserEventTriggered(ServerHandshakeStateEvent::kHandshakeComplete)
          .fireUserEventTriggered(
              HandshakeComplete(request->uri(), request->headers(), handshaker->selectedSubprotocol()));
      closeIfDraining(ctx);
    } else if (done.cause().is<WebSocketOriginException>()) {
      refuse(ctx, done.cause().what(), HttpResponseStatus::kForbidden);
    } else if (done.cause().is<WebSocketServerHandshakeException>()) {
      refuse(ctx, done.cause().what());
    } else {
      exceptionCaught(ctx, done.cause());
    }
  }));
  try {
    handshaker->handshake(ctx.channel(), request, {}, promise);
  } catch (...) {
    promise.tryFailure(Throwable::current());
  }
  if (!promise.isDone()) beginHandshakeTimeout(ctx, ServerHandshakeStateEvent::kHandshakeTimeout);
}

void WebSocketServerProtocolHandler::refuse(ChannelHandlerContext& ctx, std::string_view why,
                                            const HttpResponseStatus& status) {
  refused_ = true;
  const auto response = make<DefaultFullHttpResponse>(HttpVersion::kHttp11, status, Unpooled::copiedBuffer(why));
  response->headers().set(HttpHeaderNames::kContentType, "text/plain");
  HttpUtil::setContentLength(*response, response->content().readableBytes());
  HttpUtil::setKeepAlive(*response, false);
  ctx.channel().writeAndFlush(response).addListener(kCloseGracefully);
}

}  // namespace netty
