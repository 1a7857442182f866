// BrotliDecoder decompresses inbound Brotli (RFC 7932). What follows the end of the stream is dropped. It is in
// //handler/codec/compression:brotli.
//
// Corrupt data, or input past a limit, raises a DecompressionException. All later input is dropped, so close the
// channel. The output comes in pieces of at most 64 KiB, and only while the channel would read: see
// decompressing_handler.h.
#pragma once

#include "netty_cpp/handler/codec/compression/decompression_limits.h"
#include "netty_cpp/handler/codec/compression/internal/stream_decoder.h"

namespace netty {

class BrotliDecoder final : public internal::StreamDecoder {
 public:
  explicit BrotliDecoder(DecompressionLimits limits = {});

  // The stream has ended, or failed.
  bool isClosed() const { return hasEnded(); }
};

}  // namespace netty
