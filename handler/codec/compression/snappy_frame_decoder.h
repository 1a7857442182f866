// SnappyFrameDecoder decompresses Snappy's framing format. It is in //handler/codec/compression:snappy.
//
// Corrupt data, or input past a limit, raises a DecompressionException. All later input is dropped, so close the
// channel. The output comes in pieces of at most 64 KiB, and only while the channel would read: see
// decompressing_handler.h.
#pragma once

#include "netty_cpp/handler/codec/compression/decompression_limits.h"
#include "netty_cpp/handler/codec/compression/internal/stream_decoder.h"

namespace netty {

class SnappyFrameDecoder : public internal::StreamDecoder {
 public:
  explicit SnappyFrameDecoder(bool validateChecksums = true, DecompressionLimits limits = {});
};

}  // namespace netty
