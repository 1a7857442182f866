// How the handlers that check frames end a connection. Internal.
#pragma once

#include <string_view>

#include "netty_cpp/handler/codec/websocket/close_web_socket_frame.h"
#include "netty_cpp/transport/channel.h"

namespace netty::internal {

inline void closeForViolation(ChannelHandlerContext& ctx, const WebSocketCloseStatus& status, std::string_view reason) {
  if (!ctx.channel().isActive()) return;
  ctx.writeAndFlush(make<CloseWebSocketFrame>(status, reason)).addListener(ctx.pin([&ctx](const ChannelFuture&) {
    ctx.close();
  }));
}

}  // namespace netty::internal
