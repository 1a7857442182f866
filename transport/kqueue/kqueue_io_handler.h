// KQueueIoHandler makes the loops of a KQueueEventLoopGroup for a MultiThreadIoEventLoopGroup. Thread-safe.
#pragma once

#include "netty_cpp/transport/kqueue/kqueue.h"
#include "netty_cpp/transport/multi_thread_io_event_loop_group.h"

namespace netty {

struct KQueueIoHandler {
  // Throws ChannelException unless KQueue::isAvailable().
  static Ref<IoHandlerFactory> newFactory();
};

}  // namespace netty
