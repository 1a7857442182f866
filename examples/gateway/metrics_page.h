// The gateway's metrics have a port of their own, since every path on the main port is an upstream's.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "netty_cpp/netty.h"

namespace example {

// Answers GET /metrics on that port of 127.0.0.1, until the group shuts down. Gives the address.
netty::SocketAddress serveMetrics(netty::NioEventLoopGroup& group, int32_t port, std::function<std::string()> render);

}  // namespace example
