// Linux answers input for a closed socket with a reset, and drops what it had still to send. So this turns a close into
// shutting the output down, and discards input until the peer has finished or gone quiet. Internal.
#pragma once

#include <chrono>
#include <utility>

#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/channel_shutdown_events.h"

namespace netty::internal {

class LingeringClose final : public ChannelHandler {
 public:
  // Unless the channel cannot be half closed, or has one.
  static void addTo(Channel& channel) {
    const bool canHalfClose = channel.getOption(ChannelOption::kAllowHalfClosure).has_value();
    if (canHalfClose && !channel.pipeline().get<LingeringClose>()) channel.pipeline().addFirst(make<LingeringClose>());
  }

  void close(ChannelHandlerContext& ctx, const ChannelPromise& promise) override {
    if (inputEnded_ || !ctx.channel().isActive() || ctx.executor().isShuttingDown()) return void(ctx.close(promise));
    ctx.channel().closeFuture().addListener([promise](const ChannelFuture&) { promise.trySuccess(); });
    if (timer_) return;
    waitForQuiet(ctx);
    ctx.channel().unsafe().shutdownOutput(ctx.newPromise());
    ctx.read();
  }

  void channelRead(ChannelHandlerContext& ctx, Message msg) override {
    if (!timer_) ctx.fireChannelRead(std::move(msg));
  }

  void channelReadComplete(ChannelHandlerContext& ctx) override {
    if (!timer_) return void(ctx.fireChannelReadComplete());
    waitForQuiet(ctx);
    ctx.read();
  }

  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override {
    inputEnded_ |= event.is<ChannelInputShutdownEvent>();
    if (!timer_) return void(ctx.fireUserEventTriggered(std::move(event)));
    if (inputEnded_) ctx.close();
  }

  void handlerRemoved(ChannelHandlerContext& ctx) override {
    if (timer_) timer_.cancel();
  }

 private:
  void waitForQuiet(ChannelHandlerContext& ctx) {
    if (timer_) timer_.cancel();
    timer_ = ctx.executor().schedule(ctx.pin([&ctx] { ctx.close(); }), std::chrono::seconds(2));
  }

  ScheduledFuture timer_;  // Null until the close.
  bool inputEnded_ = false;
};

}  // namespace netty::internal
