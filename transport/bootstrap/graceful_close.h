// Closing a connection whose peer may still be sending. After a plain close() such input draws a reset, which destroys
// the replies that the peer has not received.
//
//   ctx.writeAndFlush(std::move(refusal)).addListener(kCloseGracefully);
#pragma once

#include <chrono>

#include "netty_cpp/transport/channel.h"

namespace netty {

// Like close(), but it ends only the output at first, and discards input until the peer closes, has been quiet for 2
// seconds, or `timeout` has passed. Writes that are still queued fail. Gives closeFuture(). Any thread may call it.
// For a channel that is not a stream socket it is close().
ChannelFuture closeGracefully(Channel& channel, Duration timeout = std::chrono::seconds(5));

// A listener, as ChannelFutureListener::kClose is.
inline constexpr auto kCloseGracefully = [](const ChannelFuture& future) { closeGracefully(future.channel()); };

}  // namespace netty
