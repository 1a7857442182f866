#include "netty_cpp/concurrent/multithread_event_executor_group.h"

#include "netty_cpp/concurrent/default_thread_factory.h"
#include "netty_cpp/concurrent/thread_per_task_executor.h"
#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal/system.h"

namespace netty {

MultithreadEventExecutorGroup::MultithreadEventExecutorGroup() : EventExecutorGroupView(nullptr) {}

MultithreadEventExecutorGroup::~MultithreadEventExecutorGroup() {
  for (const auto& child : children_) child->shutdownGracefully({}, kDefaultShutdownTimeout);
  for (const auto& child : children_) child->joinThread();
  for (const auto& child : children_) child->setParent(nullptr);
}

int32_t MultithreadEventExecutorGroup::defaultThreadCount() { return 2 * internal::usableProcessorCount(); }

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
  const auto chooser = make<EventExecutorChooser>(std::vector<Ref<EventExecutor>>(children_.begin(), children_.end()));
  setChooser(chooser);
  chooser->terminationFuture();  // The first call combines the executors' futures, and no executor can be ending yet.
  for (const auto& child : children_) child->setParent(chooser.get());
}

}  // namespace netty
