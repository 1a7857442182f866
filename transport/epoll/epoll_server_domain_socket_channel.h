// EpollServerDomainSocketChannel listens at a DomainSocketAddress, on an EpollEventLoopGroup. Closing it removes the
// socket's file. A bind replaces a socket's file that nothing is bound to, and fails on any other file. See Channel for
// ownership and threads. Making one throws ChannelException if the system has no socket to give.
#pragma once

#include "netty_cpp/transport/epoll/epoll_domain_socket_channel.h"
#include "netty_cpp/transport/nio/abstract_nio_server_channel.h"

namespace netty {

class EpollServerDomainSocketChannel
    : public internal::DomainListener<AbstractNioServerChannel, EpollDomainSocketChannel> {
 public:
  ~EpollServerDomainSocketChannel() override;
};

}  // namespace netty
