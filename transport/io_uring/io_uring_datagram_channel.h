// IoUringDatagramChannel, the DatagramChannel for an io_uring group, made with a Bootstrap. It takes
// IoUringChannelOptions too. See Channel for ownership and threads. Making one throws ChannelException if the system
// has no socket to give.
#pragma once

#include "netty_cpp/transport/io_uring/internal/polled_on_ring.h"
#include "netty_cpp/transport/io_uring/io_uring_channel_option.h"
#include "netty_cpp/transport/socket/internal/channel_kinds.h"
#include "netty_cpp/transport/socket/internal/datagram_core.h"
#include "netty_cpp/transport/socket/linux_channel_config.h"

namespace netty {

class IoUringDatagramChannel
    : public internal::UdpEndpoint<internal::PolledOnRing<internal::DatagramCore>, LinuxDatagramChannelConfig> {
 public:
  ~IoUringDatagramChannel() override;
};

}  // namespace netty
