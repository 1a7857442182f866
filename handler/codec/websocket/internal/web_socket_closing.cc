#include "netty_cpp/handler/codec/websocket/internal/web_socket_closing.h"

#include "netty_cpp/handler/codec/internal/await_at_most.h"
#include "netty_cpp/handler/codec/websocket/close_web_socket_frame.h"
#include "netty_cpp/transport/bootstrap/graceful_close.h"
#include "netty_cpp/transport/channel.h"

namespace netty::internal {

void closeAfterFrame(ChannelHandlerContext& ctx, const ChannelFuture& sent, std::optional<Duration> patience,
                     const ChannelPromise& promise) {
  awaitAtMost(ctx, sent, patience, [&ctx, sent, promise] {
    if (promise.isDone()) return;
    sent.isSuccess() ? closeGracefullyFrom(ctx, promise) : void(ctx.close(promise));
  });
}

void closeForViolation(ChannelHandlerContext& ctx, const WebSocketCloseStatus& status, std::string_view reason) {
  if (!ctx.channel().isActive()) return;
  closeAfterFrame(ctx, ctx.writeAndFlush(make<CloseWebSocketFrame>(status, reason)), kDefaultCloseFrameTimeout,
                  ctx.newPromise());
}

}  // namespace netty::internal
