// KQueueSocketChannel, a TCP connection for a KQueueEventLoopGroup. It takes KQueueChannelOptions too. See Channel for
// ownership and threads. Making one throws ChannelException if the system has no socket to give.
#pragma once

#include "netty_cpp/transport/kqueue/kqueue_channel_config.h"
#include "netty_cpp/transport/nio/abstract_nio_byte_channel.h"
#include "netty_cpp/transport/socket/internal/channel_kinds.h"

namespace netty {

class KQueueSocketChannel : public internal::TcpConnection<AbstractNioByteChannel, KQueueSocketChannelConfig> {
 public:
  using TcpConnection::TcpConnection;
  ~KQueueSocketChannel() override;
};

}  // namespace netty
