// AbstractNioServerChannel, a listening socket on a NioEventLoop.
#pragma once

#include "netty_cpp/transport/nio/abstract_nio_message_channel.h"
#include "netty_cpp/transport/server_channel.h"
#include "netty_cpp/transport/socket/server_socket_channel_config.h"

namespace netty {

class AbstractNioServerChannel : public AbstractNioMessageChannel, public virtual ServerChannel {
 public:
  ServerSocketChannelConfig& config() override = 0;
  void acceptBacklog() override;

 protected:
  explicit AbstractNioServerChannel(internal::Socket socket);

  virtual Ref<Channel> newChild(internal::AcceptedSocket accepted) = 0;

  void doBind(const SocketAddress& localAddress) override;
  Message doReadMessage(Throwable& failure) override;
  void readReady() override;
  void filterOutboundMessage(Message& msg) override;
  Throwable doWrite(ChannelOutboundBuffer& in) override { return {}; }

 private:
  Ref<Channel> childOf(int fd, const internal::NativeAddress& peer);

  bool acceptFailed_ = false;
};

}  // namespace netty
