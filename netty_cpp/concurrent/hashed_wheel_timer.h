// HashedWheelTimer, for very many timeouts that need not be exact: adding and cancelling one take constant time. A task
// runs at the first tick after its delay, never before.
//
//   HashedWheelTimer timer;
//   Ref<Timeout> timeout = timer.newTimeout([](Timeout&) { giveUp(); }, 30s);
//
// Thread-safe, and safe on the stack: it is a facade over the counted timer(), which its destructor stops. Its thread
// starts with the first timeout, and sleeps while there is none.
#pragma once

#include <chrono>
#include <cstdint>
#include <utility>
#include <vector>

#include "netty_cpp/concurrent/thread_factory.h"
#include "netty_cpp/concurrent/timer.h"

namespace netty {

class HashedWheelTimer {
 public:
  // A tick under 1 ms counts as 1 ms. A `maxPendingTimeouts` of 0 means no limit.
  explicit HashedWheelTimer(Duration tickDuration = std::chrono::milliseconds(100), int32_t ticksPerWheel = 512,
                            int64_t maxPendingTimeouts = 0, Ref<ThreadFactory> threadFactory = nullptr);
  HashedWheelTimer(const HashedWheelTimer&) = delete;
  ~HashedWheelTimer();

  Timer& timer() const;
  template <class Task>
  Ref<Timeout> newTimeout(Task task, Duration delay) {
    return timer().newTimeout(std::move(task), delay);
  }
  int64_t pendingTimeouts() const;

  // Cancels the pending timeouts and gives them. It waits for a task that is running, unless that task is the caller.
  std::vector<Ref<Timeout>> stop();

 private:
  class Wheel;

  const Ref<Wheel> wheel_;
};

}  // namespace netty
