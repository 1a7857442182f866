#include "netty_cpp/handler/codec/websocket/per_message_deflate_codec.h"

#include <utility>

#include "netty_cpp/handler/codec/compression/compression_exceptions.h"
#include "netty_cpp/handler/codec/websocket/web_socket_closing.h"
#include "netty_cpp/handler/codec/websocket/web_socket_exceptions.h"

namespace netty::internal {
namespace {

// The end of the empty block that a flush adds. It is left out of a message's last frame.
constexpr std::string_view kFlushTail("\x00\x00\xff\xff", 4);

bool beginsMessage(const WebSocketFrame& frame) {
  return frame.opcode() == WebSocketOpcode::kText || frame.opcode() == WebSocketOpcode::kBinary;
}

}  // namespace

void PerMessageDeflateCodec::channelRead(ChannelHandlerContext& ctx, Message msg) {
  if (const auto* frame = msg.as<WebSocketFrame>()) {
    if (std::exchange(failed_, true)) return;  // Stays set if anything here throws.
    if (frame->rsv() != 0 && (frame->rsv() != WebSocketFrame::kRsv1 || !terms_ || !beginsMessage(*frame))) {
      constexpr const char* kWhy = "a reserved bit is set that no extension defines";
      closeForViolation(ctx, WebSocketCloseStatus::kProtocolError, kWhy);
      throw CorruptedWebSocketFrameException(WebSocketCloseStatus::kProtocolError, kWhy);
    }
    if (beginsMessage(*frame)) {
      inflating_ = frame->rsv() != 0;
      inflatedSize_ = 0;
    }
    if (inflating_ && !frame->isControl()) {
      msg = WebSocketFrame::create(frame->opcode(), frame->isFinalFragment(), 0, inflate(ctx, *frame));
    }
    failed_ = false;
  }
  ctx.fireChannelRead(std::move(msg));
}

ByteBuf PerMessageDeflateCodec::inflate(ChannelHandlerContext& ctx, const WebSocketFrame& frame) {
  if (!inflater_) inflater_.emplace(ZlibWrapper::kNone, false).continueAfterEnd();
  ByteBuf content = inflatePiece(ctx, frame.content().readableView());
  if (!frame.isFinalFragment()) return content;
  // A message that ends with a final block, or has no block at all, has nothing for the tail to complete.
  if (hadInput_ && !inflater_->isFinished()) {
    content.writeBytes(inflatePiece(ctx, kFlushTail).readableView());
  }
  hadInput_ = false;
  if (terms_->peerNoContextTakeover) inflater_.reset();
  return content;
}

ByteBuf PerMessageDeflateCodec::inflatePiece(ChannelHandlerContext& ctx, std::string_view input) {
  hadInput_ |= !input.empty();
  std::optional<ByteBuf> output;
  try {
    output = inflater_->inflate(ctx.alloc(), input, config_.maxInflatedSize - inflatedSize_);
  } catch (const DecompressionException&) {
    closeForViolation(ctx, WebSocketCloseStatus::kInvalidPayloadData, "a message cannot be decompressed");
    throw;
  }
  if (!output) {
    const std::string why =
        "a message inflates past the limit of " + std::to_string(config_.maxInflatedSize) + " bytes";
    closeForViolation(ctx, WebSocketCloseStatus::kMessageTooBig, why);
    throw DecompressionException(why);
  }
  inflatedSize_ += output->readableBytes();
  return std::move(*output);
}

void PerMessageDeflateCodec::write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) {
  const auto* frame = msg.as<WebSocketFrame>();
  if (frame != nullptr && !frame->isControl()) {
    const bool isFirst = beginsMessage(*frame);
    // zlib has no window of 2^8 bytes, but any message may be sent as it is.
    if (isFirst) deflating_ = terms_ && terms_->windowBits > 8 && (frame->rsv() & WebSocketFrame::kRsv1) == 0;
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
    deflater_.emplace(CompressionOptions(ZlibWrapper::kNone, config_.compressionLevel, terms_->windowBits));
  ByteBuf content = deflater_->deflate(alloc, frame.content().readableView());
  if (!frame.isFinalFragment()) return content;
  if (content.isReadable()) {
    content.writerIndex(content.writerIndex() - static_cast<int32_t>(kFlushTail.size()));
  } else {
    content.writeByte(0);  // zlib does not flush twice in a row, so this begins the empty block.
  }
  if (terms_->noContextTakeover) deflater_.reset();
  return content;
}

}  // namespace netty::internal
