#include "netty_cpp/concurrent/thread_per_task_executor.h"

#include "netty_cpp/concurrent/internal/safe_execute.h"
#include "netty_cpp/util/exceptions.h"

namespace netty {

ThreadPerTaskExecutor::ThreadPerTaskExecutor(Ref<ThreadFactory> threadFactory)
    : threadFactory_(std::move(threadFactory)) {
  if (!threadFactory_) throw NullPointerException("the thread factory is null");
}

std::thread ThreadPerTaskExecutor::start(AnyRunnable task) {
  internal::checkTask(task);
  std::thread thread = threadFactory_->newThread(std::move(task));
  if (!thread.joinable()) throw IllegalStateException("the thread factory gave no running thread");
  return thread;
}

}  // namespace netty
