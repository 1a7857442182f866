#include "netty_cpp/handler/codec/http2/http2_stream_channel_bootstrap.h"

#include "netty_cpp/handler/codec/http2/http2_multiplex_handler.h"
#include "netty_cpp/transport/bootstrap/internal/claim.h"
#include "netty_cpp/transport/channel_exceptions.h"

namespace netty {

Future<Ref<Http2StreamChannel>> Http2StreamChannelBootstrap::open() const {
  EventLoop& loop = connection_->eventLoop();
  const auto promise =
      internal::newClaim<Ref<Http2StreamChannel>>(loop, [](const Ref<Http2StreamChannel>& stream) { stream->close(); });
  const auto complete = [promise](const Http2StreamChannelBootstrap& bootstrap) {
    try {
      if (promise.setUncancellable()) promise.trySuccess(bootstrap.openOnLoop());
    } catch (...) {
      promise.tryFailure(Throwable::current());
    }
  };
  if (loop.inEventLoop()) {
    complete(*this);
  } else {
    loop.executeCleanup([complete, copy = *this] { complete(copy); });
  }
  return promise;
}

Ref<Http2StreamChannel> Http2StreamChannelBootstrap::openOnLoop() const {
  if (!connection_->isOpen()) throw ClosedChannelException("the connection is closed");
  const Ref<ChannelHandlerContext> ctx = connection_->pipeline().context<Http2MultiplexHandler>();
  if (!ctx) throw IllegalStateException("the connection has no Http2MultiplexHandler");
  Ref<Http2StreamChannel> child = ctx->handler().as<Http2MultiplexHandler>()->children().add(*ctx, nullptr);
  try {
    settings_.applyTo(*child);
    if (handler_) child->pipeline().addLast(handler_);
    // On the loop, the registration is complete when the call returns.
    if (const Throwable cause = connection_->eventLoop().registerChannel(*child).cause()) cause.rethrow();
  } catch (...) {
    child->unsafe().closeForcibly(child->voidPromise());
    throw;
  }
  return child;
}

}  // namespace netty
