// NioIoHandler, for a MultiThreadIoEventLoopGroup of NioEventLoops.
#pragma once

#include "netty_cpp/transport/multi_thread_io_event_loop_group.h"
#include "netty_cpp/transport/nio/selector.h"

namespace netty {

struct NioIoHandler {
  static Ref<IoHandlerFactory> newFactory(Ref<SelectorProvider> provider = nullptr);
};

}  // namespace netty
