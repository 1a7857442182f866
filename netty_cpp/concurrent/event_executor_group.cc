#include "netty_cpp/concurrent/event_executor_group.h"

#include "netty_cpp/concurrent/event_executor.h"

namespace netty {

void EventExecutorGroup::execute(AnyRunnable task) { next().execute(std::move(task)); }

ScheduledFuture EventExecutorGroup::schedule(AnyRunnable task, Duration delay) {
  return next().schedule(std::move(task), delay);
}

ScheduledFuture EventExecutorGroup::scheduleAtFixedRate(AnyRunnable task, Duration initialDelay, Duration period) {
  return next().scheduleAtFixedRate(std::move(task), initialDelay, period);
}

ScheduledFuture EventExecutorGroup::scheduleWithFixedDelay(AnyRunnable task, Duration initialDelay, Duration delay) {
  return next().scheduleWithFixedDelay(std::move(task), initialDelay, delay);
}

}  // namespace netty
