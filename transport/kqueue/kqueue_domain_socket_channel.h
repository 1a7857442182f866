// KQueueDomainSocketChannel, the DomainSocketChannel for a KQueueEventLoopGroup. See Channel for ownership and threads.
// Making one throws ChannelException if the system has no socket to give.
#pragma once

#include "netty_cpp/transport/kqueue/kqueue_channel_option.h"
#include "netty_cpp/transport/nio/abstract_nio_byte_channel.h"
#include "netty_cpp/transport/socket/internal/channel_kinds.h"

namespace netty {

class KQueueDomainSocketChannel : public internal::DomainConnection<AbstractNioByteChannel> {
 public:
  using DomainConnection::DomainConnection;
  ~KQueueDomainSocketChannel() override;
};

}  // namespace netty
