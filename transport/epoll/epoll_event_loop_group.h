// EpollEventLoopGroup. Its loops are NioEventLoops on the system's epoll selector, so Epoll and
// Nio channels run on either kind of group. Thread-safe, and safe on the stack.
#pragma once

#include "netty_cpp/transport/nio/nio_event_loop_group.h"

namespace netty {

class EpollEventLoopGroup : public NioEventLoopGroup {
 public:
  // 0 threads means defaultThreadCount().
  explicit EpollEventLoopGroup(int32_t nThreads = 0, Ref<Executor> executor = Ref<Executor>())
      : NioEventLoopGroup(nThreads, std::move(executor)) {}
  EpollEventLoopGroup(int32_t nThreads, Ref<ThreadFactory> threadFactory)
      : NioEventLoopGroup(nThreads, std::move(threadFactory)) {}
};

}  // namespace netty
