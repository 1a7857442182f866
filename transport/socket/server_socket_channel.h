// ServerSocketChannel, a listening TCP socket on any transport. Its children are SocketChannels.
#pragma once

#include "netty_cpp/transport/server_channel.h"
#include "netty_cpp/transport/socket/server_socket_channel_config.h"

namespace netty {

class ServerSocketChannel : public virtual ServerChannel {
 public:
  ServerSocketChannelConfig& config() override = 0;
};

}  // namespace netty
