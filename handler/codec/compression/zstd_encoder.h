// ZstdEncoder compresses the outbound bytes as Zstandard. It is in //handler/codec/compression:zstd.
//
// Writes are gathered until a block is full, or until a flush. Each block becomes a whole frame with a checksum, so the
// stream needs no end. ZstdOptions explains the numbers.
#pragma once

#include <cstdint>

#include "netty_cpp/handler/codec/compression/compression_options.h"
#include "netty_cpp/handler/codec/compression/internal/stream_encoder.h"

namespace netty {

class ZstdEncoder final : public internal::StreamEncoder {
 public:
  explicit ZstdEncoder(int32_t compressionLevel = ZstdOptions::kDefaultCompressionLevel)
      : ZstdEncoder(ZstdOptions(compressionLevel)) {}
  ZstdEncoder(int32_t blockSize, int32_t maxEncodeSize)
      : ZstdEncoder(ZstdOptions::kDefaultCompressionLevel, blockSize, maxEncodeSize) {}
  ZstdEncoder(int32_t compressionLevel, int32_t blockSize, int32_t maxEncodeSize)
      : ZstdEncoder(ZstdOptions(compressionLevel, blockSize, maxEncodeSize)) {}
  explicit ZstdEncoder(const ZstdOptions& options);
};

}  // namespace netty
