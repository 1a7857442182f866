#include "netty_cpp/transport/socket/socket_channel_config.h"

#include <netinet/in.h>
#include <netinet/tcp.h>

#include "netty_cpp/transport/socket/internal/socket_option.h"
#include "netty_cpp/transport/unix/internal/socket.h"

namespace netty {
namespace {

using internal::SocketOption;

constexpr SocketOption kTcpOptions[] = {
    {ChannelOption::kTcpNodelay, IPPROTO_TCP, TCP_NODELAY},
    {ChannelOption::kSoKeepalive, SOL_SOCKET, SO_KEEPALIVE},
};
constexpr SocketOption kIpv4Options[] = {{ChannelOption::kIpTos, IPPROTO_IP, IP_TOS}};
constexpr SocketOption kIpv6Options[] = {{ChannelOption::kIpTos, IPPROTO_IPV6, IPV6_TCLASS}};

}  // namespace

bool SocketChannelConfig::setOptionValue(std::string_view name, const Message& value) {
  return SocketOption::setForIp(kIpv4Options, kIpv6Options, socket(), name, value) ||
         SocketOption::set(kTcpOptions, socket(), name, value) || DuplexChannelConfig::setOptionValue(name, value);
}

Message SocketChannelConfig::getOptionValue(std::string_view name) const {
  if (Message value = SocketOption::get(kTcpOptions, socket(), name)) return value;
  if (Message value = SocketOption::getForIp(kIpv4Options, kIpv6Options, socket(), name)) return value;
  return DuplexChannelConfig::getOptionValue(name);
}

}  // namespace netty
