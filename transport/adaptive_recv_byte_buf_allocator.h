// AdaptiveRecvByteBufAllocator, the default: it grows the buffer quickly when a read fills it, and shrinks it slowly
// when two rounds in a row would have fitted a smaller one with room to spare.
#pragma once

#include "netty_cpp/transport/recv_byte_buf_allocator.h"

namespace netty {

class AdaptiveRecvByteBufAllocator final : public RecvByteBufAllocator {
 public:
  // Throws IllegalArgumentException unless 0 < minimum <= initial <= maximum.
  explicit AdaptiveRecvByteBufAllocator(int32_t minimum = 64, int32_t initial = 2048, int32_t maximum = 65536);

  std::unique_ptr<Handle> newHandle() const override;

 private:
  int32_t minimum_;
  int32_t initial_;
  int32_t maximum_;
};

}  // namespace netty
