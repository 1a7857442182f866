// NioEventLoopGroup, the loops that Nio channels run on. Thread-safe, and safe on the stack: its destructor closes its
// channels and joins its threads, so declare it after whatever its handlers use.
#pragma once

#include <cstdint>

#include "netty_cpp/concurrent/thread_factory.h"
#include "netty_cpp/transport/multithread_event_loop_group.h"
#include "netty_cpp/transport/nio/selector.h"

namespace netty {

class NioEventLoopGroup : public MultithreadEventLoopGroup {
 public:
  // 0 threads means defaultThreadCount(). None starts before its loop has a task.
  explicit NioEventLoopGroup(int32_t nThreads = 0, Ref<Executor> executor = Ref<Executor>(),
                             const Ref<SelectorProvider>& provider = nullptr);
  NioEventLoopGroup(int32_t nThreads, Ref<ThreadFactory> threadFactory,
                    const Ref<SelectorProvider>& provider = nullptr);

  // NioEventLoop's, for every loop.
  void setIoRatio(int32_t ioRatio);
  void setSelectorAutoRebuildThreshold(int32_t threshold);
  void rebuildSelectors();
};

}  // namespace netty
