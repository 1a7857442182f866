#include "netty_cpp/handler/codec/websocket/internal/deflate_codec.h"

#include <utility>

#include "netty_cpp/handler/codec/compression/compression_exceptions.h"
#include "netty_cpp/handler/codec/websocket/internal/web_socket_closing.h"
#include "netty_cpp/handler/codec/websocket/web_socket_exceptions.h"

namespace netty::internal {
namespace {

// The end of the empty block that a flush adds. It is left out of a unit's last frame.
constexpr std::string_view kFlushTail("\x00\x00\xff\xff", 4);

bool beginsMessage(const WebSocketFrame& frame) {
  return frame.opcode() == WebSocketOpcode::kText || frame.opcode() == WebSocketOpcode::kBinary;
}

bool beginsUnit(const WebSocketFrame& frame, const DeflateTerms& terms) {
  return terms.isPerFrame ? !frame.isControl() : beginsMessage(frame);
}

bool endsUnit(const WebSocketFrame& frame, const DeflateTerms& terms) {
  return terms.isPerFrame || frame.isFinalFragment();
}

}  // namespace

void FrameInflater::accept(ChannelHandlerContext& ctx, Message& msg) {
  const auto* frame = msg.as<WebSocketFrame>();
  if (frame == nullptr) return;
  if (hasFailed()) return msg.reset();
  const bool isMarked = (frame->rsv() & WebSocketFrame::kRsv1) != 0;
  if (beginsUnit(*frame, terms_)) {
    inflating_ = isMarked && !(filter_ && filter_(*frame));
  } else if (isMarked) {
    throw CorruptedWebSocketFrameException(WebSocketCloseStatus::kProtocolError,
                                           "a frame that cannot begin compressed data has RSV1 set");
  }
  if (beginsMessage(*frame)) allow(maxInflatedSize_);
  if (!inflating_ || frame->isControl()) return;
  if (!inflater_) inflater_.emplace(ZlibWrapper::kNone, false).continueAfterEnd();
  hadInput_ |= frame->content().isReadable();
  decompress(*inflater_, frame->content(), Shape::kWhole);
}

std::string_view FrameInflater::moreInput(const Message& source) {
  if (!endsUnit(*source.as<WebSocketFrame>(), terms_)) return {};
  // A message that ends with a final block, or has no block at all, has nothing for the tail to complete.
  return std::exchange(hadInput_, false) && !inflater_->isFinished() ? kFlushTail : std::string_view();
}

Message FrameInflater::wrap(Message& source, ByteBuf piece, bool isLast) {
  const WebSocketFrame& frame = *source.as<WebSocketFrame>();
  if (frame.isFinalFragment() && terms_.peerNoContextTakeover) inflater_.reset();
  return WebSocketFrame::create(frame.opcode(), frame.isFinalFragment(), frame.rsv() & ~WebSocketFrame::kRsv1,
                                std::move(piece));
}

void FrameInflater::onFailure(ChannelHandlerContext& ctx, const Throwable& cause, bool isOverLimit) {
  if (const auto* violation = cause.as<CorruptedWebSocketFrameException>()) {
    closeForViolation(ctx, violation->closeStatus(), violation->what());
  } else if (isOverLimit) {
    closeForViolation(ctx, WebSocketCloseStatus::kMessageTooBig, cause.what());
  } else if (cause.is<DecompressionException>()) {
    closeForViolation(ctx, WebSocketCloseStatus::kInvalidPayloadData, "a message cannot be decompressed");
  }
}

bool FrameDeflater::shouldDeflate(const WebSocketFrame& first) const {
  if (terms_.isPerFrame && !first.content().isReadable()) return false;
  // zlib has no window of 2^8 bytes, but any message may be sent as it is.
  return terms_.windowBits > 8 && (first.rsv() & WebSocketFrame::kRsv1) == 0 && !(filter_ && filter_(first));
}

void FrameDeflater::write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) {
  const auto* frame = msg.as<WebSocketFrame>();
  if (frame != nullptr && !frame->isControl()) {
    const bool isFirst = beginsUnit(*frame, terms_);
    if (isFirst) deflating_ = shouldDeflate(*frame);
    if (deflating_) {
      // Later messages refer back to this one, so from here on it has to be sent.
      if (!promise.isVoid() && !promise.setUncancellable()) return;
      const int32_t rsv = frame->rsv() | (isFirst ? WebSocketFrame::kRsv1 : 0);
      msg = WebSocketFrame::create(frame->opcode(), frame->isFinalFragment(), rsv, deflate(ctx.alloc(), *frame));
    }
  }
  ctx.write(std::move(msg), promise);
}

ByteBuf FrameDeflater::deflate(ByteBufAllocator& alloc, const WebSocketFrame& frame) {
  if (!deflater_) deflater_.emplace(CompressionOptions(ZlibWrapper::kNone, compressionLevel_, terms_.windowBits));
  ByteBuf content = deflater_->compress(alloc, frame.content().readableView());
  if (!endsUnit(frame, terms_)) return content;
  if (content.isReadable()) {
    content.writerIndex(content.writerIndex() - static_cast<int32_t>(kFlushTail.size()));
  } else {
    content.writeByte(0);  // zlib does not flush twice in a row, so this begins the empty block.
  }
  if (terms_.noContextTakeover) deflater_.reset();
  return content;
}

}  // namespace netty::internal
