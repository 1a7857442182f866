// ReadTimeoutHandler fires ReadTimeoutException and closes the channel when nothing has been read for a while.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <utility>

#include "netty_cpp/handler/timeout/idle_state_handler.h"
#include "netty_cpp/transport/channel_exceptions.h"

namespace netty {

class ReadTimeoutException : public ChannelException, public internal::TimedOut {
 public:
  using ChannelException::ChannelException;
};

class ReadTimeoutHandler : public IdleStateHandler {
 public:
  // Zero turns it off.
  explicit ReadTimeoutHandler(Duration timeout) : IdleStateHandler(timeout, Duration(), Duration()) {}
  explicit ReadTimeoutHandler(int32_t timeoutSeconds) : ReadTimeoutHandler(std::chrono::seconds(timeoutSeconds)) {}

 protected:
  virtual void readTimedOut(ChannelHandlerContext& ctx) {
    if (std::exchange(closed_, true)) return;
    ctx.fireExceptionCaught(
        ReadTimeoutException("nothing was read for " + std::to_string(getReaderIdleTimeInMillis()) + " ms"));
    ctx.close();
  }

 private:
  void channelIdle(ChannelHandlerContext& ctx, const IdleStateEvent& event) final { readTimedOut(ctx); }

  bool closed_ = false;
};

}  // namespace netty
