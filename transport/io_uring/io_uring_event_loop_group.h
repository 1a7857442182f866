// IoUringEventLoopGroup, a group with the default IoUringIoHandler. Thread-safe, and safe on the stack.
#pragma once

#include <cstdint>

#include "netty_cpp/transport/io_uring/io_uring_io_handler.h"

namespace netty {

class IoUringEventLoopGroup : public MultiThreadIoEventLoopGroup {
 public:
  // 0 threads means defaultThreadCount().
  explicit IoUringEventLoopGroup(int32_t nThreads = 0)
      : MultiThreadIoEventLoopGroup(nThreads, IoUringIoHandler::newFactory()) {}
};

}  // namespace netty
