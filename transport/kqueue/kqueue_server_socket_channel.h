// KQueueServerSocketChannel, a listening TCP socket for a KQueueEventLoopGroup. It takes KQueueChannelOptions too. See
// Channel for ownership and threads. Making one throws ChannelException if the system has no socket to give.
#pragma once

#include "netty_cpp/transport/kqueue/kqueue_socket_channel.h"
#include "netty_cpp/transport/nio/abstract_nio_server_channel.h"

namespace netty {

class KQueueServerSocketChannel
    : public internal::TcpListener<AbstractNioServerChannel, KQueueServerSocketChannelConfig, KQueueSocketChannel> {
 public:
  ~KQueueServerSocketChannel() override;
};

}  // namespace netty
