// IoUringIoHandler makes a group run on io_uring. Creating the group throws ChannelException if the system refuses: ask
// IoUring::isAvailable() first. Thread-safe.
//
//   MultiThreadIoEventLoopGroup group(IoUringIoHandler::newFactory());
//   bootstrap.group(group).channel<IoUringServerSocketChannel>();
#pragma once

#include <cstdint>

#include "netty_cpp/transport/io_uring/io_uring.h"
#include "netty_cpp/transport/multi_thread_io_event_loop_group.h"

namespace netty {

// Sizes for each loop. The counts are powers of two, up to 32,768.
struct IoUringIoHandlerConfig {
  int32_t ringSize = 1024;
  int32_t cqSize = 8192;  // At least ringSize.
  // What the loop's channels receive into, and about the most that can wait there for their handlers. They ignore
  // their RecvByteBufAllocator.
  int32_t bufferCount = 256;
  int32_t bufferSize = 32 * 1024;
};

struct IoUringIoHandler {
  static Ref<IoHandlerFactory> newFactory(const IoUringIoHandlerConfig& config = {});
};

}  // namespace netty
