#include "netty_cpp/handler/ssl/ocsp_client_handler.h"

#include <utility>

#include "netty_cpp/handler/ssl/ssl_handler.h"
#include "netty_cpp/transport/channel.h"

namespace netty {

void OcspClientHandler::userEventTriggered(ChannelHandlerContext& ctx, Message event) {
  const auto* handshake = event.as<SslHandshakeCompletionEvent>();
  if (handshake == nullptr) return void(ctx.fireUserEventTriggered(std::move(event)));
  Throwable refusal;
  try {
    const Ref<SslHandler> ssl = ctx.pipeline().get<SslHandler>();
    if (handshake->isSuccess() && !(ssl && verify(ctx, ssl->engine()))) {
      refusal = SSLHandshakeException("the server's OCSP response was refused");
    }
  } catch (...) {
    refusal = SSLHandshakeException("the server's OCSP response could not be verified", Throwable::current());
  }
  if (refusal) {
    // The handler stays, since the SslHandler goes on to decrypt the records that came with the end of the handshake.
    hasRefused_ = true;
    // An ordinary close() would first send the waiting writes to the server that has just been refused.
    ctx.channel().unsafe().closeForcibly(ctx.voidPromise());
    ctx.fireUserEventTriggered(SslHandshakeCompletionEvent(refusal));
    ctx.fireExceptionCaught(refusal);
  } else {
    ctx.fireUserEventTriggered(std::move(event));
    ctx.pipeline().removeIfExists(*this);
  }
}

void OcspClientHandler::channelRead(ChannelHandlerContext& ctx, Message msg) {
  if (!hasRefused_) ctx.fireChannelRead(std::move(msg));
}

}  // namespace netty
