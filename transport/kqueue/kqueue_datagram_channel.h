// KQueueDatagramChannel, the DatagramChannel for a KQueueEventLoopGroup, made with a Bootstrap. It takes
// KQueueChannelOptions too. See Channel for ownership and threads. Making one throws ChannelException if the system has
// no socket to give.
#pragma once

#include "netty_cpp/transport/kqueue/kqueue_channel_config.h"
#include "netty_cpp/transport/nio/abstract_nio_message_channel.h"
#include "netty_cpp/transport/socket/internal/channel_kinds.h"

namespace netty {

class KQueueDatagramChannel : public internal::UdpEndpoint<AbstractNioMessageChannel, KQueueDatagramChannelConfig> {
 public:
  ~KQueueDatagramChannel() override;
};

}  // namespace netty
