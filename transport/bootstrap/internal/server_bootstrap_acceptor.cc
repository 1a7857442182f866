#include "netty_cpp/transport/bootstrap/internal/server_bootstrap_acceptor.h"

#include "netty_cpp/transport/internal/channel_timer.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty::internal {

ServerBootstrapAcceptor::ServerBootstrapAcceptor(Ref<EventExecutorChooser> childGroup, Ref<ChannelHandler> childHandler,
                                                 ChannelSettings childSettings, int32_t maxConnections)
    : childGroup_(std::move(childGroup)),
      childHandler_(std::move(childHandler)),
      childSettings_(std::move(childSettings)),
      limit_(maxConnections > 0 ? make<ConnectionLimit>(maxConnections) : nullptr) {}

void ServerBootstrapAcceptor::channelRead(ChannelHandlerContext& ctx, Message msg) {
  const Ref<Channel> child = msg.take<Channel>();
  try {
    child->pipeline().addLast(childHandler_);
    childSettings_.applyTo(*child);
    // The promise gets its listener before the child is registered, or else the child's loop would be woken twice.
    const ChannelPromise registered = child->newPromise();
    registered.addListener([place = limit_ ? limit_->take(ctx) : nullptr](const ChannelFuture& done) mutable {
      if (!done.isSuccess()) return forceClose(done.channel(), done.cause());
      if (!place) return;
      done.channel().closeFuture().addListener(
          [place = std::move(place)](const ChannelFuture&) mutable { place.reset(); });
    });
    childGroup_->next().as<EventLoop>()->registerChannel(registered);
  } catch (...) {
    forceClose(*child, Throwable::current());
  }
}

void ServerBootstrapAcceptor::forceClose(Channel& child, const Throwable& cause) {
  static constexpr InternalLogger kLogger("netty.ServerBootstrap");
  child.unsafe().closeForcibly(child.voidPromise());
  kLogger.warn("Closed {}, which was accepted but could not be registered: {}", child, cause);
}

void ServerBootstrapAcceptor::exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) {
  if (ctx.channel().isAutoReading()) {
    scheduleFor(ctx, [pause = ctx.pauseReading()]() mutable { pause.release(); }, std::chrono::seconds(1));
  }
  ctx.fireExceptionCaught(cause);
}

}  // namespace netty::internal
