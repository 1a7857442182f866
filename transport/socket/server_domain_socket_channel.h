// ServerDomainSocketChannel, a listening Unix domain socket on any transport. Its children are DomainSocketChannels.
#pragma once

#include "netty_cpp/transport/server_channel.h"
#include "netty_cpp/transport/socket/server_socket_channel_config.h"

namespace netty {

class ServerDomainSocketChannel : public virtual ServerChannel {
 public:
  ServerSocketChannelConfig& config() override = 0;
};

}  // namespace netty
