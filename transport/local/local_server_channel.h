// LocalServerChannel accepts LocalChannels at a LocalAddress. See Channel for ownership and threads.
#pragma once

#include "netty_cpp/transport/local/internal/abstract_local_channel.h"
#include "netty_cpp/transport/server_channel.h"

namespace netty {

class LocalServerChannel : public internal::AbstractLocalChannel, public ServerChannel {
 public:
  void acceptBacklog() override;

 protected:
  void doBind(const SocketAddress& localAddress) override;
  void filterOutboundMessage(Message& msg) override;
  Throwable doWrite(ChannelOutboundBuffer& in) override { return {}; }

 private:
  Message unpack(Message msg) override;
};

}  // namespace netty
