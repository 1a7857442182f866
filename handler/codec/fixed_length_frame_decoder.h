// FixedLengthFrameDecoder cuts the input into frames of one size.
#pragma once

#include <cstdint>

#include "netty_cpp/handler/codec/internal/frame_decoder.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {

class FixedLengthFrameDecoder : public internal::FrameDecoder {
 public:
  explicit FixedLengthFrameDecoder(int32_t frameLength)
      : FrameDecoder(frameLength), frameLength_(internal::checkAtLeast(1, frameLength, "frameLength")) {}

 protected:
  Message decode(ChannelHandlerContext& ctx, ByteBuf& in) override {
    return in.isReadable(frameLength_) ? Message(in.readSlice(frameLength_)) : Message();
  }

 private:
  const int32_t frameLength_;
};

}  // namespace netty
