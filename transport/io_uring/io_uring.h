// The io_uring transport's groups. It needs Linux 6.1, and containers often forbid it: ask IoUring::isAvailable()
// first.
//
//   MultiThreadIoEventLoopGroup group(IoUringIoHandler::newFactory());
//   bootstrap.group(group).channel<IoUringServerSocketChannel>();
//
// Everything here is thread-safe. Creating a group throws ChannelException if the system refuses.
#pragma once

#include <cstdint>

#include "netty_cpp/transport/epoll/epoll_channel_option.h"
#include "netty_cpp/transport/multi_thread_io_event_loop_group.h"

namespace netty {

struct IoUring {
  static bool isAvailable() { return !unavailabilityCause(); }
  // Why a ring cannot be made, or null. The first call tries to make one.
  static Throwable unavailabilityCause();
  // Throws that cause.
  static void ensureAvailability();
};

// Sizes for each loop. The counts are powers of two, up to 32,768.
struct IoUringIoHandlerConfig {
  int32_t ringSize = 1024;
  int32_t cqSize = 8192;  // At least ringSize.
  // What the loop's channels receive into. They ignore their RecvByteBufAllocator.
  int32_t bufferCount = 256;
  int32_t bufferSize = 32 * 1024;
};

struct IoUringIoHandler {
  static Ref<IoHandlerFactory> newFactory(const IoUringIoHandlerConfig& config = {});
};

class IoUringEventLoopGroup : public MultiThreadIoEventLoopGroup {
 public:
  // 0 threads means defaultThreadCount().
  explicit IoUringEventLoopGroup(int32_t nThreads = 0)
      : MultiThreadIoEventLoopGroup(nThreads, IoUringIoHandler::newFactory()) {}
};

using IoUringChannelOption = EpollChannelOption;

}  // namespace netty
