// Linux answers input for a closed socket with a reset, and drops what it had still to send. So this turns a close into
// shutting the output down, and discards input until the peer has finished or gone quiet. Internal.
#pragma once

#include <chrono>
#include <utility>

#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/channel_shutdown_events.h"
#include "netty_cpp/transport/internal/channel_timer.h"
#include "netty_cpp/transport/socket/duplex_channel.h"

namespace netty::internal {

class LingeringClose final : public ChannelHandler {
 public:
  // Adds the handler, unless the channel cannot be half closed, has no more input, or has such a handler already. Call
  // it on the channel's loop.
  static void addTo(Channel& channel) {
    const auto* duplex = channel.as<DuplexChannel>();
    if (duplex == nullptr || duplex->isInputShutdown() || channel.pipeline().get<LingeringClose>()) return;
    channel.pipeline().addFirst(make<LingeringClose>());
  }

  void close(ChannelHandlerContext& ctx, const ChannelPromise& promise) override {
    if (inputEnded_ || !ctx.channel().isActive() || ctx.executor().isShuttingDown()) return void(ctx.close(promise));
    ctx.channel().closeFuture().addListener([promise](const ChannelFuture&) { promise.trySuccess(); });
    if (timer_) return;
    lastInput_ = ctx.executor().now();
    waitForQuiet(ctx);
    mustRead_ = ctx.overrideReadPauses();
    ctx.channel().unsafe().shutdownOutput(ctx.newPromise());
    ctx.read();
  }

  void channelRead(ChannelHandlerContext& ctx, Message msg) override {
    if (!timer_) ctx.fireChannelRead(std::move(msg));
  }

  void channelReadComplete(ChannelHandlerContext& ctx) override {
    if (!timer_) return void(ctx.fireChannelReadComplete());
    lastInput_ = ctx.executor().now();
    ctx.read();
  }

  // The other handlers have closed the channel, so how the peer then leaves is no news to them.
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    if (!timer_ || !isConnectionEnd(cause)) ctx.fireExceptionCaught(cause);
  }

  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override {
    inputEnded_ |= event.is<ChannelInputShutdownEvent>();
    if (!timer_) return void(ctx.fireUserEventTriggered(std::move(event)));
    if (inputEnded_) ctx.close();
  }

  void handlerRemoved(ChannelHandlerContext& ctx) override {
    if (timer_) timer_.cancel();
    mustRead_.release();
  }

 private:
  static constexpr std::chrono::seconds kQuietPeriod{2};

  void waitForQuiet(ChannelHandlerContext& ctx) {
    const auto left = lastInput_ + kQuietPeriod - ctx.executor().now();
    if (left.count() <= 0) return void(ctx.close());
    timer_ = scheduleFor(ctx, [this, &ctx] { waitForQuiet(ctx); }, left);
  }

  ScheduledFuture timer_;  // Null until the close.
  std::chrono::steady_clock::time_point lastInput_;
  ReadPauseOverride mustRead_;
  bool inputEnded_ = false;
};

}  // namespace netty::internal
