#include "netty_cpp/handler/codec/stomp/stomp_subframe_aggregator.h"

#include <string>
#include <utility>

#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {

StompSubframeAggregator::StompSubframeAggregator(int32_t maxContentLength)
    : maxContentLength_(internal::checkAtLeast(0, maxContentLength, "maxContentLength")) {}

void StompSubframeAggregator::decode(ChannelHandlerContext& ctx, StompSubframe& msg, MessageList& out) {
  if (msg.is<StompFrame>()) return out.add(msg);
  if (auto* head = msg.as<StompHeadersSubframe>()) {
    head_ = *head;
    content_.clear();
    skipping_ = false;
    if (msg.decoderResult().isFailure()) return finish(msg.decoderResult(), out);
    if (head->headers().getLong(StompHeaders::kContentLength, 0) > maxContentLength_) refuse(ctx);
    return;
  }
  if (!head_) {
    // The decoder gives nothing after a failure, so that has to be passed on even from a frame that is being dropped.
    if (skipping_ && msg.decoderResult().isFailure()) msg.decoderResult().cause().rethrow();
    if (!skipping_) out.add(msg);
    return;
  }
  const ByteBuf& piece = msg.cast<StompContentSubframe>().content();
  if (piece.readableBytes() > maxContentLength_ - content_.size()) return refuse(ctx);
  content_.append(ctx.alloc(), piece.slice());
  if (msg.is<LastStompContentSubframe>() || msg.decoderResult().isFailure()) finish(msg.decoderResult(), out);
}

void StompSubframeAggregator::finish(const DecoderResult& result, MessageList& out) {
  const Ref<StompHeadersSubframe> head = std::exchange(head_, nullptr);
  ByteBuf body = content_.size() > 0 ? std::move(content_.bytes()) : Unpooled::emptyBuffer();
  content_.clear();
  // An earlier handler may have kept the subframe, and then needs its headers.
  StompHeaders headers = head->refCnt() == 1 ? std::move(head->headers()) : head->headers().copy();
  Ref<StompFrame> frame = make<DefaultStompFrame>(head->command(), std::move(body), std::move(headers));
  frame->setDecoderResult(result);
  out.add(std::move(frame));
}

void StompSubframeAggregator::refuse(ChannelHandlerContext& ctx) {
  const Ref<StompHeadersSubframe> head = std::exchange(head_, nullptr);
  content_.clear();
  skipping_ = true;
  handleOversizedMessage(ctx, *head);
}

void StompSubframeAggregator::handleOversizedMessage(ChannelHandlerContext& ctx, StompHeadersSubframe& oversized) {
  ctx.fireExceptionCaught(
      TooLongFrameException("a STOMP body is over the limit of " + std::to_string(maxContentLength_) + " bytes"));
}

void StompSubframeAggregator::channelInactive(ChannelHandlerContext& ctx) {
  if (std::exchange(head_, nullptr)) {
    content_.clear();
    ctx.fireExceptionCaught(PrematureChannelClosureException("the connection ended in the middle of a STOMP frame"));
  }
  ctx.fireChannelInactive();
}

}  // namespace netty
