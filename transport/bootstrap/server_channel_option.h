// ServerChannelOption, the options that ServerBootstrap::option() takes for every transport.
//
//   b.option(ServerChannelOption::kMaxConnections, 10'000);
#pragma once

#include <cstdint>

#include "netty_cpp/transport/channel_option.h"

namespace netty {

struct ServerChannelOption : ChannelOption {
  // While this many of a server channel's children are open, it accepts no more, and new connections wait in its
  // backlog. Only drainGracefully() passes the limit, since closing would reset the connections that wait. 0, the
  // default, means no limit. The bootstrap enforces it, so a channel's config neither shows nor changes it.
  static constexpr Key<int32_t> kMaxConnections{"MAX_CONNECTIONS"};
};

}  // namespace netty
