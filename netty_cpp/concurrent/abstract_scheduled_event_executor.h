// AbstractScheduledEventExecutor, an executor with timers.
//
// Any thread may schedule and cancel. The protected members are for the executor's own thread. Every reading of time
// comes from now(), so a subclass that overrides it has a virtual clock.
#pragma once

#include <chrono>

#include "netty_cpp/concurrent/abstract_event_executor.h"
#include "netty_cpp/concurrent/internal/deadline.h"
#include "netty_cpp/concurrent/internal/timer_heap.h"

namespace netty {

class AbstractScheduledEventExecutor : public AbstractEventExecutor {
 public:
  // A negative delay counts as none. Timers with the same deadline run in the order scheduled.
  ScheduledFuture schedule(AnyRunnable task, Duration delay) override;
  // These throw IllegalArgumentException for a negative initial delay, or a period or delay that is not positive.
  ScheduledFuture scheduleAtFixedRate(AnyRunnable task, Duration initialDelay, Duration period) override;
  ScheduledFuture scheduleWithFixedDelay(AnyRunnable task, Duration initialDelay, Duration delay) override;

 protected:
  using TimePoint = internal::TimePoint;

  // When the nearest timer is due, or TimePoint::max() if there is none.
  TimePoint nextScheduledTaskDeadline() const { return timers_.nextDeadline(); }

  // Takes the nearest timer if it is due at `time`, or else gives null. The caller must run the task, which never
  // throws.
  AnyRunnable pollScheduledTask(TimePoint time);

  // A waiting timer holds its executor, so a subclass calls this as it ends. Listeners may schedule new timers.
  void cancelScheduledTasks();
  bool hasScheduledTasks() const { return !timers_.empty(); }

 private:
  friend class internal::ScheduledFutureTask;

  internal::TimerHeap timers_;
};

}  // namespace netty
