// ZlibEncoder compresses the outbound bytes, so that the peer can decode all of each write. Closing the channel first
// ends the stream, and waits up to 10 seconds for that to be sent.
#pragma once

#include <cstdint>
#include <string_view>

#include "netty_cpp/handler/codec/compression/compression_options.h"
#include "netty_cpp/handler/codec/compression/internal/stream_encoder.h"

namespace netty {

class ZlibEncoder : public internal::ClosableStreamEncoder {
 public:
  // The level is 0 to 9, windowBits 9 to 15, and memLevel 1 to 9.
  explicit ZlibEncoder(ZlibWrapper wrapper = ZlibWrapper::kZlib, int32_t compressionLevel = 6, int32_t windowBits = 15,
                       int32_t memLevel = 8);
  explicit ZlibEncoder(int32_t compressionLevel) : ZlibEncoder(ZlibWrapper::kZlib, compressionLevel) {}
  // For kZlib with a preset dictionary.
  ZlibEncoder(int32_t compressionLevel, std::string_view dictionary);
};

using JdkZlibEncoder = ZlibEncoder;

}  // namespace netty
