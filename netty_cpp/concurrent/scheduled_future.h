// ScheduledFuture, the Future<void> of a timer. Cancelling it, from any thread, frees the task and what it captured.
#pragma once

#include <chrono>

#include "netty_cpp/concurrent/future.h"

namespace netty {
namespace internal {

// The state behind every ScheduledFuture.
class TimerState : public TypedState<void> {
 public:
  // By the clock of executor().
  virtual std::chrono::steady_clock::time_point deadline() const = 0;
};

// Time left until the timer behind the state is due, and zero once it is.
std::chrono::nanoseconds delayOf(FutureState& timer);

}  // namespace internal

class ScheduledFuture : public internal::FutureApi<void, internal::HandleKind::kFuture, ScheduledFuture, Future<void>> {
 public:
  using FutureApi::FutureApi;

  std::chrono::nanoseconds getDelay() const { return internal::delayOf(typedState()); }
};

}  // namespace netty
