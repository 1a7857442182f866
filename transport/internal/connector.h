// Connector sees a channel's connect through, from the request to its promise and channelActive(), and enforces the
// connect timeout. A channel makes its Connector when it first needs one. Only the channel's loop may call it, and any
// call may run listeners and handlers.
#pragma once

#include "netty_cpp/concurrent/scheduled_future.h"
#include "netty_cpp/transport/internal/channel_unsafe.h"

namespace netty::internal {

class Connector {
 public:
  explicit Connector(ChannelUnsafe& unsafe) : unsafe_(unsafe) {}

  void setRetries(bool retries) { retries_ = retries; }
  void connect(const SocketAddress& remoteAddress, const SocketAddress& localAddress, const ChannelPromise& promise);
  const SocketAddress& remoteAddress() const { return remoteAddress_; }
  // The transport knows the outcome. A null `failure` means that the channel is connected.
  void finish(const Throwable& failure);
  // The channel has closed, which fails a connect that is under way.
  void abort();

 private:
  enum class Failed : uint8_t { kHere, kAtThePeer };

  void startTimeout();
  void succeed();
  void fail(const Throwable& failure, Failed where);
  bool resetForAnotherAttempt() noexcept;
  ChannelPromise takePromise();

  ChannelUnsafe& unsafe_;
  ChannelPromise promise_;  // Null unless a connect is under way.
  SocketAddress remoteAddress_;
  ScheduledFuture timeout_;
  bool retries_ = false;
  bool wasActive_ = false;  // A datagram channel can be bound, and so active, before it connects.
};

}  // namespace netty::internal
