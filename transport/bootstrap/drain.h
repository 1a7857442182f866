// Draining: ending a server without cutting its requests.
//
//   drainGracefully(*server, workers, 30s).sync();
//   workers.shutdownGracefully();
#pragma once

#include <cstdint>

#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/channel_shutdown_events.h"

namespace netty {

// Accepts what waits in the backlog of `server`, closes it, and calls Channel::drain() on each connection that it
// accepted onto `childGroup`. Those still open after `timeout` are closed without asking their handlers. The future
// succeeds when none is left, and says how many were cut in that way. Any thread may call it.
//
// A datagram channel with a QUIC codec refuses new connections instead, and closes after the last.
Future<int32_t> drainGracefully(Channel& server, EventLoopGroup& childGroup, Duration timeout);

}  // namespace netty
