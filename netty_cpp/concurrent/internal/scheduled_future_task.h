// ScheduledFutureTask, a timer: the state behind a ScheduledFuture. Its callable and its place in the heap belong to
// the executor's thread.
#pragma once

#include <atomic>
#include <cstdint>

#include "netty_cpp/concurrent/abstract_scheduled_event_executor.h"

namespace netty::internal {

class ScheduledFutureTask final : public TimerState {
 public:
  enum class Repeat : uint8_t { kNever, kAtFixedRate, kWithFixedDelay };

  static ScheduledFuture start(AbstractScheduledEventExecutor& executor, AnyRunnable task, Duration delay,
                               Repeat repeat, Duration period);

  template <HandleKind kKind>
  static ScheduledFutureTask& of(const StateHandle<kKind>& handle) {
    return static_cast<ScheduledFutureTask&>(*handle.get());
  }

  EventExecutor& executor() const override { return *executor_; }
  TimePoint deadline() const override { return deadline_.load(std::memory_order_relaxed); }

  // The caller holds a promise handle.
  void run();

  // Where the timer stands in its TimerHeap, which keeps this up to date.
  size_t heapIndex() const { return heapIndex_; }
  void setHeapIndex(size_t index) { heapIndex_ = index; }

 private:
  ScheduledFutureTask(AbstractScheduledEventExecutor& executor, AnyRunnable task, Duration delay, Repeat repeat,
                      Duration period);

  void enqueue();
  void onCancelled() override;
  void discard();

  const Ref<AbstractScheduledEventExecutor> executor_;
  AnyRunnable task_;
  std::atomic<TimePoint> deadline_;
  const Duration period_;
  const Repeat repeat_;
  size_t heapIndex_ = TimerHeap::kNotInHeap;
};

}  // namespace netty::internal
