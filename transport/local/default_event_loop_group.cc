#include "netty_cpp/transport/local/default_event_loop_group.h"

#include "netty_cpp/concurrent/thread_per_task_executor.h"

namespace netty {

void DefaultEventLoop::run() {
  do {
    endTurn();
    awaitTasks();
    beginTurn(now());
    runAllTasks();
  } while (!confirmShutdown());
}

DefaultEventLoopGroup::DefaultEventLoopGroup(int32_t nThreads, Ref<Executor> executor)
    : MultithreadEventLoopGroup(nThreads, std::move(executor), "loop",
                                [](const Ref<Executor>& threads) { return make<DefaultEventLoop>(threads); }) {}

DefaultEventLoopGroup::DefaultEventLoopGroup(int32_t nThreads, Ref<ThreadFactory> threadFactory)
    : DefaultEventLoopGroup(nThreads, make<ThreadPerTaskExecutor>(std::move(threadFactory))) {}

}  // namespace netty
