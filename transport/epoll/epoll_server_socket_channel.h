// EpollServerSocketChannel, a listening TCP socket for an EpollEventLoopGroup. It takes EpollChannelOptions too. See
// Channel for ownership and threads. Making one throws ChannelException if the system has no socket to give.
#pragma once

#include "netty_cpp/transport/epoll/epoll_socket_channel.h"
#include "netty_cpp/transport/nio/abstract_nio_server_channel.h"

namespace netty {

class EpollServerSocketChannel
    : public internal::TcpListener<AbstractNioServerChannel, EpollServerSocketChannelConfig, EpollSocketChannel> {
 public:
  ~EpollServerSocketChannel() override;
};

}  // namespace netty
