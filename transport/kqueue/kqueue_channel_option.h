// KQueueChannelOption, the options that kqueue's channels take besides those of every transport.
#pragma once

#include <cstdint>

#include "netty_cpp/transport/unix/unix_channel_option.h"

namespace netty {

struct KQueueChannelOption : UnixChannelOption {
  // Both are for connections. Linux refuses to set the first, and takes the second as TCP_CORK.
  static constexpr Key<int32_t> kSoSndlowat{"SO_SNDLOWAT"};
  static constexpr Key<bool> kTcpNopush{"TCP_NOPUSH"};
};

}  // namespace netty
