// NioServerSocketChannel, a listening TCP socket for a NioEventLoopGroup. See Channel for ownership and threads. Making
// one throws ChannelException if the system has no socket to give.
#pragma once

#include "netty_cpp/transport/nio/abstract_nio_server_channel.h"
#include "netty_cpp/transport/nio/nio_socket_channel.h"

namespace netty {

class NioServerSocketChannel
    : public internal::TcpListener<AbstractNioServerChannel, ServerSocketChannelConfig, NioSocketChannel> {
 public:
  ~NioServerSocketChannel() override;
};

}  // namespace netty
