// An allocator that takes each buffer from the C heap, zeroed. It suits buffers that are kept for long.

#pragma once

#include "netty_cpp/buffer/byte_buf_allocator.h"

namespace netty {

class UnpooledByteBufAllocator : public internal::SourcedByteBufAllocator {
 public:
  static UnpooledByteBufAllocator& defaultAllocator();

  UnpooledByteBufAllocator();

 private:
  explicit UnpooledByteBufAllocator(internal::BufferSource& source) : SourcedByteBufAllocator(source) {}
};

}  // namespace netty
