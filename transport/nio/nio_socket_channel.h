// NioSocketChannel, a TCP connection for a NioEventLoopGroup. See Channel for ownership and threads. Making one throws
// ChannelException if the system has no socket to give.
#pragma once

#include "netty_cpp/transport/nio/abstract_nio_byte_channel.h"
#include "netty_cpp/transport/socket/internal/channel_kinds.h"

namespace netty {

class NioSocketChannel : public internal::TcpConnection<AbstractNioByteChannel, SocketChannelConfig> {
 public:
  using TcpConnection::TcpConnection;
  ~NioSocketChannel() override;
};

}  // namespace netty
