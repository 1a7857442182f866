#include "netty_cpp/handler/codec/websocket/internal/web_socket_closing.h"

#include "netty_cpp/handler/codec/websocket/close_web_socket_frame.h"
#include "netty_cpp/transport/bootstrap/graceful_close.h"
#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/internal/channel_timer.h"

namespace netty::internal {

void closeAfterFrame(ChannelHandlerContext& ctx, const ChannelFuture& sent, std::optional<Duration> patience,
                     const ChannelPromise& promise) {
  const Ref<ChannelHandlerContext> context = ctx;
  ScheduledFuture timer;
  if (patience && !sent.isDone()) {
    timer = scheduleFor(ctx, [&ctx, promise] { ctx.close(promise); }, *patience);
  }
  sent.addListener([context, promise, timer](const ChannelFuture& done) {
    if (timer) timer.cancel();
    if (promise.isDone()) return;  // The timer has closed the channel.
    done.isSuccess() ? closeGracefullyFrom(*context, promise) : void(context->close(promise));
  });
}

void closeForViolation(ChannelHandlerContext& ctx, const WebSocketCloseStatus& status, std::string_view reason) {
  if (!ctx.channel().isActive()) return;
  closeAfterFrame(ctx, ctx.writeAndFlush(make<CloseWebSocketFrame>(status, reason)), kDefaultCloseFrameTimeout,
                  ctx.newPromise());
}

}  // namespace netty::internal
