// Pages that tell what a running server is doing: GET /channels and GET /buffers.
#pragma once

#include <cstdint>

#include "netty_cpp/netty.h"

namespace example {

// Listens on `port` of 127.0.0.1, whatever address the server itself has, since the pages name its peers. It uses a
// group of its own, which still answers when a loop of `workers` is blocked. `workers` must outlive `own`.
netty::SocketAddress serveDebugPages(netty::EventLoopGroup& own, netty::EventLoopGroup& workers, int32_t port);

}  // namespace example
