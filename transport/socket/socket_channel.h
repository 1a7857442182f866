// SocketChannel, a TCP connection on any transport. It reads ByteBufs, and writes them and FileRegions; its addresses
// are InetSocketAddresses.
#pragma once

#include "netty_cpp/transport/socket/duplex_channel.h"
#include "netty_cpp/transport/socket/socket_channel_config.h"

namespace netty {

class SocketChannel : public virtual DuplexChannel {
 public:
  SocketChannelConfig& config() override = 0;
};

}  // namespace netty
