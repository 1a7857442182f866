#include "netty_cpp/handler/ssl/application_protocol_negotiation_handler.h"

#include "netty_cpp/handler/ssl/ssl_handler.h"
#include "netty_cpp/transport/channel.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty {

// Data before the handshake's event means that this handler was added late, or that there is no TLS.
void ApplicationProtocolNegotiationHandler::channelRead(ChannelHandlerContext& ctx, Message msg) {
  configureOnce(ctx);
  ctx.fireChannelRead(std::move(msg));
}

void ApplicationProtocolNegotiationHandler::userEventTriggered(ChannelHandlerContext& ctx, Message event) {
  if (const auto* handshake = event.as<SslHandshakeCompletionEvent>(); handshake && handshake->isSuccess()) {
    configureOnce(ctx);
  }
  ctx.fireUserEventTriggered(std::move(event));
}

void ApplicationProtocolNegotiationHandler::configureOnce(ChannelHandlerContext& ctx) {
  if (std::exchange(configured_, true)) return;
  try {
    if (const Ref<SslHandler> ssl = ctx.pipeline().get<SslHandler>()) {
      const std::string protocol = ssl->applicationProtocol();
      configurePipeline(ctx, protocol.empty() ? fallback_ : protocol);
    }
  } catch (...) {
    exceptionCaught(ctx, Throwable::current());
  }
  ctx.pipeline().removeIfExists(ctx);
}

void ApplicationProtocolNegotiationHandler::exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) {
  if (cause.is<DecoderException>() && cause.cause().is<SSLException>()) return handshakeFailure(ctx, cause.cause());
  ctx.fireExceptionCaught(cause);
  ctx.close();
}

void ApplicationProtocolNegotiationHandler::handshakeFailure(ChannelHandlerContext& ctx, const Throwable& cause) {
  static constexpr InternalLogger kLogger("netty.ApplicationProtocolNegotiationHandler");
  kLogger.debug("The TLS handshake of {} failed: {}", ctx.channel(), cause);
  ctx.close();
}

}  // namespace netty
