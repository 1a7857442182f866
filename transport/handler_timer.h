// The timers of this library's own handlers. Internal.
#pragma once

#include <utility>

#include "netty_cpp/transport/channel_handler_context.h"

namespace netty::internal {

template <class Task>
void runOnExecutor(ChannelHandlerContext& ctx, Task task) {
  if (ctx.executor().inEventLoop()) return task();
  ctx.executor().execute([&ctx, task = std::move(task)]() mutable { runOnExecutor(ctx, std::move(task)); });
}

// The task keeps the context and its handler alive, and follows the channel if that moves to another loop meanwhile.
// It waits on the old loop, and on its way to the new one can no longer be cancelled: it must check that it is wanted.
template <class Task>
ScheduledFuture scheduleFor(ChannelHandlerContext& ctx, Task task, Duration delay) {
  return ctx.executor().schedule(
      [&ctx, pinned = ctx.pin(std::move(task))]() mutable { runOnExecutor(ctx, std::move(pinned)); }, delay);
}

}  // namespace netty::internal
