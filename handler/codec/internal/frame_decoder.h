// What the framers share: a decode() that returns one frame, and a buffer limit that makes room for their own.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include "netty_cpp/handler/codec/byte_to_message_decoder.h"

namespace netty::internal {

class FrameDecoder : public ByteToMessageDecoder {
 protected:
  // `longestFrame` includes headers and delimiters.
  explicit FrameDecoder(int64_t longestFrame) {
    setMaxBufferedBytes(static_cast<int32_t>(std::clamp<int64_t>(longestFrame, kDefaultMaxBufferedBytes, INT32_MAX)));
  }

  // The next frame, as a slice of `in`, or a null message. A subclass may call it and return something else.
  virtual Message decode(ChannelHandlerContext& ctx, ByteBuf& in) = 0;

  [[gnu::always_inline]] void decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) final {
    out.slots().addResultOf([&] { return decode(ctx, in); });
  }

  // Skips as many of `count` bytes as have arrived, and returns how many are still to come.
  static int64_t skipUpTo(ByteBuf& in, int64_t count) {
    const auto skipped = static_cast<int32_t>(std::min<int64_t>(count, in.readableBytes()));
    in.skipBytes(skipped);
    return count - skipped;
  }

 private:
  // This repeats the base class's step, so that the compiler can put decode() inline.
  DecodeStep decodeStep(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) final {
    const int32_t before = in.readableBytes();
    decode(ctx, in, out);
    return actualReadableBytes() != before ? DecodeStep::kAdvanced : DecodeStep::kConsumedNothing;
  }
  bool recoversFromErrors() const final { return true; }
};

}  // namespace netty::internal
