#include "netty_cpp/transport/bootstrap/internal/lingering_close.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "netty_cpp/concurrent/internal/deadline.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/channel_shutdown_events.h"
#include "netty_cpp/transport/internal/channel_timer.h"
#include "netty_cpp/transport/socket/duplex_channel.h"

namespace netty::internal {
namespace {

void closeForciblyAfter(Channel& channel, Duration timeout) {
  try {
    const ScheduledFuture timer =
        scheduleFor(channel, [&channel] { channel.unsafe().closeForcibly(channel.voidPromise()); }, timeout);
    channel.closeFuture().addListener([timer](const ChannelFuture&) { timer.cancel(); });
  } catch (const RejectedExecutionException&) {  // NOLINT(bugprone-empty-catch): the loop is closing it anyway.
  }
}

class LingeringClose final : public ChannelHandler {
 public:
  explicit LingeringClose(TimePoint deadline) : deadline_(deadline) {}

  void handlerAdded(ChannelHandlerContext& ctx) override {
    try {
      if (deadline_ != TimePoint::max()) wait(ctx, kQuietPeriod);
    } catch (const RejectedExecutionException&) {  // NOLINT(bugprone-empty-catch): the loop is closing it anyway.
    }
  }

  void close(ChannelHandlerContext& ctx, const ChannelPromise& promise) override {
    if (inputEnded_ || !ctx.channel().isActive() || ctx.executor().isShuttingDown()) return void(ctx.close(promise));
    ctx.channel().closeFuture().addListener([promise](const ChannelFuture&) { promise.trySuccess(); });
    if (std::exchange(lingers_, true)) return;
    lastInput_ = ctx.executor().now();
    if (!timer_) wait(ctx, kQuietPeriod);
    mustRead_ = ctx.overrideReadPauses();
    ctx.channel().unsafe().shutdownOutput(ctx.newPromise());
    ctx.read();
  }

  void channelRead(ChannelHandlerContext& ctx, Message msg) override {
    if (!lingers_) ctx.fireChannelRead(std::move(msg));
  }

  void channelReadComplete(ChannelHandlerContext& ctx) override {
    if (!lingers_) return void(ctx.fireChannelReadComplete());
    lastInput_ = ctx.executor().now();
    ctx.read();
  }

  // The other handlers have closed the channel, so how the peer then leaves is no news to them.
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    if (!lingers_ || !isConnectionEnd(cause)) ctx.fireExceptionCaught(cause);
  }

  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override {
    inputEnded_ |= event.is<ChannelInputShutdownEvent>();
    if (!lingers_) return void(ctx.fireUserEventTriggered(std::move(event)));
    if (inputEnded_) ctx.close();
  }

  void handlerRemoved(ChannelHandlerContext& ctx) override {
    if (timer_) timer_.cancel();
    mustRead_.release();
    if (deadline_ != TimePoint::max() && ctx.channel().isActive()) {
      closeForciblyAfter(ctx.channel(), deadline_ - ctx.executor().now());
    }
  }

 private:
  static constexpr std::chrono::seconds kQuietPeriod{2};

  // One timer serves the deadline and the quiet period. It never waits longer than that period, so it is early enough
  // for a close that comes while it waits.
  void wait(ChannelHandlerContext& ctx, std::chrono::nanoseconds longest) {
    const auto left = std::min<std::chrono::nanoseconds>(longest, deadline_ - ctx.executor().now());
    timer_ = scheduleFor(ctx, [this, &ctx] { checkClock(ctx); }, left);
  }

  void checkClock(ChannelHandlerContext& ctx) {
    const TimePoint now = ctx.executor().now();
    if (now >= deadline_) return ctx.channel().unsafe().closeForcibly(ctx.voidPromise());
    if (!lingers_) return wait(ctx, kQuietPeriod);
    if (now < lastInput_ + kQuietPeriod) return wait(ctx, lastInput_ + kQuietPeriod - now);
    wait(ctx, kQuietPeriod);  // A handler that has been added in front may hold the close up.
    ctx.close();
  }

  const TimePoint deadline_;
  ScheduledFuture timer_;
  TimePoint lastInput_;
  ReadPauseOverride mustRead_;
  bool lingers_ = false;
  bool inputEnded_ = false;
};

bool tryAddLingeringClose(Channel& channel, TimePoint deadline) {
  const auto* duplex = channel.as<DuplexChannel>();
  if (duplex == nullptr || duplex->isInputShutdown() || channel.pipeline().context<LingeringClose>()) return false;
  channel.pipeline().addFirst(make<LingeringClose>(deadline));
  return true;
}

}  // namespace

void lingerAtClose(Channel& channel) { tryAddLingeringClose(channel, TimePoint::max()); }

void lingerAtClose(Channel& channel, Duration timeout) {
  if (!tryAddLingeringClose(channel, deadlineAfter(channel.eventLoop().now(), timeout))) {
    closeForciblyAfter(channel, timeout);
  }
}

}  // namespace netty::internal
