#include "netty_cpp/concurrent/abstract_scheduled_event_executor.h"

#include <cassert>
#include <vector>

#include "netty_cpp/concurrent/internal/scheduled_future_task.h"
#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/format.h"

namespace netty {
namespace {

using internal::ScheduledFutureTask;
using Repeat = ScheduledFutureTask::Repeat;

void checkRepeating(Duration initialDelay, Duration period) {
  if (initialDelay.count() < 0) {
    throw IllegalArgumentException(fmt::format("the initial delay is negative: {} ns", initialDelay.count()));
  }
  if (period.count() <= 0) {
    throw IllegalArgumentException(fmt::format("the time between runs must be positive, not {} ns", period.count()));
  }
}

}  // namespace

ScheduledFuture AbstractScheduledEventExecutor::schedule(AnyRunnable task, Duration delay) {
  return ScheduledFutureTask::start(*this, std::move(task), delay, Repeat::kNever, {});
}

ScheduledFuture AbstractScheduledEventExecutor::scheduleAtFixedRate(AnyRunnable task, Duration initialDelay,
                                                                    Duration period) {
  checkRepeating(initialDelay, period);
  return ScheduledFutureTask::start(*this, std::move(task), initialDelay, Repeat::kAtFixedRate, period);
}

ScheduledFuture AbstractScheduledEventExecutor::scheduleWithFixedDelay(AnyRunnable task, Duration initialDelay,
                                                                       Duration delay) {
  checkRepeating(initialDelay, delay);
  return ScheduledFutureTask::start(*this, std::move(task), initialDelay, Repeat::kWithFixedDelay, delay);
}

AnyRunnable AbstractScheduledEventExecutor::pollScheduledTask(TimePoint time) {
  assert(inEventLoop());
  if (timers_.empty() || timers_.nextDeadline() > time) return {};
  return [timer = timers_.pop()] { ScheduledFutureTask::of(timer).run(); };
}

void AbstractScheduledEventExecutor::cancelScheduledTasks() {
  assert(inEventLoop());
  // Every timer leaves the heap before any is cancelled, so that a listener that schedules again cannot prolong this.
  std::vector<internal::PromiseHandle> waiting;
  while (!timers_.empty()) waiting.push_back(timers_.pop());
  for (const internal::PromiseHandle& timer : waiting) timer->cancel();
}

}  // namespace netty
