// DatagramChannelConfig, the settings of a UDP socket. It is part of its channel, and any thread may use it.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "netty_cpp/transport/socket/datagram_channel_option.h"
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
  // As ChannelOption::kIpTos. A packet's ECN mark, if it has one, takes the place of the two lowest bits.
  int32_t getTrafficClass() const { return trafficClass_.load(std::memory_order_relaxed); }
  DatagramChannelConfig& setTrafficClass(int32_t value) { return set(*this, ChannelOption::kIpTos, value); }
  // As DatagramChannelOption::kIpPktinfo.
  bool isIpPktinfo() const;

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
  bool setFeature(size_t index, bool on);

  const Channel& owner_;
  std::atomic<uint32_t> interfaceIndex_ = 0;
  // These are copies of the socket's settings, since writes need them and not every kernel reports them all.
  std::atomic<uint8_t> trafficClass_ = 0;
  std::array<std::atomic<bool>, 4> features_{};  // One for each DatagramChannelOption.
};

}  // namespace netty
