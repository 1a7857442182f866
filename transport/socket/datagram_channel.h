// DatagramChannel, a UDP socket. It is active once bound or connected, reads DatagramPackets, and writes them or, once
// connected, ByteBufs. Any thread may call anything.
//
// An error fails one write or goes to exceptionCaught(), and leaves the channel open. Any datagram fits unless the
// RecvByteBufAllocator is set to a smaller one; then a longer datagram is dropped and reported, never cut.
#pragma once

#include <optional>
#include <string_view>

#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/socket/datagram_channel_config.h"
#include "netty_cpp/transport/socket/datagram_packet.h"

namespace netty {

class DatagramChannel : public virtual Channel {
 public:
  DatagramChannelConfig& config() override = 0;
  ChannelMetadata metadata() const override { return ChannelMetadata(true); }
  bool isConnected() const { return isOpen() && remoteAddress(); }

  // `interfaceName` is as in "eth0"; if empty, it is that of config(), or else the system's choice. With a `source`,
  // only that sender is heard.
  ChannelFuture joinGroup(const InetAddress& group, std::string_view interfaceName = {},
                          const std::optional<InetAddress>& source = std::nullopt);
  ChannelFuture leaveGroup(const InetAddress& group, std::string_view interfaceName = {},
                           const std::optional<InetAddress>& source = std::nullopt);
};

}  // namespace netty
