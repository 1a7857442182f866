#include "netty_cpp/handler/codec/websocket/internal/web_socket_protocol_handler.h"

#include <cassert>
#include <utility>

#include "netty_cpp/concurrent/promise_notifier.h"
#include "netty_cpp/handler/codec/websocket/internal/web_socket_closing.h"
#include "netty_cpp/handler/codec/websocket/utf8_frame_validator.h"
#include "netty_cpp/handler/codec/websocket/web_socket13_frame_encoder.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/channel_shutdown_events.h"
#include "netty_cpp/transport/internal/channel_timer.h"

namespace netty::internal {

void WebSocketProtocolHandler::checkSettings() const {
  if (handshakeTimeout_ <= Duration()) throw IllegalArgumentException("handshakeTimeout must be positive");
  if (forceCloseTimeout_ && *forceCloseTimeout_ < Duration()) {
    throw IllegalArgumentException("forceCloseTimeout must not be negative; std::nullopt means none");
  }
  if (closeStatus_) make<CloseWebSocketFrame>(*closeStatus_);  // Throws now what close() would throw later.
}

void WebSocketProtocolHandler::addValidator(ChannelHandlerContext& ctx, bool closeOnProtocolViolation) {
  if (ctx.pipeline().get<Utf8FrameValidator>()) return;
  ctx.pipeline().addBefore(ctx, "", make<Utf8FrameValidator>(closeOnProtocolViolation));
}

void WebSocketProtocolHandler::beginHandshakeTimeout(ChannelHandlerContext& ctx, Message event) {
  if (ctx.isRemoved()) return;  // No later callback would cancel the timer.
  auto expire = [&ctx, event = std::move(event)]() mutable {
    assert(ctx.executor().inEventLoop());
    ctx.fireUserEventTriggered(std::move(event)).close();
  };
  handshakeTimer_ = scheduleFor(ctx, std::move(expire), handshakeTimeout_);
}

void WebSocketProtocolHandler::endHandshakeTimeout() {
  if (handshakeTimer_) std::exchange(handshakeTimer_, {}).cancel();
}

void WebSocketProtocolHandler::decode(ChannelHandlerContext& ctx, WebSocketFrame& frame, MessageList& out) {
  if (frame.opcode() == WebSocketOpcode::kPing) {
    answerPing(ctx, frame.content().slice());
  } else if (frame.opcode() == WebSocketOpcode::kClose && handleCloseFrames_) {
    if (!closeWritten_) writeClose(ctx, make<CloseWebSocketFrame>(true, 0, frame.content().slice()), ctx.newPromise());
    // A peer that closes still wants the answers that are queued, so a timeout of zero does not cut them off at once.
    closeOnceSent(
        ctx, forceCloseTimeout_ == Duration() ? std::optional<Duration>(kDefaultCloseFrameTimeout) : forceCloseTimeout_,
        ctx.newPromise());
  } else if (frame.opcode() != WebSocketOpcode::kPong || !dropPongFrames_) {
    out.add(frame);
  }
}

void WebSocketProtocolHandler::answerPing(ChannelHandlerContext& ctx, ByteBuf content) {
  if (closeWritten_) return;
  if (unsentPongs_ == kMaxUnsentPongs) {
    latestPing_ = std::move(content);
    return;
  }
  ++unsentPongs_;
  ctx.writeAndFlush(make<PongWebSocketFrame>(std::move(content)))
      .addListener(ctx.pin([this, &ctx](const ChannelFuture& sent) {
        --unsentPongs_;
        if (sent.isSuccess() && latestPing_.isValid()) answerPing(ctx, std::move(latestPing_));
      }));
}

void WebSocketProtocolHandler::userEventTriggered(ChannelHandlerContext& ctx, Message event) {
  const bool drains = event.is<ChannelDrainEvent>();
  ctx.fireUserEventTriggered(std::move(event));
  draining_ |= drains;
  if (drains) closeIfDraining(ctx);
}

void WebSocketProtocolHandler::closeIfDraining(ChannelHandlerContext& ctx) {
  if (!draining_ || closeWritten_ || !ctx.pipeline().get<WebSocket13FrameEncoder>()) return;
  writeClose(ctx, make<CloseWebSocketFrame>(WebSocketCloseStatus::kEndpointUnavailable), ctx.newPromise());
  ctx.flush();
}

void WebSocketProtocolHandler::write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) {
  if (closeWritten_) {
    internal::refuseLateWrite(promise, ClosedChannelException("a close frame has been sent"));
  } else if (msg.is<CloseWebSocketFrame>()) {
    writeClose(ctx, std::move(msg), promise.unvoid());
  } else {
    ctx.write(std::move(msg), promise);
  }
}

// The write has a promise of its own, because the writer may cancel or fail the one that it gave.
void WebSocketProtocolHandler::writeClose(ChannelHandlerContext& ctx, Message frame, const ChannelPromise& promise) {
  closeWritten_ = true;
  const ChannelPromise sent = unsentClose_ = ctx.newPromise();
  // A promise owns its channel, so the handler keeps this one no longer than the channel's queue does.
  sent.addListener(ctx.pin([this](const ChannelFuture&) { unsentClose_ = {}; }));
  sent.addListener(make<PromiseNotifier<>>(false, promise));
  ctx.write(std::move(frame), sent);
}

void WebSocketProtocolHandler::close(ChannelHandlerContext& ctx, const ChannelPromise& promise) {
  if (!closeStatus_ || !ctx.channel().isActive() || !ctx.pipeline().get<WebSocket13FrameEncoder>()) {
    ctx.close(promise);
    return;
  }
  if (!closeWritten_) writeClose(ctx, make<CloseWebSocketFrame>(*closeStatus_), ctx.newPromise());
  closeOnceSent(ctx, forceCloseTimeout_, promise);
}

void WebSocketProtocolHandler::closeOnceSent(ChannelHandlerContext& ctx, std::optional<Duration> patience,
                                             const ChannelPromise& promise) {
  const ChannelFuture sent = unsentClose_ ? ChannelFuture(unsentClose_) : ctx.newSucceededFuture();
  ctx.flush();
  closeAfterFrame(ctx, sent, patience, promise);
}

void WebSocketProtocolHandler::exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) {
  ctx.fireExceptionCaught(cause).close();
}

}  // namespace netty::internal
