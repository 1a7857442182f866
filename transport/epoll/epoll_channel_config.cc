#include "netty_cpp/transport/epoll/epoll_channel_config.h"

#include <netinet/in.h>
#include <netinet/tcp.h>

#include "netty_cpp/transport/unix/internal/socket_option.h"

namespace netty {
namespace {

using internal::SocketOption;
using Option = EpollChannelOption;

constexpr SocketOption kReusePort{Option::kSoReuseport, SOL_SOCKET, SO_REUSEPORT};
constexpr SocketOption kFreeBind{Option::kIpFreebind, IPPROTO_IP, IP_FREEBIND};

constexpr SocketOption kConnectionOptions[] = {
    kReusePort,
    kFreeBind,
    {Option::kTcpCork, IPPROTO_TCP, TCP_CORK},
    {Option::kTcpQuickack, IPPROTO_TCP, TCP_QUICKACK},
    {Option::kTcpKeepidle, IPPROTO_TCP, TCP_KEEPIDLE, 1},
    {Option::kTcpKeepintvl, IPPROTO_TCP, TCP_KEEPINTVL, 1},
    {Option::kTcpKeepcnt, IPPROTO_TCP, TCP_KEEPCNT, 1},
    {Option::kTcpUserTimeout, IPPROTO_TCP, TCP_USER_TIMEOUT},
    {Option::kTcpNotsentLowat, IPPROTO_TCP, TCP_NOTSENT_LOWAT},
};

constexpr SocketOption kServerOptions[] = {
    kReusePort,
    kFreeBind,
    {Option::kTcpFastopen, IPPROTO_TCP, TCP_FASTOPEN},
    {Option::kTcpDeferAccept, IPPROTO_TCP, TCP_DEFER_ACCEPT},
};

constexpr SocketOption kDatagramOptions[] = {kReusePort, kFreeBind};

}  // namespace

bool EpollSocketChannelConfig::setOptionValue(std::string_view name, const Message& value) {
  return SocketOption::set(kConnectionOptions, socket(), name, value) ||
         SocketChannelConfig::setOptionValue(name, value);
}

Message EpollSocketChannelConfig::getOptionValue(std::string_view name) const {
  if (Message value = SocketOption::get(kConnectionOptions, socket(), name)) return value;
  return SocketChannelConfig::getOptionValue(name);
}

bool EpollServerSocketChannelConfig::setOptionValue(std::string_view name, const Message& value) {
  return SocketOption::set(kServerOptions, socket(), name, value) ||
         ServerSocketChannelConfig::setOptionValue(name, value);
}

Message EpollServerSocketChannelConfig::getOptionValue(std::string_view name) const {
  if (Message value = SocketOption::get(kServerOptions, socket(), name)) return value;
  return ServerSocketChannelConfig::getOptionValue(name);
}

bool EpollDatagramChannelConfig::setOptionValue(std::string_view name, const Message& value) {
  return SocketOption::set(kDatagramOptions, socket(), name, value) ||
         DatagramChannelConfig::setOptionValue(name, value);
}

Message EpollDatagramChannelConfig::getOptionValue(std::string_view name) const {
  if (Message value = SocketOption::get(kDatagramOptions, socket(), name)) return value;
  return DatagramChannelConfig::getOptionValue(name);
}

}  // namespace netty
