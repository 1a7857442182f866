// DuplexChannel, a connection whose two directions can be closed apart. Any thread may call anything.
#pragma once

#include <atomic>

#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/channel_shutdown_events.h"
#include "netty_cpp/transport/socket/duplex_channel_config.h"

namespace netty {

class DuplexChannel : public virtual Channel {
 public:
  DuplexChannelConfig& config() override = 0;

  // All three are true of a channel that is not active.
  bool isInputShutdown() const { return inputShutdown() || !isActive(); }
  bool isOutputShutdown() const { return !isActive() || unsafe().isOutputClosed(); }
  bool isShutdown() const { return isInputShutdown() && isOutputShutdown(); }

  // Sends the peer an end of stream, and fails the writes that are still queued. The channel stays open.
  ChannelFuture shutdownOutput() { return shutdownOutput(newPromise()); }
  ChannelFuture shutdownOutput(const ChannelPromise& promise);
  // No channelRead() comes afterwards.
  ChannelFuture shutdownInput() { return shutdownInput(newPromise()); }
  ChannelFuture shutdownInput(const ChannelPromise& promise);
  // Both. The channel still has to be closed.
  ChannelFuture shutdown() { return shutdown(newPromise()); }
  ChannelFuture shutdown(const ChannelPromise& promise);

 protected:
  // The rest is for transports, on the loop.

  // Called while the channel is active. What it throws fails the promise.
  virtual void doShutdownInput() = 0;
  // From then on a transport reads nothing, and ends each round of reads with inputEnded().
  bool inputShutdown() const { return inputShutdown_.load(std::memory_order_relaxed); }
  // Whether there is nothing left for another round to tell the handlers.
  bool isInputFinished() { return inputShutdown() && (inputComplete_ || !config().isAllowHalfClosure()); }
  // After the channelReadComplete() of a round that met the end of the stream, or an error.
  void inputEnded();
  void inputFailed(const Throwable& cause);

 private:
  void shutdownInput0(const ChannelPromise& promise);
  void runOnLoop(AnyRunnable step);

  std::atomic<bool> inputShutdown_ = false;
  bool inputComplete_ = false;  // ChannelInputShutdownReadComplete has been fired.
};

}  // namespace netty
