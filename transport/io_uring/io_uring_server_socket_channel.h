// IoUringServerSocketChannel, a listening TCP socket for an io_uring group. It takes IoUringChannelOptions too. See
// Channel for ownership and threads. Making one throws ChannelException if the system has no socket to give.
#pragma once

#include "netty_cpp/transport/io_uring/internal/polled_on_ring.h"
#include "netty_cpp/transport/io_uring/io_uring_socket_channel.h"
#include "netty_cpp/transport/socket/internal/listener_core.h"

namespace netty {

class IoUringServerSocketChannel : public internal::TcpListener<internal::PolledOnRing<internal::ListenerCore>,
                                                                LinuxServerSocketChannelConfig, IoUringSocketChannel> {
 public:
  ~IoUringServerSocketChannel() override;
};

}  // namespace netty
