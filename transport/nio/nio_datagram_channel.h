// NioDatagramChannel, the DatagramChannel for a NioEventLoopGroup, made with a Bootstrap. See Channel for ownership and
// threads. Making one throws ChannelException if the system has no socket to give.
#pragma once

#include "netty_cpp/transport/nio/abstract_nio_message_channel.h"
#include "netty_cpp/transport/socket/internal/channel_kinds.h"

namespace netty {

class NioDatagramChannel : public internal::UdpEndpoint<AbstractNioMessageChannel, DatagramChannelConfig> {
 public:
  ~NioDatagramChannel() override;
};

}  // namespace netty
