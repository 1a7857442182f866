// For handlers that turn several operations into one.
#pragma once

#include <vector>

#include "netty_cpp/transport/channel_handler_context.h"

namespace netty::internal {

// A promise whose outcome becomes that of each of these, in order.
ChannelPromise promiseForAll(ChannelHandlerContext& ctx, std::vector<ChannelPromise> promises);

}  // namespace netty::internal
