// What WebSocketServerProtocolHandler and WebSocketClientProtocolHandler share: pings, pongs and the closing handshake.
//
// With autoRead off, it asks for another read if it swallowed all that a read brought. It does not if it also passed
// something on, or a peer could undo backpressure by mixing pings into its messages.
#pragma once

#include <cstdint>
#include <optional>

#include "netty_cpp/concurrent/scheduled_future.h"
#include "netty_cpp/handler/codec/message_to_message_decoder.h"
#include "netty_cpp/handler/codec/websocket/web_socket_exceptions.h"
#include "netty_cpp/handler/codec/websocket/web_socket_frames.h"

namespace netty::internal {

class WebSocketProtocolHandler : public MessageToMessageDecoder<WebSocketFrame> {
 public:
  // While this many pongs are unsent, only the latest ping is kept to be answered, as RFC 6455 allows.
  static constexpr int32_t kMaxUnsentPongs = 256;

  bool isSharable() const final { return false; }
  void handlerRemoved(ChannelHandlerContext& ctx) override { endHandshakeTimeout(); }
  // Once later handlers have seen a ChannelDrainEvent, it begins the closing handshake with 1001. If there is no
  // WebSocket yet, it does so after the events of the opening handshake.
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override;
  // After a close frame, writes fail with ClosedChannelException.
  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override;
  // Sends a close frame first, unless one has been written.
  void close(ChannelHandlerContext& ctx, const ChannelPromise& promise) override;
  // Passes it on, and closes.
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override;

 protected:
  template <class Config>
  explicit WebSocketProtocolHandler(const Config& config)
      : handshakeTimeout_(config.handshakeTimeout),
        forceCloseTimeout_(config.forceCloseTimeout),
        closeStatus_(config.sendCloseFrame),
        handleCloseFrames_(config.handleCloseFrames),
        dropPongFrames_(config.dropPongFrames) {
    checkSettings();
  }

  void decode(ChannelHandlerContext& ctx, WebSocketFrame& frame, MessageList& out) override;

  static void addValidator(ChannelHandlerContext& ctx, bool closeOnProtocolViolation);
  // Unless it is ended in time, fires the event and closes.
  void beginHandshakeTimeout(ChannelHandlerContext& ctx, Message event);
  void endHandshakeTimeout();
  // For a part of the handshake. It has used up a read() of the application's, which got no message for it.
  static void readAgain(ChannelHandlerContext& ctx) {
    if (!ctx.channel().config().isAutoRead()) ctx.read();
  }
  // For the end of a handshake, which may come after the ChannelDrainEvent.
  void closeIfDraining(ChannelHandlerContext& ctx);

 private:
  void checkSettings() const;
  void answerPing(ChannelHandlerContext& ctx, ByteBuf content);
  void writeClose(ChannelHandlerContext& ctx, Message frame, const ChannelPromise& promise);
  void closeOnceSent(ChannelHandlerContext& ctx, std::optional<Duration> patience, const ChannelPromise& promise);

  const Duration handshakeTimeout_;
  const std::optional<Duration> forceCloseTimeout_;
  const std::optional<WebSocketCloseStatus> closeStatus_;
  const bool handleCloseFrames_;
  const bool dropPongFrames_;
  bool draining_ = false;
  bool closeWritten_ = false;
  int32_t unsentPongs_ = 0;
  ByteBuf latestPing_;  // Released unless one is waiting.
  ScheduledFuture handshakeTimer_;
  ChannelPromise unsentClose_;  // Null unless a close frame is on its way.
};

}  // namespace netty::internal
