// The options that only Linux has, as in socket(7), ip(7) and tcp(7). Epoll and io_uring channels take them.
#pragma once

#include <cstdint>

#include "netty_cpp/transport/channel_option.h"

namespace netty {

// What a domain socket reads: bytes, or the descriptors that the peer writes.
enum class DomainSocketReadMode : uint8_t { kBytes, kFileDescriptors };

struct EpollChannelOption : ChannelOption {
  // Servers, connections and datagram sockets. With the first, several servers can bind one port, and Linux shares it
  // out.
  static constexpr Key<bool> kSoReuseport{"SO_REUSEPORT"};
  static constexpr Key<bool> kIpFreebind{"IP_FREEBIND"};

  // Servers.
  static constexpr Key<int32_t> kTcpFastopen{"TCP_FASTOPEN"};         // The length of its queue.
  static constexpr Key<int32_t> kTcpDeferAccept{"TCP_DEFER_ACCEPT"};  // Seconds.

  // Connections.
  static constexpr Key<bool> kTcpCork{"TCP_CORK"};
  static constexpr Key<bool> kTcpQuickack{"TCP_QUICKACK"};
  static constexpr Key<int32_t> kTcpKeepidle{"TCP_KEEPIDLE"};    // Seconds.
  static constexpr Key<int32_t> kTcpKeepintvl{"TCP_KEEPINTVL"};  // Seconds.
  static constexpr Key<int32_t> kTcpKeepcnt{"TCP_KEEPCNT"};
  static constexpr Key<int32_t> kTcpUserTimeout{"TCP_USER_TIMEOUT"};  // Milliseconds.
  static constexpr Key<int32_t> kTcpNotsentLowat{"TCP_NOTSENT_LOWAT"};

  // Domain sockets.
  static constexpr Key<DomainSocketReadMode> kDomainSocketReadMode{"DOMAIN_SOCKET_READ_MODE"};
};

using UnixChannelOption = EpollChannelOption;

}  // namespace netty
