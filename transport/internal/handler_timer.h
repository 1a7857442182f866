// Timers and tasks for this library's own handlers. Internal.
#pragma once

#include <utility>

#include "netty_cpp/transport/channel_handler_context.h"
#include "netty_cpp/transport/internal/channel_timer.h"

namespace netty::internal {

// Runs the task in the executor's next turn. The task keeps the context and its handler alive, and follows the channel
// if that moves to another loop meanwhile.
template <class Task>
void runNextTurn(ChannelHandlerContext& ctx, Task task) {
  EventExecutor& executor = ctx.executor();
  executor.executeNextTurn(ctx.pin([&ctx, &executor, task = std::move(task)]() mutable {
    &ctx.executor() == &executor ? task() : runNextTurn(ctx, std::move(task));
  }));
}

}  // namespace netty::internal
