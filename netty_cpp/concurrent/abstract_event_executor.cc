#include "netty_cpp/concurrent/abstract_event_executor.h"

#include "netty_cpp/concurrent/internal/safe_execute.h"
#include "netty_cpp/util/exceptions.h"

namespace netty {
namespace {

[[noreturn]] void failNoTimers() { throw UnsupportedOperationException("this executor has no timers"); }

}  // namespace

void AbstractEventExecutor::lazyExecute(AnyRunnable task) { execute(std::move(task)); }

ScheduledFuture AbstractEventExecutor::schedule(AnyRunnable, Duration) { failNoTimers(); }

ScheduledFuture AbstractEventExecutor::scheduleAtFixedRate(AnyRunnable, Duration, Duration) { failNoTimers(); }

ScheduledFuture AbstractEventExecutor::scheduleWithFixedDelay(AnyRunnable, Duration, Duration) { failNoTimers(); }

Future<void> AbstractEventExecutor::shutdownGracefully(Duration, Duration) { return terminationFuture(); }

Future<void> AbstractEventExecutor::terminationFuture() {
  return newFailedFuture(UnsupportedOperationException("this executor cannot be shut down"));
}

void AbstractEventExecutor::safeExecute(AnyRunnable task) noexcept { internal::safeExecute(std::move(task)); }

void AbstractEventExecutor::reject() { throw RejectedExecutionException("the event executor has shut down"); }

}  // namespace netty
