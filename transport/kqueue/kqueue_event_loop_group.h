// KQueueEventLoopGroup. Its loops are NioEventLoops on a kqueue, so KQueue and Nio channels run on either kind of
// group. Thread-safe, and safe on the stack. Making one throws ChannelException unless KQueue::isAvailable().
#pragma once

#include <cstdint>

#include "netty_cpp/transport/kqueue/kqueue.h"
#include "netty_cpp/transport/nio/nio_event_loop_group.h"

namespace netty {

class KQueueEventLoopGroup : public NioEventLoopGroup {
 public:
  // 0 threads means defaultThreadCount().
  explicit KQueueEventLoopGroup(int32_t nThreads = 0, Ref<Executor> executor = Ref<Executor>());
  KQueueEventLoopGroup(int32_t nThreads, Ref<ThreadFactory> threadFactory);
};

}  // namespace netty
