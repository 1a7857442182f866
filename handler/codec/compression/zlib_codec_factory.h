// ZlibCodecFactory, Netty's other way to make a ZlibEncoder or a ZlibDecoder.
#pragma once

#include <cstdint>
#include <utility>

#include "netty_cpp/handler/codec/compression/zlib_decoder.h"
#include "netty_cpp/handler/codec/compression/zlib_encoder.h"

namespace netty {

class ZlibCodecFactory {
 public:
  ZlibCodecFactory() = delete;

  // Takes the constructor's arguments.
  template <class... Args>
  static Ref<ZlibEncoder> newZlibEncoder(Args&&... args) {
    return make<ZlibEncoder>(std::forward<Args>(args)...);
  }
  // It reads concatenated gzip streams.
  static Ref<ZlibDecoder> newZlibDecoder(ZlibWrapper wrapper = ZlibWrapper::kZlib,
                                         int32_t maxAllocation = ZlibDecoder::kDefaultMaxAllocation) {
    return make<ZlibDecoder>(wrapper, true, maxAllocation);
  }
};

}  // namespace netty
