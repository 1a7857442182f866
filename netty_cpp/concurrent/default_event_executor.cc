#include "netty_cpp/concurrent/default_event_executor.h"

#include "netty_cpp/concurrent/thread_per_task_executor.h"

namespace netty {

DefaultEventExecutor::DefaultEventExecutor(Ref<Executor> executor)
    : SingleThreadEventExecutor(std::move(executor), /*addTaskWakesUp=*/true) {}

DefaultEventExecutor::DefaultEventExecutor(Ref<ThreadFactory> threadFactory)
    : DefaultEventExecutor(make<ThreadPerTaskExecutor>(std::move(threadFactory))) {}

void DefaultEventExecutor::run() {
  do {
    awaitTasks();
    runAllTasks();
  } while (!confirmShutdown());
}

}  // namespace netty
