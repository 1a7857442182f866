// IoUringSocketChannel, a TCP connection for an io_uring group. It takes IoUringChannelOptions too. See Channel for
// ownership and threads. Making one throws ChannelException if the system has no socket to give. A flush of up to 32
// KiB only starts a write, so its future completes on a later turn of the loop. A close first sends what is flushed, as
// far as the socket has room.
#pragma once

#include "netty_cpp/transport/io_uring/internal/ring_stream.h"
#include "netty_cpp/transport/io_uring/io_uring_channel_option.h"
#include "netty_cpp/transport/socket/internal/channel_kinds.h"
#include "netty_cpp/transport/socket/linux_channel_config.h"

namespace netty {

class IoUringSocketChannel : public internal::TcpConnection<internal::RingStream, LinuxSocketChannelConfig> {
 public:
  using TcpConnection::TcpConnection;
  ~IoUringSocketChannel() override;
};

}  // namespace netty
