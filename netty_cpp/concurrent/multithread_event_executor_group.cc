#include "netty_cpp/concurrent/multithread_event_executor_group.h"

#include <sched.h>

#include <algorithm>

#include "fmt/core.h"
#include "netty_cpp/concurrent/default_thread_factory.h"
#include "netty_cpp/concurrent/promise_combiner.h"
#include "netty_cpp/concurrent/termination_promise.h"
#include "netty_cpp/concurrent/thread_per_task_executor.h"
#include "netty_cpp/util/exceptions.h"

namespace netty {
namespace {

bool all(const EventExecutorChooser& chooser, bool (EventExecutorGroup::*test)() const) {
  for (const Ref<EventExecutor>& executor : chooser.executors()) {
    if (!(*executor.*test)()) return false;
  }
  return true;
}

}  // namespace

MultithreadEventExecutorGroup::MultithreadEventExecutorGroup() = default;

MultithreadEventExecutorGroup::~MultithreadEventExecutorGroup() {
  for (const auto& child : children_) child->shutdownGracefully({}, kDefaultShutdownTimeout);
  for (const auto& child : children_) child->joinThread();
}

int32_t MultithreadEventExecutorGroup::defaultThreadCount() {
  constexpr size_t kMaxProcessors = 8192;  // The most that Linux can be built for.
  cpu_set_t allowed[kMaxProcessors / CPU_SETSIZE] = {};
  sched_getaffinity(0, sizeof allowed, allowed);
  return 2 * std::max(1, CPU_COUNT_S(sizeof allowed, allowed));
}

Ref<Executor> MultithreadEventExecutorGroup::newDefaultExecutor(std::string_view poolName) {
  return make<ThreadPerTaskExecutor>(make<DefaultThreadFactory>(poolName));
}

int32_t MultithreadEventExecutorGroup::checkThreadCount(int32_t nThreads) {
  if (nThreads < 0) {
    throw IllegalArgumentException(
        fmt::format("the number of threads must be positive, or 0 for the default, not {}", nThreads));
  }
  return nThreads > 0 ? nThreads : defaultThreadCount();
}

void MultithreadEventExecutorGroup::finishConstruction() {
  chooser_ = make<EventExecutorChooser>(std::vector<Ref<EventExecutor>>(children_.begin(), children_.end()));
  const Promise<void> termination = internal::newTerminationPromise([chooser = chooser_] {
    const std::span<const Ref<EventExecutor>> children = chooser->executors();
    return std::any_of(children.begin(), children.end(), [](const auto& child) { return child->isCurrentThread(); });
  });
  PromiseCombiner combiner(ImmediateEventExecutor::instance());
  for (const auto& child : children_) combiner.add(child->terminationFuture());
  combiner.finish(termination);
  termination_ = termination;
}

Future<void> MultithreadEventExecutorGroup::shutdownGracefully(Duration quietPeriod, Duration timeout) {
  // Copies, because a listener of the termination may destroy this group.
  const Ref<EventExecutorChooser> children = chooser_;
  Future<void> termination = termination_;
  for (const Ref<EventExecutor>& child : children->executors()) child->shutdownGracefully(quietPeriod, timeout);
  return termination;
}

bool MultithreadEventExecutorGroup::isShuttingDown() const {
  return all(*chooser_, &EventExecutorGroup::isShuttingDown);
}

bool MultithreadEventExecutorGroup::isShutdown() const { return all(*chooser_, &EventExecutorGroup::isShutdown); }

bool MultithreadEventExecutorGroup::isTerminated() const { return all(*chooser_, &EventExecutorGroup::isTerminated); }

}  // namespace netty
