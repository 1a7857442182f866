// StompSubframeAggregator follows a StompSubframeDecoder, and makes one StompFrame of each frame's subframes. The frame
// has the decoderResult() of a subframe that failed. If the channel closes in the middle of a body, the aggregator
// fires PrematureChannelClosureException.
#pragma once

#include <cstdint>

#include "netty_cpp/handler/codec/internal/cumulation.h"
#include "netty_cpp/handler/codec/message_to_message_decoder.h"
#include "netty_cpp/handler/codec/stomp/stomp_frames.h"

namespace netty {

class StompSubframeAggregator : public MessageToMessageDecoder<StompSubframe> {
 public:
  explicit StompSubframeAggregator(int32_t maxContentLength);

  int32_t maxContentLength() const { return maxContentLength_; }
  bool isSharable() const final { return false; }
  void channelInactive(ChannelHandlerContext& ctx) override;

 protected:
  void decode(ChannelHandlerContext& ctx, StompSubframe& msg, MessageList& out) override;
  // Fires TooLongFrameException, as soon as a content-length or the body itself passes the limit. The rest of that
  // frame is dropped.
  virtual void handleOversizedMessage(ChannelHandlerContext& ctx, StompHeadersSubframe& oversized);

 private:
  void refuse(ChannelHandlerContext& ctx);
  void finish(const DecoderResult& result, MessageList& out);

  const int32_t maxContentLength_;
  bool skipping_ = false;
  Ref<StompHeadersSubframe> head_;  // Null between frames.
  internal::Cumulation content_;
};

}  // namespace netty
