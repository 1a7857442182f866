// ProtobufVarint32FrameDecoder cuts the input into frames that follow their length as a base-128 varint, and strips it.
// It needs no protobuf library.
//
// A length of more than five bytes or more than 31 bits raises CorruptedFrameException. A frame longer than
// maxFrameLength raises TooLongFrameException at once, and is skipped as it arrives.
#pragma once

#include <cstdint>

#include "netty_cpp/handler/codec/internal/frame_decoder.h"

namespace netty {

class ProtobufVarint32FrameDecoder : public internal::FrameDecoder {
 public:
  explicit ProtobufVarint32FrameDecoder(int32_t maxFrameLength = kDefaultMaxBufferedBytes);

 protected:
  Message decode(ChannelHandlerContext& ctx, ByteBuf& in) override;

 private:
  const int32_t maxFrameLength_;
  int64_t bytesToSkip_ = 0;
};

}  // namespace netty
