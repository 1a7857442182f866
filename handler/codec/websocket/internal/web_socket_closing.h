// How the WebSocket handlers end a connection after a close frame. Internal.
#pragma once

#include <chrono>
#include <optional>
#include <string_view>

#include "netty_cpp/handler/codec/websocket/web_socket_close_status.h"
#include "netty_cpp/transport/channel_handler_context.h"

namespace netty::internal {

// How long a close frame may wait for a peer that does not read, where no setting says otherwise.
inline constexpr std::chrono::seconds kDefaultCloseFrameTimeout{10};

// Closes gracefully from `ctx` once the close frame has been `sent`, and abruptly if that fails or takes longer than
// `patience`.
void closeAfterFrame(ChannelHandlerContext& ctx, const ChannelFuture& sent, std::optional<Duration> patience,
                     const ChannelPromise& promise);

// For a handler that has found the peer breaking the protocol.
void closeForViolation(ChannelHandlerContext& ctx, const WebSocketCloseStatus& status, std::string_view reason);

}  // namespace netty::internal
