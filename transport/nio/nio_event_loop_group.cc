#include "netty_cpp/transport/nio/nio_event_loop_group.h"

#include "netty_cpp/concurrent/thread_per_task_executor.h"
#include "netty_cpp/transport/nio/nio_event_loop.h"

namespace netty {

NioEventLoopGroup::NioEventLoopGroup(int32_t nThreads, Ref<Executor> executor, const Ref<SelectorProvider>& provider)
    : MultithreadEventLoopGroup(nThreads, std::move(executor), "nio",
                                [&](const Ref<Executor>& threads) { return make<NioEventLoop>(threads, provider); }) {}

NioEventLoopGroup::NioEventLoopGroup(int32_t nThreads, Ref<ThreadFactory> threadFactory,
                                     const Ref<SelectorProvider>& provider)
    : NioEventLoopGroup(nThreads, make<ThreadPerTaskExecutor>(std::move(threadFactory)), provider) {}

void NioEventLoopGroup::setIoRatio(int32_t ioRatio) {
  for (const Ref<EventExecutor>& loop : *this) loop.as<NioEventLoop>()->setIoRatio(ioRatio);
}

void NioEventLoopGroup::setSelectorAutoRebuildThreshold(int32_t threshold) {
  for (const Ref<EventExecutor>& loop : *this) loop.as<NioEventLoop>()->setSelectorAutoRebuildThreshold(threshold);
}

void NioEventLoopGroup::rebuildSelectors() {
  for (const Ref<EventExecutor>& loop : *this) loop.as<NioEventLoop>()->rebuildSelector();
}

}  // namespace netty
