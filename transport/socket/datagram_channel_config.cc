#include "netty_cpp/transport/socket/datagram_channel_config.h"

#include <net/if.h>
#include <netinet/in.h>

#include <algorithm>
#include <cstring>

#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/fixed_recv_byte_buf_allocator.h"
#include "netty_cpp/transport/socket/internal/socket_option.h"
#include "netty_cpp/transport/unix/internal/os.h"
#include "netty_cpp/transport/unix/internal/socket.h"
#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/format.h"

namespace netty {
namespace {

using internal::SocketOption;
using internal::os::UdpFeature;

constexpr SocketOption kUdpOptions[] = {
    {ChannelOption::kSoBroadcast, SOL_SOCKET, SO_BROADCAST},
    {ChannelOption::kSoSndbuf, SOL_SOCKET, SO_SNDBUF, 1},
};
constexpr SocketOption kUdp4Options[] = {
    {ChannelOption::kIpTos, IPPROTO_IP, IP_TOS},
    {ChannelOption::kIpMulticastTtl, IPPROTO_IP, IP_MULTICAST_TTL},
};
constexpr SocketOption kUdp6Options[] = {
    {ChannelOption::kIpTos, IPPROTO_IPV6, IPV6_TCLASS},
    {ChannelOption::kIpMulticastTtl, IPPROTO_IPV6, IPV6_MULTICAST_HOPS},
};

// In the order of UdpFeature.
constexpr std::array kFeatureNames = {DatagramChannelOption::kUdpGro.name(), DatagramChannelOption::kIpRecvEcn.name(),
                                      DatagramChannelOption::kIpPktinfo.name(),
                                      DatagramChannelOption::kIpDontFragment.name()};

std::optional<size_t> indexOfFeature(std::string_view name) {
  const size_t index = std::ranges::find(kFeatureNames, name) - kFeatureNames.begin();
  return index < kFeatureNames.size() ? std::optional(index) : std::nullopt;
}

uint32_t indexOfInterface(std::string_view name) {
  if (name.empty()) return 0;
  if (const uint32_t index = ::if_nametoindex(std::string(name).c_str())) return index;
  throw IllegalArgumentException(fmt::format("there is no network interface named {}", name));
}

sockaddr_storage storageOf(const InetAddress& address) {
  const internal::NativeAddress native(InetSocketAddress(address, 0));
  sockaddr_storage storage{};
  std::memcpy(&storage, native.get(), native.size());
  return storage;
}

}  // namespace

DatagramChannelConfig::DatagramChannelConfig(Channel& channel, internal::Socket& socket)
    : SocketConfig(channel, socket), owner_(channel) {
  setRecvByteBufAllocator(make<FixedRecvByteBufAllocator>(kMaxDatagramSize));
}

bool DatagramChannelConfig::setOptionValue(std::string_view name, const Message& value) {
  if (name == ChannelOption::kIpMulticastLoopDisabled.name()) {
    setLoopbackModeDisabled(ChannelOption::kIpMulticastLoopDisabled.unwrap(value));
  } else if (name == ChannelOption::kIpMulticastIf.name()) {
    setNetworkInterface(ChannelOption::kIpMulticastIf.unwrap(value));
  } else if (const std::optional<size_t> index = indexOfFeature(name)) {
    return setFeature(*index, ChannelOptionKey<bool>(name).unwrap(value));
  } else if (SocketOption::setForIp(kUdp4Options, kUdp6Options, socket(), name, value)) {
    if (name == ChannelOption::kIpTos.name()) trafficClass_ = static_cast<uint8_t>(ChannelOption::kIpTos.unwrap(value));
  } else {
    return SocketOption::set(kUdpOptions, socket(), name, value) || SocketConfig::setOptionValue(name, value);
  }
  return true;
}

Message DatagramChannelConfig::getOptionValue(std::string_view name) const {
  if (name == ChannelOption::kIpMulticastLoopDisabled.name()) {
    return ChannelOption::kIpMulticastLoopDisabled.wrap(isLoopbackModeDisabled());
  }
  if (name == ChannelOption::kIpMulticastIf.name()) return ChannelOption::kIpMulticastIf.wrap(getNetworkInterface());
  if (const auto index = indexOfFeature(name)) return ChannelOptionKey<bool>(name).wrap(features_[*index]);
  if (Message value = SocketOption::get(kUdpOptions, socket(), name)) return value;
  if (Message value = SocketOption::getForIp(kUdp4Options, kUdp6Options, socket(), name)) return value;
  return SocketConfig::getOptionValue(name);
}

bool DatagramChannelConfig::setFeature(size_t index, bool on) {
  const auto feature = static_cast<UdpFeature>(index);
  // The kernel would hand over the datagrams that it has joined already as one, and no longer say where each ends.
  if (feature == UdpFeature::kReceiveOffload && !on && features_[index] && owner_.isActive()) {
    throw IllegalStateException("UDP_GRO cannot be turned off once the channel is active");
  }
  if (!internal::os::setUdpFeature(socket(), feature, on)) return false;
  features_[index] = on;
  return true;
}

bool DatagramChannelConfig::isIpPktinfo() const {
  return features_[static_cast<size_t>(UdpFeature::kLocalAddresses)].load(std::memory_order_relaxed);
}

bool DatagramChannelConfig::isLoopbackModeDisabled() const {
  if (socket().takesIpv4Options())
    return socket().getOption<int>(IPPROTO_IP, IP_MULTICAST_LOOP, "IP_MULTICAST_LOOP") == 0;
  return socket().getOption<int>(IPPROTO_IPV6, IPV6_MULTICAST_LOOP, "IPV6_MULTICAST_LOOP") == 0;
}

DatagramChannelConfig& DatagramChannelConfig::setLoopbackModeDisabled(bool disabled) {
  const int loop = disabled ? 0 : 1;
  if (socket().takesIpv4Options()) socket().setOption(IPPROTO_IP, IP_MULTICAST_LOOP, "IP_MULTICAST_LOOP", loop);
  if (socket().family() == AF_INET6) socket().setOption(IPPROTO_IPV6, IPV6_MULTICAST_LOOP, "IPV6_MULTICAST_LOOP", loop);
  return *this;
}

std::string DatagramChannelConfig::getNetworkInterface() const {
  char name[IF_NAMESIZE];
  return ::if_indextoname(interfaceIndex_, name) != nullptr ? name : "";
}

DatagramChannelConfig& DatagramChannelConfig::setNetworkInterface(std::string_view name) {
  ip_mreqn request{};
  request.imr_ifindex = static_cast<int>(indexOfInterface(name));
  if (socket().takesIpv4Options()) socket().setOption(IPPROTO_IP, IP_MULTICAST_IF, "IP_MULTICAST_IF", request);
  if (socket().family() == AF_INET6) {
    socket().setOption(IPPROTO_IPV6, IPV6_MULTICAST_IF, "IPV6_MULTICAST_IF", request.imr_ifindex);
  }
  interfaceIndex_ = request.imr_ifindex;
  return *this;
}

void DatagramChannelConfig::setMembership(bool join, const InetAddress& group, std::string_view interfaceName,
                                          const std::optional<InetAddress>& source) {
  if (!group.isMulticastAddress()) throw IllegalArgumentException(fmt::format("{} is not a multicast address", group));
  const uint32_t index = interfaceName.empty() ? interfaceIndex_.load() : indexOfInterface(interfaceName);
  const int level = group.isIpv4() ? IPPROTO_IP : IPPROTO_IPV6;
  const std::string what = fmt::format("{} {}", join ? "joining" : "leaving", group);
  if (source) {
    const group_source_req request{index, storageOf(group), storageOf(*source)};
    socket().setOption(level, join ? MCAST_JOIN_SOURCE_GROUP : MCAST_LEAVE_SOURCE_GROUP, what, request);
  } else {
    socket().setOption(level, join ? MCAST_JOIN_GROUP : MCAST_LEAVE_GROUP, what, group_req{index, storageOf(group)});
  }
}

}  // namespace netty
