// EpollDomainSocketChannel, the DomainSocketChannel for an EpollEventLoopGroup. See Channel for ownership and threads.
// Making one throws ChannelException if the system has no socket to give.
#pragma once

#include "netty_cpp/transport/epoll/epoll_channel_option.h"
#include "netty_cpp/transport/nio/abstract_nio_byte_channel.h"
#include "netty_cpp/transport/socket/internal/channel_kinds.h"

namespace netty {

class EpollDomainSocketChannel : public internal::DomainConnection<AbstractNioByteChannel> {
 public:
  using DomainConnection::DomainConnection;
  ~EpollDomainSocketChannel() override;
};

}  // namespace netty
