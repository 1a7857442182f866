// Lz4FrameEncoder compresses the outbound bytes into the blocks that Lz4FrameDecoder reads. It is in
// //handler/codec/compression:lz4.
//
// Writes are gathered until a block is full, or until a flush. Closing the channel first ends the stream, and waits up
// to 10 seconds for that to be sent.
#pragma once

#include <cstdint>

#include "netty_cpp/handler/codec/compression/internal/stream_encoder.h"

namespace netty {

class Lz4FrameEncoder final : public internal::ClosableStreamEncoder {
 public:
  static constexpr int32_t kDefaultBlockSize = 64 * 1024;

  // The high compressor is slower. A block has 64 bytes to 32 MiB. A write fails if its output might be larger than
  // maxEncodeSize.
  explicit Lz4FrameEncoder(bool highCompressor = false, int32_t blockSize = kDefaultBlockSize,
                           int32_t maxEncodeSize = INT32_MAX);
};

}  // namespace netty
