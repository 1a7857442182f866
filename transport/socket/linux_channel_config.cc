#include "netty_cpp/transport/socket/linux_channel_config.h"

#ifdef __linux__

#include <netinet/in.h>
#include <netinet/tcp.h>

namespace netty {
namespace {

using internal::SocketOption;
using Option = LinuxChannelOption;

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

std::span<const SocketOption> LinuxSocketChannelConfig::systemOptions() const { return kConnectionOptions; }
std::span<const SocketOption> LinuxServerSocketChannelConfig::systemOptions() const { return kServerOptions; }
std::span<const SocketOption> LinuxDatagramChannelConfig::systemOptions() const { return kDatagramOptions; }

}  // namespace netty

#endif
