// Stands in for a channel that could not be made, so that a bootstrap still has a future to fail.
#pragma once

#include "netty_cpp/transport/abstract_channel.h"

namespace netty::internal {

class FailedChannel final : public AbstractChannel {
 public:
  ChannelConfig& config() override { return config_; }
  bool isOpen() const override { return false; }
  bool isActive() const override { return false; }

 private:
  // It can never be registered, so no I/O reaches it.
  bool isCompatible(EventLoop&) const override { return false; }
  void doBind(const SocketAddress&) override {}
  void doClose() override {}
  void doBeginRead() override {}
  Throwable doWrite(ChannelOutboundBuffer&) override { return {}; }

  ChannelConfig config_{*this};
};

}  // namespace netty::internal
