#include "netty_cpp/transport/io_uring/io_uring_io_handler.h"

#include <bit>

#include "netty_cpp/transport/io_uring/internal/io_uring_event_loop.h"
#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/format.h"

namespace netty {

Ref<IoHandlerFactory> IoUringIoHandler::newFactory(const IoUringIoHandlerConfig& config) {
  for (const int32_t count : {config.ringSize, config.cqSize, config.bufferCount}) {
    if (count < 1 || count > 32'768 || !std::has_single_bit(static_cast<uint32_t>(count))) {
      throw IllegalArgumentException(
          fmt::format("io_uring's sizes are powers of two up to 32768, and {} is not", count));
    }
  }
  if (config.cqSize < config.ringSize || config.bufferSize < 1) {
    throw IllegalArgumentException("cqSize must be at least ringSize, and bufferSize at least 1");
  }
  struct Factory final : IoHandlerFactory {
    explicit Factory(const IoUringIoHandlerConfig& config) : config(config) {}
    Ref<SingleThreadEventLoop> newEventLoop(const Ref<Executor>& executor) const override {
      return make<internal::IoUringEventLoop>(executor, config);
    }

    const IoUringIoHandlerConfig config;
  };
  return make<Factory>(config);
}

}  // namespace netty
