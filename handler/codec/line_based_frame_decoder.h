// LineBasedFrameDecoder cuts the input at "\n" and "\r\n".
//
// A line longer than maxLength, not counting its end, is skipped and raises TooLongFrameException: as soon as that is
// known with `failFast`, or else at its end. A last line that has no end is dropped.
#pragma once

#include <cstdint>
#include <utility>

#include "netty_cpp/handler/codec/internal/delimiter_splitter.h"
#include "netty_cpp/handler/codec/internal/frame_decoder.h"

namespace netty {

class LineBasedFrameDecoder : public internal::FrameDecoder {
 public:
  explicit LineBasedFrameDecoder(int32_t maxLength, bool stripDelimiter = true, bool failFast = false)
      : FrameDecoder(int64_t{maxLength} + 2), splitter_(maxLength, stripDelimiter, failFast, {}) {}

 protected:
  Message decode(ChannelHandlerContext& ctx, ByteBuf& in) override {
    auto [frame, error] = splitter_.next(in);
    if (error) ctx.fireExceptionCaught(error);
    return std::move(frame);
  }

 private:
  internal::DelimiterSplitter splitter_;
};

}  // namespace netty
