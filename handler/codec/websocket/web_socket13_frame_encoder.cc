#include "netty_cpp/handler/codec/websocket/web_socket13_frame_encoder.h"

#include <utility>

#include "netty_cpp/handler/codec/websocket/internal/web_socket_keys.h"
#include "netty_cpp/transport/channel_exceptions.h"

namespace netty {

void WebSocket13FrameEncoder::write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) {
  if (closeSent_ && msg.is<WebSocketFrame>()) {
    internal::refuseLateWrite(promise, ClosedChannelException("a close frame has been sent"));
  } else {
    MessageToMessageEncoder::write(ctx, std::move(msg), promise);
  }
}

void WebSocket13FrameEncoder::encode(ChannelHandlerContext& ctx, WebSocketFrame& frame, MessageList& out) {
  // Copying this much costs less than a second write and its promise do.
  constexpr int32_t kMaxCopiedPayload = 8192;
  const ByteBuf& payload = frame.content();
  const int32_t length = payload.readableBytes();
  if (frame.isControl() && (!frame.isFinalFragment() || length > WebSocketFrame::kMaxControlPayloadLength)) {
    throw EncoderException("a control frame must be final, and at most 125 bytes");
  }

  const bool copied = maskPayload_ || length <= kMaxCopiedPayload;
  const int32_t extraLengthBytes = length < 126 ? 0 : length < 65'536 ? 2 : 8;
  ByteBuf bytes = ctx.alloc().buffer(2 + extraLengthBytes + (maskPayload_ ? 4 : 0) + (copied ? length : 0));
  const int32_t flags = (frame.isFinalFragment() ? 0x80 : 0) | frame.rsv() << 4 | static_cast<int32_t>(frame.opcode());
  const int32_t shortLength = extraLengthBytes == 0 ? length : extraLengthBytes == 2 ? 126 : 127;
  bytes.writeShort(flags << 8 | (maskPayload_ ? 0x80 : 0) | shortLength);
  if (extraLengthBytes == 2) bytes.writeShort(length);
  if (extraLengthBytes == 8) bytes.writeLong(length);

  if (maskPayload_) {
    const internal::WebSocketMask mask = internal::newWebSocketMask();
    internal::writeMasked(bytes.writeBytes(mask), payload.readableView(), mask);
  } else if (copied) {
    bytes.writeBytes(payload.readableView());
  }
  out.add(std::move(bytes));
  if (!copied) out.add(payload.slice());
  closeSent_ = frame.opcode() == WebSocketOpcode::kClose;
}

}  // namespace netty
