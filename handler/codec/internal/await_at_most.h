// awaitAtMost() is for a handler that closes the channel after its last words, and must not wait for ever on a peer
// that does not read them. Internal.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <utility>

#include "netty_cpp/transport/channel_handler_context.h"
#include "netty_cpp/transport/internal/channel_timer.h"

namespace netty::internal {

// Runs `action` once: as a listener of the future, or on the context's executor if the timeout comes first. With no
// timeout, only the future ends the wait. The context and its handler stay alive until the action has run.
template <class AnyFuture, class Action>
void awaitAtMost(ChannelHandlerContext& ctx, const AnyFuture& future, std::optional<Duration> timeout, Action action) {
  struct Pending {
    std::optional<Action> action;
    std::atomic<bool> taken = false;  // The future's executor may not be the context's.
  };
  const auto pending = std::make_shared<Pending>();
  pending->action.emplace(std::move(action));
  const auto once = [pending] {
    if (!pending->taken.exchange(true)) (*std::exchange(pending->action, std::nullopt))();
  };
  const ScheduledFuture timer = timeout && !future.isDone() ? scheduleFor(ctx, once, *timeout) : ScheduledFuture();
  future.addListener(ctx.pin([once, timer](const AnyFuture&) {
    if (timer) timer.cancel();
    once();
  }));
}

}  // namespace netty::internal
