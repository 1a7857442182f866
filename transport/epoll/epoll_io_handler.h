// EpollIoHandler makes the loops of an EpollEventLoopGroup for a MultiThreadIoEventLoopGroup. Thread-safe.
#pragma once

#include "netty_cpp/transport/nio/nio_io_handler.h"

namespace netty {

struct EpollIoHandler {
  static Ref<IoHandlerFactory> newFactory() { return NioIoHandler::newFactory(); }
};

}  // namespace netty
