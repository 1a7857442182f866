// What a peer may make a decoder of Brotli, Zstandard, LZ4 or Snappy hold. It is a value. Input past either limit
// raises DecompressionException.
//
//   make<ZstdDecoder>(DecompressionLimits{.maxWindowSize = 128 << 20});
#pragma once

#include <cstdint>

#include "netty_cpp/handler/codec/compression/internal/decompressor.h"

namespace netty {

struct DecompressionLimits {
  // What one inbound buffer may inflate to. The output comes in pieces, so the stream as a whole needs no limit.
  int32_t maxAllocation = internal::kDefaultMaxInflatedSize;
  // How much output the decoder may have to keep: a window of Brotli or Zstandard, which rounds this down to a power of
  // two, or a block of LZ4 or Snappy. It is 1 KiB to 1 GiB.
  int32_t maxWindowSize = internal::kDefaultMaxWindowSize;
};

}  // namespace netty
