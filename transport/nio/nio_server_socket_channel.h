// NioServerSocketChannel, a listening TCP socket for a NioEventLoopGroup. See Channel for ownership and threads.
#pragma once

#include "netty_cpp/transport/nio/abstract_nio_server_channel.h"
#include "netty_cpp/transport/socket/server_socket_channel.h"

namespace netty {

class NioServerSocketChannel : public AbstractNioServerChannel, public ServerSocketChannel {
 public:
  // Throws ChannelException if the system has no socket to give.
  NioServerSocketChannel();

  ServerSocketChannelConfig& config() override { return config_; }

 protected:
  Ref<Channel> newChild(internal::AcceptedSocket accepted) override;

 private:
  ServerSocketChannelConfig config_{*this, socket()};
};

}  // namespace netty
