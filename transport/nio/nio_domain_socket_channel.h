// NioDomainSocketChannel, the DomainSocketChannel for a NioEventLoopGroup. See Channel for ownership and threads.
// Making one throws ChannelException if the system has no socket to give.
#pragma once

#include "netty_cpp/transport/nio/abstract_nio_byte_channel.h"
#include "netty_cpp/transport/socket/internal/channel_kinds.h"

namespace netty {

class NioDomainSocketChannel : public internal::DomainConnection<AbstractNioByteChannel> {
 public:
  using DomainConnection::DomainConnection;
  ~NioDomainSocketChannel() override;
};

}  // namespace netty
