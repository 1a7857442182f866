// Lz4FrameDecoder decompresses the blocks that lz4-java's LZ4BlockOutputStream and Netty write. Those are not the
// frames of the `lz4` program. What follows the end of the stream is dropped. It is in //handler/codec/compression:lz4.
//
// Corrupt data, or input past a limit, raises a DecompressionException. All later input is dropped, so close the
// channel. The output comes in pieces of at most 64 KiB, and only while the channel would read: see
// decompressing_handler.h.
#pragma once

#include "netty_cpp/handler/codec/compression/decompression_limits.h"
#include "netty_cpp/handler/codec/compression/internal/stream_decoder.h"

namespace netty {

class Lz4FrameDecoder final : public internal::StreamDecoder {
 public:
  // Turn `validateChecksums` off for a peer that has been given another checksum than xxHash.
  explicit Lz4FrameDecoder(bool validateChecksums = true, DecompressionLimits limits = {});

  // The stream has reached its end mark.
  bool isClosed() const { return hasEnded() && !hasFailed(); }
};

}  // namespace netty
