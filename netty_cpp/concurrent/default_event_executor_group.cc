#include "netty_cpp/concurrent/default_event_executor_group.h"

#include "netty_cpp/concurrent/default_event_executor.h"
#include "netty_cpp/concurrent/thread_per_task_executor.h"

namespace netty {

DefaultEventExecutorGroup::DefaultEventExecutorGroup(int32_t nThreads, Ref<Executor> executor)
    : MultithreadEventExecutorGroup(nThreads, std::move(executor), "executor",
                                    [](const Ref<Executor>& threads) { return make<DefaultEventExecutor>(threads); }) {}

DefaultEventExecutorGroup::DefaultEventExecutorGroup(int32_t nThreads, Ref<ThreadFactory> threadFactory)
    : DefaultEventExecutorGroup(nThreads, make<ThreadPerTaskExecutor>(std::move(threadFactory))) {}

}  // namespace netty
