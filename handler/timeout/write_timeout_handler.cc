#include "netty_cpp/handler/timeout/write_timeout_handler.h"

#include <algorithm>
#include <cassert>
#include <string>
#include <utility>

#include "netty_cpp/transport/internal/handler_timer.h"

namespace netty {

using namespace std::chrono_literals;

void WriteTimeoutHandler::write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) {
  if (timeout_ <= 0s) {
    ctx.write(std::move(msg), promise);
    return;
  }
  const ChannelPromise watched = promise.unvoid();
  auto expire = [this, &ctx, write = ChannelFuture(watched)] {
    assert(ctx.executor().inEventLoop());
    check(ctx, write);
  };
  const ScheduledFuture timer = internal::scheduleFor(ctx, std::move(expire), std::max<Duration>(timeout_, 1ms));
  internal::addTidyingListener(watched, [timer](const ChannelFuture&) { timer.cancel(); });
  ctx.write(std::move(msg), watched);
}

void WriteTimeoutHandler::check(ChannelHandlerContext& ctx, const ChannelFuture& write) {
  try {
    if (!write.isDone() && !ctx.isRemoved()) writeTimedOut(ctx);
  } catch (...) {
    ctx.fireExceptionCaught(Throwable::current());
  }
}

void WriteTimeoutHandler::writeTimedOut(ChannelHandlerContext& ctx) {
  if (std::exchange(closed_, true)) return;
  ctx.fireExceptionCaught(WriteTimeoutException("a write took more than " + std::to_string(timeout_ / 1ms) + " ms"));
  ctx.close();
}

}  // namespace netty
