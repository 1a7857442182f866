#include "netty_cpp/handler/codec/websocket/web_socket13_frame_encoder.h"

#include <typeinfo>
#include <utility>

#include "netty_cpp/handler/codec/websocket/internal/web_socket_keys.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/internal/in_place_write.h"

namespace netty {
namespace {

// A header is taken to end before the mask.
int32_t headerSizeFor(int32_t length) { return length < 126 ? 2 : length < 65'536 ? 4 : 10; }

void storeHeader(std::byte* header, const WebSocketFrame& frame, int32_t length, bool masked) {
  const int32_t size = headerSizeFor(length);
  const int32_t flags = (frame.isFinalFragment() ? 0x80 : 0) | frame.rsv() << 4 | static_cast<int32_t>(frame.opcode());
  header[0] = static_cast<std::byte>(flags);
  header[1] = static_cast<std::byte>((masked ? 0x80 : 0) | (size == 2 ? length : size == 4 ? 126 : 127));
  for (int32_t i = 2; i < size; ++i) header[i] = static_cast<std::byte>(int64_t{length} >> 8 * (size - 1 - i));
}

}  // namespace

// A server's small data frame is encoded straight into the channel's queue.
[[gnu::flatten]] void WebSocket13FrameEncoder::write(ChannelHandlerContext& ctx, Message msg,
                                                     const ChannelPromise& promise) {
  // A subclass may have an encode() of its own, which must see every frame.
  const auto* frame = typeid(*this) == typeid(WebSocket13FrameEncoder) ? msg.as<WebSocketFrame>() : nullptr;
  if (frame == nullptr || maskPayload_ || closeSent_ || frame->isControl() || !frame->content().isValid() ||
      frame->content().readableBytes() > internal::kMaxMergedWrite || internal::hasPartsInFlight(ctx)) {
    return writeEncoded(ctx, std::move(msg), promise);
  }
  const std::span<const std::byte> payload = frame->content().readableSpan();
  const auto length = static_cast<int32_t>(payload.size());
  internal::InPlaceWrite::write(ctx, headerSizeFor(length) + length, promise, [frame, payload, length](std::byte* out) {
    storeHeader(out, *frame, length, /*masked=*/false);
    internal::copyBytes(payload, out + headerSizeFor(length));
  });
}

[[gnu::noinline]] void WebSocket13FrameEncoder::writeEncoded(ChannelHandlerContext& ctx, Message&& msg,
                                                             const ChannelPromise& promise) {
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
  const int32_t headerSize = headerSizeFor(length);
  ByteBuf bytes = ctx.alloc().buffer(headerSize + (maskPayload_ ? 4 : 0) + (copied ? length : 0));
  storeHeader(bytes.writableSpan().data(), frame, length, maskPayload_);
  bytes.writerIndex(headerSize);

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
