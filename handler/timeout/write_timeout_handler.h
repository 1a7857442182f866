// WriteTimeoutHandler fires WriteTimeoutException and closes the channel when a write has not completed in time,
// counted from write(), not from flush().
#pragma once

#include <chrono>
#include <cstdint>

#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/channel_outbound_handler_adapter.h"
#include "netty_cpp/util/durations.h"

namespace netty {

class WriteTimeoutException : public ChannelException, public internal::TimedOut {
 public:
  using ChannelException::ChannelException;
};

class WriteTimeoutHandler : public ChannelOutboundHandlerAdapter {
 public:
  // Zero turns it off.
  explicit WriteTimeoutHandler(Duration timeout) : timeout_(timeout) {}
  explicit WriteTimeoutHandler(int32_t timeoutSeconds) : timeout_(std::chrono::seconds(timeoutSeconds)) {}

  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override;

 protected:
  virtual void writeTimedOut(ChannelHandlerContext& ctx);

 private:
  void check(ChannelHandlerContext& ctx, const ChannelFuture& write);

  const Duration timeout_;
  bool closed_ = false;
};

}  // namespace netty
