// EpollDatagramChannel, the DatagramChannel for an EpollEventLoopGroup, made with a Bootstrap. It takes
// EpollChannelOptions too. See Channel for ownership and threads. Making one throws ChannelException if the system has
// no socket to give.
#pragma once

#include "netty_cpp/transport/epoll/epoll_channel_config.h"
#include "netty_cpp/transport/nio/abstract_nio_message_channel.h"
#include "netty_cpp/transport/socket/internal/channel_kinds.h"

namespace netty {

class EpollDatagramChannel : public internal::UdpEndpoint<AbstractNioMessageChannel, EpollDatagramChannelConfig> {
 public:
  ~EpollDatagramChannel() override;
};

}  // namespace netty
