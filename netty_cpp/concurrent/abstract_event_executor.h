// AbstractEventExecutor, the base of every EventExecutor.
#pragma once

#include "netty_cpp/concurrent/event_executor.h"

namespace netty {

class AbstractEventExecutor : public virtual EventExecutor {
 public:
  // Like execute(), but a sleeping executor may leave the task until something else wakes it.
  virtual void lazyExecute(AnyRunnable task);

  // These throw UnsupportedOperationException; AbstractScheduledEventExecutor has timers.
  ScheduledFuture schedule(AnyRunnable task, Duration delay) override;
  ScheduledFuture scheduleAtFixedRate(AnyRunnable task, Duration initialDelay, Duration period) override;
  ScheduledFuture scheduleWithFixedDelay(AnyRunnable task, Duration initialDelay, Duration delay) override;

  // The defaults suit an executor that never shuts down: both futures fail with UnsupportedOperationException.
  using EventExecutorGroup::shutdownGracefully;
  Future<void> shutdownGracefully(Duration quietPeriod, Duration timeout) override;
  Future<void> terminationFuture() override;
  bool isShuttingDown() const override { return false; }
  bool isShutdown() const override { return false; }
  bool isTerminated() const override { return false; }

 protected:
  // Runs the task and destroys it. What it throws is logged.
  static void safeExecute(AnyRunnable task) noexcept;

  // Throws RejectedExecutionException.
  [[noreturn]] static void reject();
};

}  // namespace netty
