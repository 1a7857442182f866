// Connects to the first of several addresses that takes the connection. Internal.
#pragma once

#include <vector>

#include "netty_cpp/transport/channel_future.h"
#include "netty_cpp/util/socket_address.h"

namespace netty::internal {

// Each attempt is a connect() of its own, which passes the handlers and has its own timeout. If all fail, the promise
// gets the failure of the first, whose address was the best. On the channel's loop.
void connectToFirstOf(std::vector<SocketAddress> addresses, const SocketAddress& localAddress,
                      const ChannelPromise& promise);

}  // namespace netty::internal
