// EpollSocketChannel, a TCP connection for an EpollEventLoopGroup. It takes EpollChannelOptions too. See Channel for
// ownership and threads. Making one throws ChannelException if the system has no socket to give.
#pragma once

#include "netty_cpp/transport/epoll/epoll_channel_config.h"
#include "netty_cpp/transport/nio/abstract_nio_byte_channel.h"
#include "netty_cpp/transport/socket/internal/channel_kinds.h"

namespace netty {

class EpollSocketChannel : public internal::TcpConnection<AbstractNioByteChannel, EpollSocketChannelConfig> {
 public:
  using TcpConnection::TcpConnection;
  ~EpollSocketChannel() override;
};

}  // namespace netty
