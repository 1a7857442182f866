#include "netty_cpp/concurrent/multithread_event_executor_group.h"

#include <sched.h>

#include <algorithm>

#include "netty_cpp/concurrent/default_thread_factory.h"
#include "netty_cpp/concurrent/internal/cpu_quota.h"
#include "netty_cpp/concurrent/thread_per_task_executor.h"
#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/format.h"

namespace netty {

MultithreadEventExecutorGroup::MultithreadEventExecutorGroup() : EventExecutorGroupView(nullptr) {}

MultithreadEventExecutorGroup::~MultithreadEventExecutorGroup() {
  for (const auto& child : children_) child->shutdownGracefully({}, kDefaultShutdownTimeout);
  for (const auto& child : children_) child->joinThread();
  for (const auto& child : children_) child->setParent(nullptr);
}

int32_t MultithreadEventExecutorGroup::defaultThreadCount() {
  constexpr size_t kMaxProcessors = 8192;  // The most that Linux can be built for.
  cpu_set_t allowed[kMaxProcessors / CPU_SETSIZE] = {};
  sched_getaffinity(0, sizeof allowed, allowed);
  const int64_t processors = std::max(1, CPU_COUNT_S(sizeof allowed, allowed));
  return 2 * static_cast<int32_t>(std::min(processors, internal::cpuQuota().value_or(processors)));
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
  chooser_->terminationFuture();  // Made now, while no executor can be ending.
  for (const auto& child : children_) child->setParent(chooser_.get());
}

}  // namespace netty
