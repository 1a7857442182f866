// Compressor: one stream of some coding that is being compressed. Internal. One thread at a time.
#pragma once

#include <string_view>

#include "netty_cpp/buffer/byte_buf_allocator.h"

namespace netty::internal {

class Compressor {
 public:
  virtual ~Compressor() = default;

  // All of `input` can be recovered from what these give. After finish(), neither may be called.
  virtual ByteBuf compress(ByteBufAllocator& alloc, std::string_view input) = 0;
  virtual ByteBuf finish(ByteBufAllocator& alloc, std::string_view input) = 0;
};

}  // namespace netty::internal
