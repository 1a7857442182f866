// DatagramChannelConfig, the settings of a UDP socket. It is part of its channel, and any thread may use it.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "netty_cpp/transport/socket/internal/socket_config.h"
#include "netty_cpp/util/inet_address.h"

namespace netty {

class DatagramChannelConfig : public internal::SocketConfig {
 public:
  static constexpr int32_t kMaxDatagramSize = 65'536;

  DatagramChannelConfig(Channel& channel, internal::Socket& socket);

  bool setOptionValue(std::string_view name, const Message& value) override;
  Message getOptionValue(std::string_view name) const override;

  bool isBroadcast() const { return get(ChannelOption::kSoBroadcast); }
  DatagramChannelConfig& setBroadcast(bool broadcast) { return set(*this, ChannelOption::kSoBroadcast, broadcast); }

  // The rest is for multicast. The time to live is 1 by default.
  int32_t getTimeToLive() const { return get(ChannelOption::kIpMulticastTtl); }
  DatagramChannelConfig& setTimeToLive(int32_t hops) { return set(*this, ChannelOption::kIpMulticastTtl, hops); }
  // Whether this host's own sockets miss what the channel sends.
  bool isLoopbackModeDisabled() const;
  DatagramChannelConfig& setLoopbackModeDisabled(bool disabled);
  // A name such as "eth0". Empty, the default, leaves it to the system.
  std::string getNetworkInterface() const;
  DatagramChannelConfig& setNetworkInterface(std::string_view name);

  // For DatagramChannel::joinGroup() and leaveGroup(). It throws what they report.
  void setMembership(bool join, const InetAddress& group, std::string_view interfaceName,
                     const std::optional<InetAddress>& source);

 private:
  std::atomic<uint32_t> interfaceIndex_ = 0;
};

}  // namespace netty
