// FixedRecvByteBufAllocator gives every read a buffer of the same size.
#pragma once

#include "netty_cpp/transport/adaptive_recv_byte_buf_allocator.h"

namespace netty {

class FixedRecvByteBufAllocator final : public RecvByteBufAllocator {
 public:
  // Throws IllegalArgumentException unless the size is positive.
  explicit FixedRecvByteBufAllocator(int32_t bufferSize) : sizes_(bufferSize, bufferSize, bufferSize) {}

  std::unique_ptr<Handle> newHandle() const override { return sizes_.newHandle(); }

 private:
  AdaptiveRecvByteBufAllocator sizes_;
};

}  // namespace netty
