// LinuxChannelOption, the options that only Linux has, as in ip(7) and tcp(7). Epoll and io_uring channels take them,
// and know this class as EpollChannelOption and IoUringChannelOption.
#pragma once

#include <cstdint>

#include "netty_cpp/transport/socket/datagram_channel_option.h"
#include "netty_cpp/transport/unix/unix_channel_option.h"

namespace netty {

struct LinuxChannelOption : UnixChannelOption {
  // Servers, connections and datagram sockets.
  static constexpr Key<bool> kIpFreebind{"IP_FREEBIND"};

  // Datagram sockets.
  static constexpr Key<bool> kUdpGro = DatagramChannelOption::kUdpGro;

  // Servers.
  static constexpr Key<int32_t> kTcpFastopen{"TCP_FASTOPEN"};  // The length of its queue.
  static constexpr SecondsKey kTcpDeferAccept{"TCP_DEFER_ACCEPT"};

  // Connections.
  static constexpr Key<bool> kTcpCork{"TCP_CORK"};
  static constexpr Key<bool> kTcpQuickack{"TCP_QUICKACK"};
  static constexpr SecondsKey kTcpKeepidle{"TCP_KEEPIDLE"};
  static constexpr SecondsKey kTcpKeepintvl{"TCP_KEEPINTVL"};
  static constexpr Key<int32_t> kTcpKeepcnt{"TCP_KEEPCNT"};
  static constexpr MillisKey kTcpUserTimeout{"TCP_USER_TIMEOUT"};
  static constexpr Key<int32_t> kTcpNotsentLowat{"TCP_NOTSENT_LOWAT"};
};

}  // namespace netty
