// NioChannelOption makes a key for any option of setsockopt() whose value is an int. The socket channels of every
// transport take such keys.
//
//   bootstrap.option(NioChannelOption::of<IPPROTO_TCP, TCP_KEEPINTVL>(), 10);
//
// The value goes to the system unchecked. If the system refuses it, setOption() throws ChannelException.
#pragma once

#include <cstdint>
#include <string>

#include "netty_cpp/transport/channel_option.h"
#include "netty_cpp/transport/socket/internal/socket_option.h"

namespace netty {

struct NioChannelOption : ChannelOption {
  template <int kLevel, int kOption>
  static Key<int32_t> of() {
    // A key only views its name, so the name is never destroyed.
    static const auto* const name = new std::string(internal::SocketOption::nameFor(kLevel, kOption));
    return Key<int32_t>(*name);
  }
};

}  // namespace netty
