// NioSocketChannel, a TCP connection for a NioEventLoopGroup. See Channel for ownership and threads.
#pragma once

#include "netty_cpp/transport/nio/abstract_nio_byte_channel.h"
#include "netty_cpp/transport/socket/socket_channel.h"

namespace netty {

class NioSocketChannel : public AbstractNioByteChannel, public SocketChannel {
 public:
  // Throws ChannelException if the system has no socket to give.
  NioSocketChannel();
  // For server channels.
  NioSocketChannel(Channel& parent, internal::AcceptedSocket accepted);

  SocketChannelConfig& config() override { return config_; }

 private:
  SocketChannelConfig config_{*this, socket()};
};

}  // namespace netty
