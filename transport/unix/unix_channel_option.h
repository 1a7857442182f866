// UnixChannelOption, the options that the epoll, io_uring and kqueue transports have in common.
#pragma once

#include <cstdint>

#include "netty_cpp/transport/channel_option.h"

namespace netty {

// What a domain socket reads: bytes, or the descriptors that the peer writes.
enum class DomainSocketReadMode : uint8_t { kBytes, kFileDescriptors };

struct UnixChannelOption : ChannelOption {
  // Lets several servers, connections or datagram sockets bind one port. Linux shares the port's traffic out among
  // them.
  static constexpr Key<bool> kSoReuseport{"SO_REUSEPORT"};
  // The domain sockets of every transport take this one.
  static constexpr Key<DomainSocketReadMode> kDomainSocketReadMode{"DOMAIN_SOCKET_READ_MODE"};
};

}  // namespace netty
