// IoUringServerDomainSocketChannel listens at a DomainSocketAddress, on an io_uring group. Closing it removes the
// socket's file. A bind replaces a socket's file that nothing is bound to, and fails on any other file. See Channel for
// ownership and threads. Making one throws ChannelException if the system has no socket to give.
#pragma once

#include "netty_cpp/transport/io_uring/internal/polled_on_ring.h"
#include "netty_cpp/transport/io_uring/io_uring_domain_socket_channel.h"
#include "netty_cpp/transport/socket/internal/listener_core.h"

namespace netty {

class IoUringServerDomainSocketChannel
    : public internal::DomainListener<internal::PolledOnRing<internal::ListenerCore>, IoUringDomainSocketChannel> {
 public:
  ~IoUringServerDomainSocketChannel() override;
};

}  // namespace netty
