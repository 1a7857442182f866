// IoUringDomainSocketChannel, the DomainSocketChannel for an io_uring group. See Channel for ownership and threads.
// Making one throws ChannelException if the system has no socket to give.
#pragma once

#include "netty_cpp/transport/io_uring/internal/polled_on_ring.h"
#include "netty_cpp/transport/io_uring/io_uring_channel_option.h"
#include "netty_cpp/transport/socket/internal/channel_kinds.h"
#include "netty_cpp/transport/socket/internal/stream_core.h"

namespace netty {

class IoUringDomainSocketChannel : public internal::DomainConnection<internal::PolledOnRing<internal::StreamCore>> {
 public:
  using DomainConnection::DomainConnection;
  ~IoUringDomainSocketChannel() override;
};

}  // namespace netty
