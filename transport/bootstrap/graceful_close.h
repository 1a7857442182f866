// Closing a connection whose peer may still be sending. After a plain close() such input draws a reset, which destroys
// the replies that the peer has not received.
//
//   ctx.writeAndFlush(std::move(refusal)).addListener(kCloseGracefully);
#pragma once

#include <chrono>

#include "netty_cpp/transport/channel.h"

namespace netty {
namespace internal {

inline constexpr std::chrono::seconds kDefaultLingerTimeout{5};

}  // namespace internal

// Like close(), but it ends only the output at first, and discards input until the peer closes, has been quiet for 2
// seconds, or `timeout` has passed. Writes that are still queued fail. Gives closeFuture(). Any thread may call it.
// For a channel that is not a stream socket it is close().
ChannelFuture closeGracefully(Channel& channel, Duration timeout = internal::kDefaultLingerTimeout);

// A listener, as ChannelFutureListener::kClose is.
inline constexpr auto kCloseGracefully = [](const ChannelFuture& future) { closeGracefully(future.channel()); };

namespace internal {

// ctx.write(), and closeGracefully() once the write is done. Where the channel has TCP_CORK, the end of the message and
// the end of the output share a packet. For the handler's executor.
void writeAndCloseGracefully(ChannelHandlerContext& ctx, Message&& msg, const ChannelPromise& promise);

// closeGracefully() for a handler that is passing a close on, as ctx.close(promise) does. Any thread may call it.
void closeGracefullyFrom(ChannelHandlerContext& ctx, const ChannelPromise& promise);

}  // namespace internal

}  // namespace netty
