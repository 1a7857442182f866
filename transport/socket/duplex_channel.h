// DuplexChannel, a connection whose two directions can be closed apart. Any thread may call anything.
#pragma once

#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/channel_shutdown_events.h"
#include "netty_cpp/transport/socket/duplex_channel_config.h"

namespace netty {

class DuplexChannel : public virtual Channel {
 public:
  DuplexChannelConfig& config() override = 0;

  // All three are true of a channel that is not active.
  virtual bool isInputShutdown() const = 0;
  bool isOutputShutdown() const { return !isActive() || unsafe().isOutputClosed(); }
  bool isShutdown() const { return isInputShutdown() && isOutputShutdown(); }

  // Sends the peer an end of stream, and fails the writes that are still queued. The channel stays open.
  ChannelFuture shutdownOutput() { return shutdownOutput(newPromise()); }
  ChannelFuture shutdownOutput(const ChannelPromise& promise);
  // No channelRead() comes afterwards.
  ChannelFuture shutdownInput() { return shutdownInput(newPromise()); }
  ChannelFuture shutdownInput(const ChannelPromise& promise);
  // Shuts both directions down. The channel still has to be closed.
  ChannelFuture shutdown() { return shutdown(newPromise()); }
  ChannelFuture shutdown(const ChannelPromise& promise);

 protected:
  // The transport's step. It runs on the loop while the channel is active, and what it throws fails the promise.
  virtual void doShutdownInput() = 0;

 private:
  void shutdownInputOnLoop(const ChannelPromise& promise);
  void runOnLoop(AnyRunnable step);
};

}  // namespace netty
