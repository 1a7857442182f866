#include "netty_cpp/handler/codec/websocket/internal/per_message_deflate_codec.h"

#include <utility>

#include "netty_cpp/handler/codec/compression/compression_exceptions.h"
#include "netty_cpp/handler/codec/websocket/internal/web_socket_closing.h"
#include "netty_cpp/handler/codec/websocket/web_socket_exceptions.h"

namespace netty::internal {
namespace {

// The end of the empty block that a flush adds. It is left out of a message's last frame.
constexpr std::string_view kFlushTail("\x00\x00\xff\xff", 4);

bool beginsMessage(const WebSocketFrame& frame) {
  return frame.opcode() == WebSocketOpcode::kText || frame.opcode() == WebSocketOpcode::kBinary;
}

CorruptedWebSocketFrameException undefinedBit() {
  return CorruptedWebSocketFrameException(WebSocketCloseStatus::kProtocolError,
                                          "a reserved bit is set that no extension defines");
}

class ReservedBitsGuard final : public ChannelInboundHandlerAdapter {
 public:
  bool isSharable() const override { return false; }

  void channelRead(ChannelHandlerContext& ctx, Message msg) override {
    const auto* frame = msg.as<WebSocketFrame>();
    if (frame == nullptr || (frame->rsv() == 0 && !failed_)) return void(ctx.fireChannelRead(std::move(msg)));
    if (!std::exchange(failed_, true)) refuse(ctx);
  }

 private:
  [[gnu::noinline]] static void refuse(ChannelHandlerContext& ctx) {
    const CorruptedWebSocketFrameException violation = undefinedBit();
    closeForViolation(ctx, violation.closeStatus(), violation.what());
    ctx.fireExceptionCaught(violation);
  }

  bool failed_ = false;
};

}  // namespace

Ref<ChannelHandler> newDeflateHandler(const WebSocketCompressionConfig& config,
                                      const std::optional<DeflateTerms>& terms) {
  if (!terms) return make<ReservedBitsGuard>();
  return make<PerMessageDeflateCodec>(config, *terms);
}

void PerMessageDeflateCodec::accept(ChannelHandlerContext& ctx, Message& msg) {
  const auto* frame = msg.as<WebSocketFrame>();
  if (frame == nullptr) return;
  if (hasFailed()) return msg.reset();
  if (frame->rsv() != 0 && (frame->rsv() != WebSocketFrame::kRsv1 || !beginsMessage(*frame))) {
    throw undefinedBit();
  }
  if (beginsMessage(*frame)) {
    inflating_ = frame->rsv() != 0;
    allow(config_.maxInflatedSize);
  }
  if (!inflating_ || frame->isControl()) return;
  if (!inflater_) inflater_.emplace(ZlibWrapper::kNone, false).continueAfterEnd();
  hadInput_ |= frame->content().isReadable();
  decompress(*inflater_, frame->content(), Shape::kWhole);
}

std::string_view PerMessageDeflateCodec::moreInput(const Message& source) {
  if (!source.as<WebSocketFrame>()->isFinalFragment()) return {};
  // A message that ends with a final block, or has no block at all, has nothing for the tail to complete.
  return std::exchange(hadInput_, false) && !inflater_->isFinished() ? kFlushTail : std::string_view();
}

Message PerMessageDeflateCodec::wrap(Message& source, ByteBuf piece, bool isLast) {
  const WebSocketFrame& frame = *source.as<WebSocketFrame>();
  if (frame.isFinalFragment() && terms_.peerNoContextTakeover) inflater_.reset();
  return WebSocketFrame::create(frame.opcode(), frame.isFinalFragment(), 0, std::move(piece));
}

void PerMessageDeflateCodec::onFailure(ChannelHandlerContext& ctx, const Throwable& cause, bool isOverLimit) {
  if (const auto* violation = cause.as<CorruptedWebSocketFrameException>()) {
    closeForViolation(ctx, violation->closeStatus(), violation->what());
  } else if (isOverLimit) {
    closeForViolation(ctx, WebSocketCloseStatus::kMessageTooBig, cause.what());
  } else if (cause.is<DecompressionException>()) {
    closeForViolation(ctx, WebSocketCloseStatus::kInvalidPayloadData, "a message cannot be decompressed");
  }
}

void PerMessageDeflateCodec::write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) {
  const auto* frame = msg.as<WebSocketFrame>();
  if (frame != nullptr && !frame->isControl()) {
    const bool isFirst = beginsMessage(*frame);
    // zlib has no window of 2^8 bytes, but any message may be sent as it is.
    if (isFirst) deflating_ = terms_.windowBits > 8 && (frame->rsv() & WebSocketFrame::kRsv1) == 0;
    if (deflating_) {
      // Later messages refer back to this one, so from here on it has to be sent.
      if (!promise.isVoid() && !promise.setUncancellable()) return;
      const int32_t rsv = frame->rsv() | (isFirst ? WebSocketFrame::kRsv1 : 0);
      msg = WebSocketFrame::create(frame->opcode(), frame->isFinalFragment(), rsv, deflate(ctx.alloc(), *frame));
    }
  }
  ctx.write(std::move(msg), promise);
}

ByteBuf PerMessageDeflateCodec::deflate(ByteBufAllocator& alloc, const WebSocketFrame& frame) {
  if (!deflater_)
    deflater_.emplace(CompressionOptions(ZlibWrapper::kNone, config_.compressionLevel, terms_.windowBits));
  ByteBuf content = deflater_->deflate(alloc, frame.content().readableView());
  if (!frame.isFinalFragment()) return content;
  if (content.isReadable()) {
    content.writerIndex(content.writerIndex() - static_cast<int32_t>(kFlushTail.size()));
  } else {
    content.writeByte(0);  // zlib does not flush twice in a row, so this begins the empty block.
  }
  if (terms_.noContextTakeover) deflater_.reset();
  return content;
}

}  // namespace netty::internal
