// Asks several HTTP servers for the same page at once, over pooled connections, and joins their answers.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "netty_cpp/netty.h"
#include "netty_cpp/transport/coroutine/task.h"
#include "netty_cpp/transport/pool/fixed_channel_pool.h"

namespace example {

struct Upstream {
  // Its connections are on `loop`, so it serves only tasks that run there.
  Upstream(const netty::Bootstrap& client, netty::EventLoop& loop, const netty::InetSocketAddress& address,
           int32_t maxConnections);

  std::string host;
  netty::Ref<netty::FixedChannelPool> pool;
};

// Gives the bodies in the order of the upstreams. The first failure ends the other exchanges, and is thrown.
netty::Task<std::string> fanOut(std::vector<Upstream> upstreams, std::string uri);

}  // namespace example
