// For handlers of this library that only watch the writes which pass them. Internal.
#pragma once

#include "netty_cpp/transport/channel_handler_context.h"

namespace netty::internal {

// ctx.write() for the very message and promise that the handler's write() was given, from inside that call. They were
// checked where the write began, so this spares the checks and a copy of the promise.
void passWriteOn(ChannelHandlerContext& ctx, Message&& msg, const ChannelPromise& promise);

}  // namespace netty::internal
