// ZlibDecoder decompresses the inbound bytes. What follows the end of the stream is dropped.
//
// Corrupt data, or one inbound buffer that inflates to more than maxAllocation bytes, raises a DecompressionException.
// All later input is dropped, so close the channel.
//
// The output comes in pieces of at most 64 KiB, and only while the channel would read, so the stream as a whole needs
// no limit. decompressing_handler.h has the rules.
#pragma once

#include <cstdint>
#include <string_view>

#include "netty_cpp/handler/codec/compression/internal/stream_decoder.h"
#include "netty_cpp/handler/codec/compression/zlib_wrapper.h"

namespace netty {

class ZlibDecoder : public internal::StreamDecoder {
 public:
  static constexpr int32_t kDefaultMaxAllocation = internal::kDefaultMaxInflatedSize;

  explicit ZlibDecoder(ZlibWrapper wrapper = ZlibWrapper::kZlib, int32_t maxAllocation = kDefaultMaxAllocation)
      : ZlibDecoder(wrapper, false, maxAllocation) {}
  // With `decompressConcatenated`, one gzip stream may follow another.
  ZlibDecoder(ZlibWrapper wrapper, bool decompressConcatenated, int32_t maxAllocation = kDefaultMaxAllocation);
  // For kZlib with a preset dictionary.
  explicit ZlibDecoder(std::string_view dictionary, int32_t maxAllocation = kDefaultMaxAllocation);

  // The stream has ended, or failed.
  bool isClosed() const { return hasEnded(); }
};

using JdkZlibDecoder = ZlibDecoder;

}  // namespace netty
