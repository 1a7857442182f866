#include "netty_cpp/handler/codec/websocket/web_socket_frame_aggregator.h"

#include <string>
#include <typeinfo>
#include <utility>

#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {

WebSocketFrameAggregator::WebSocketFrameAggregator(int32_t maxContentLength)
    : maxContentLength_(internal::checkAtLeast(0, maxContentLength, "maxContentLength")) {}

void WebSocketFrameAggregator::channelRead(ChannelHandlerContext& ctx, Message msg) {
  // A subclass may have a decode() of its own, which must see every frame.
  const auto* frame = typeid(*this) == typeid(WebSocketFrameAggregator) ? msg.as<WebSocketFrame>() : nullptr;
  const bool isWhole = frame != nullptr && opcode_ == WebSocketOpcode::kContinuation && frame->isFinalFragment() &&
                       frame->opcode() != WebSocketOpcode::kContinuation && frame->content().isValid() &&
                       frame->content().readableBytes() <= maxContentLength_;
  isWhole ? passUnchanged(ctx, std::move(msg)) : readAndDecode(ctx, std::move(msg));
}

[[gnu::noinline]] void WebSocketFrameAggregator::readAndDecode(ChannelHandlerContext& ctx, Message&& msg) {
  MessageToMessageDecoder::channelRead(ctx, std::move(msg));
}

void WebSocketFrameAggregator::decode(ChannelHandlerContext& ctx, WebSocketFrame& frame, MessageList& out) {
  constexpr WebSocketOpcode kNone = WebSocketOpcode::kContinuation;
  if (frame.isControl()) return out.add(frame);
  const bool isFirst = frame.opcode() != WebSocketOpcode::kContinuation;
  if (isFirst) {
    opcode_ = frame.opcode();
    rsv_ = frame.rsv();
    content_.clear();
  }
  if (opcode_ == kNone) return;
  if (frame.content().readableBytes() > maxContentLength_ - content_.size()) {
    opcode_ = kNone;
    content_.clear();
    return handleOversizedMessage(ctx, frame);
  }
  if (isFirst && frame.isFinalFragment()) {
    opcode_ = kNone;
    return out.add(frame);
  }
  content_.append(ctx.alloc(), frame.content().slice());
  if (frame.isFinalFragment()) {
    out.add(WebSocketFrame::create(std::exchange(opcode_, kNone), true, rsv_, std::move(content_.bytes())));
  }
}

void WebSocketFrameAggregator::channelInactive(ChannelHandlerContext& ctx) {
  if (std::exchange(opcode_, WebSocketOpcode::kContinuation) != WebSocketOpcode::kContinuation) {
    content_.clear();
    ctx.fireExceptionCaught(PrematureChannelClosureException("the connection ended in the middle of a message"));
  }
  ctx.fireChannelInactive();
}

void WebSocketFrameAggregator::handleOversizedMessage(ChannelHandlerContext& ctx, WebSocketFrame& oversized) {
  ctx.fireExceptionCaught(
      TooLongFrameException("a message is over the limit of " + std::to_string(maxContentLength_) + " bytes"));
}

}  // namespace netty
