// WebSocketFrameAggregator joins the fragments of a message into one text or binary frame. Control frames pass at once.
// If the channel closes in the middle of a message, it fires PrematureChannelClosureException.
//
//   pipeline.addLast(make<WebSocketServerProtocolHandler>("/ws"), make<WebSocketFrameAggregator>(1 << 20), handler);
#pragma once

#include <cstdint>

#include "netty_cpp/handler/codec/internal/cumulation.h"
#include "netty_cpp/handler/codec/message_to_message_decoder.h"
#include "netty_cpp/handler/codec/websocket/web_socket_frames.h"

namespace netty {

class WebSocketFrameAggregator : public MessageToMessageDecoder<WebSocketFrame> {
 public:
  explicit WebSocketFrameAggregator(int32_t maxContentLength);

  int32_t maxContentLength() const { return maxContentLength_; }
  bool isSharable() const final { return false; }
  void channelRead(ChannelHandlerContext& ctx, Message msg) override;
  void channelInactive(ChannelHandlerContext& ctx) override;

 protected:
  void decode(ChannelHandlerContext& ctx, WebSocketFrame& frame, MessageList& out) override;
  // Fires TooLongFrameException. `oversized` is the frame that passed the limit; the rest of its message is dropped.
  virtual void handleOversizedMessage(ChannelHandlerContext& ctx, WebSocketFrame& oversized);

 private:
  void readAndDecode(ChannelHandlerContext& ctx, Message&& msg);

  const int32_t maxContentLength_;
  // Of the first fragment. The opcode is kContinuation while there is no message to add to.
  WebSocketOpcode opcode_ = WebSocketOpcode::kContinuation;
  int32_t rsv_ = 0;
  internal::Cumulation content_;
};

}  // namespace netty
