#include "netty_cpp/transport/multi_thread_io_event_loop_group.h"

#include "netty_cpp/concurrent/thread_per_task_executor.h"
#include "netty_cpp/util/exceptions.h"

namespace netty {

MultiThreadIoEventLoopGroup::MultiThreadIoEventLoopGroup(int32_t nThreads, const Factory& factory)
    : MultiThreadIoEventLoopGroup(nThreads, Ref<Executor>(), factory) {}

MultiThreadIoEventLoopGroup::MultiThreadIoEventLoopGroup(int32_t nThreads, Ref<Executor> executor,
                                                         const Factory& factory)
    : MultithreadEventLoopGroup(nThreads, std::move(executor), "io", [&](const Ref<Executor>& threads) {
        if (!factory) throw NullPointerException("the IoHandlerFactory is null");
        return factory->newEventLoop(threads);
      }) {}

MultiThreadIoEventLoopGroup::MultiThreadIoEventLoopGroup(int32_t nThreads, Ref<ThreadFactory> threadFactory,
                                                         const Factory& factory)
    : MultiThreadIoEventLoopGroup(nThreads, make<ThreadPerTaskExecutor>(std::move(threadFactory)), factory) {}

}  // namespace netty
