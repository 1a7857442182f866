// SnappyFrameEncoder compresses the outbound bytes in Snappy's framing format, which needs no end. Each write becomes
// one or more chunks. It is in //handler/codec/compression:snappy.
#pragma once

#include <cstdint>

#include "netty_cpp/handler/codec/compression/internal/stream_encoder.h"

namespace netty {

class SnappyFrameEncoder : public internal::StreamEncoder {
 public:
  static constexpr int32_t kDefaultSliceSize = 32767;

  // A chunk holds up to `sliceSize` bytes, which is 1 to 65,536.
  explicit SnappyFrameEncoder(int32_t sliceSize = kDefaultSliceSize);

  static Ref<SnappyFrameEncoder> snappyEncoderWithJumboFrames() { return make<SnappyFrameEncoder>(65535); }
};

}  // namespace netty
