#include "netty_cpp/concurrent/internal/scheduled_future_task.h"

#include <cassert>

#include "netty_cpp/concurrent/internal/dispatch_scope.h"
#include "netty_cpp/concurrent/internal/safe_execute.h"

namespace netty::internal {

ScheduledFutureTask::ScheduledFutureTask(AbstractScheduledEventExecutor& executor, AnyRunnable task, Duration delay,
                                         Repeat repeat, Duration period)
    : executor_(executor),
      task_(std::move(task)),
      deadline_(deadlineAfter(executor.now(), delay)),
      period_(period),
      repeat_(repeat) {}

ScheduledFuture ScheduledFutureTask::start(AbstractScheduledEventExecutor& executor, AnyRunnable task, Duration delay,
                                           Repeat repeat, Duration period) {
  checkTask(task);
  if (executor.isShutdown()) AbstractScheduledEventExecutor::reject();
  const auto timer = PromiseHandle::adopt(new ScheduledFutureTask(executor, std::move(task), delay, repeat, period));
  if (executor.inEventLoop()) {
    of(timer).enqueue();
  } else {
    try {
      executor.execute([timer] { of(timer).enqueue(); });
    } catch (...) {
      timer->trySuccess();  // The caller hears of the rejection, so this is no broken promise to log.
      throw;
    }
  }
  return ScheduledFuture(FutureHandle(timer.get()));
}

void ScheduledFutureTask::enqueue() {
  assert(executor_->inEventLoop());
  if (!isDone()) executor_->timers_.push(*this);
}

void ScheduledFutureTask::run() {
  assert(executor_->inEventLoop());
  // The callable moves to the stack, so that it is not destroyed if it cancels its own timer.
  AnyRunnable task = std::move(task_);
  if (repeat_ == Repeat::kNever ? !setUncancellable() : isDone()) return;
  Throwable failure;
  try {
    task();
  } catch (...) {
    failure = Throwable::current();
  }

  if (failure || repeat_ == Repeat::kNever) {
    task = {};  // Whoever waits for the future must find the callable's captures destroyed.
    failure ? tryFailure(failure) : trySuccess();
  } else if (!isDone()) {
    task_ = std::move(task);
    const TimePoint base = repeat_ == Repeat::kAtFixedRate ? deadline() : executor_->now();
    deadline_.store(deadlineAfter(base, period_), std::memory_order_relaxed);
    enqueue();
  }
}

void ScheduledFutureTask::onCancelled() {
  if (executor_->inEventLoop()) return discard();
  executor_->executeCleanup([timer = FutureHandle(this)] { of(timer).discard(); });
}

void ScheduledFutureTask::discard() {
  executor_->timers_.remove(*this);
  // The callable may be the last owner of the very object that is cancelling it.
  if (task_) DispatchScope::defer([task = std::move(task_)] {});
}

std::chrono::nanoseconds delayOf(FutureState& timer) {
  const TimePoint deadline = static_cast<TimerState&>(timer).deadline();
  const TimePoint now = timer.executor().now();
  return deadline > now ? deadline - now : std::chrono::nanoseconds::zero();
}

}  // namespace netty::internal
