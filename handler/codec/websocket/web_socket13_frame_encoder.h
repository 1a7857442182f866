// WebSocket13FrameEncoder turns frames into bytes. A client masks them, and a server does not.
//
// It fails the write of a control frame that is fragmented or over 125 bytes with EncoderException, and that of any
// frame after a close frame with ClosedChannelException.
#pragma once

#include "netty_cpp/handler/codec/message_to_message_encoder.h"
#include "netty_cpp/handler/codec/websocket/web_socket_frames.h"

namespace netty {

class WebSocket13FrameEncoder : public MessageToMessageEncoder<WebSocketFrame> {
 public:
  explicit WebSocket13FrameEncoder(bool maskPayload) : maskPayload_(maskPayload) {}

  bool isSharable() const final { return false; }
  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override;

 protected:
  void encode(ChannelHandlerContext& ctx, WebSocketFrame& frame, MessageList& out) override;

 private:
  void writeEncoded(ChannelHandlerContext& ctx, Message&& msg, const ChannelPromise& promise);

  const bool maskPayload_;
  bool closeSent_ = false;
};

// There is one encoder, since version 8 has the same frames.
using WebSocketFrameEncoder = WebSocket13FrameEncoder;
using WebSocket08FrameEncoder = WebSocket13FrameEncoder;

}  // namespace netty
