// ByteBufAllocator: where buffers come from. In a handler, use ctx.alloc().
//
// Allocators are passed by reference and are thread-safe. The default ones are never destroyed. One of your own must
// outlive the channels that use it, but not its buffers: they stay valid, and can still grow.

#pragma once

#include <cstdint>

#include "netty_cpp/buffer/byte_buf.h"

namespace netty {

// A snapshot. It is exact if no other thread is allocating or releasing at the time.
struct ByteBufAllocatorMetric {
  int64_t liveBuffers = 0;    // Blocks that still have an owner. Slices and duplicates add none.
  int64_t liveBytes = 0;      // The size of those blocks.
  int64_t reservedBytes = 0;  // Memory taken from the system, in use or not. Pooled allocators share it.
};

class ByteBufAllocator {
 public:
  static constexpr int32_t kDefaultInitialCapacity = 256;
  static constexpr int32_t kDefaultMaxCapacity = INT32_MAX;
  static constexpr int32_t kDefaultMaxComponents = 16;

  // PooledByteBufAllocator::defaultAllocator().
  static ByteBufAllocator& defaultAllocator();

  ByteBufAllocator(const ByteBufAllocator&) = delete;
  ByteBufAllocator& operator=(const ByteBufAllocator&) = delete;
  virtual ~ByteBufAllocator() = default;

  // Throws IllegalArgumentException unless 0 <= initialCapacity <= maxCapacity, and std::bad_alloc.
  ByteBuf buffer(int32_t initialCapacity = kDefaultInitialCapacity, int32_t maxCapacity = kDefaultMaxCapacity) {
    if (initialCapacity < 0 || initialCapacity > maxCapacity) internal::throwBadCapacity(initialCapacity, maxCapacity);
    return newBuffer(initialCapacity, maxCapacity);
  }

  // C++ has one kind of memory, so these three are buffer().
  ByteBuf ioBuffer(int32_t initialCapacity = kDefaultInitialCapacity, int32_t maxCapacity = kDefaultMaxCapacity) {
    return buffer(initialCapacity, maxCapacity);
  }
  ByteBuf heapBuffer(int32_t initialCapacity = kDefaultInitialCapacity, int32_t maxCapacity = kDefaultMaxCapacity) {
    return buffer(initialCapacity, maxCapacity);
  }
  ByteBuf directBuffer(int32_t initialCapacity = kDefaultInitialCapacity, int32_t maxCapacity = kDefaultMaxCapacity) {
    return buffer(initialCapacity, maxCapacity);
  }

  // Callers include composite_byte_buf.h.
  CompositeByteBuf compositeBuffer(int32_t maxNumComponents = kDefaultMaxComponents);

  // The capacity to which a buffer grows in order to hold `minNewCapacity`: powers of two from 64 bytes to 4 MiB, then
  // steps of 4 MiB.
  static int32_t calculateNewCapacity(int32_t minNewCapacity, int32_t maxCapacity);

  virtual ByteBufAllocatorMetric metric() const = 0;

 protected:
  ByteBufAllocator() = default;

  // The arguments are already checked. A subclass of your own gets its buffers from another allocator.
  virtual ByteBuf newBuffer(int32_t initialCapacity, int32_t maxCapacity) = 0;
};

namespace internal {

// What the pooled and the unpooled allocator have in common: each is a face for a BufferSource.
class SourcedByteBufAllocator : public ByteBufAllocator {
 public:
  ~SourcedByteBufAllocator() override;

  ByteBufAllocatorMetric metric() const override;

 protected:
  explicit SourcedByteBufAllocator(BufferSource& source);

  ByteBuf newBuffer(int32_t initialCapacity, int32_t maxCapacity) override;

 private:
  BufferSource& source_;
};

}  // namespace internal
}  // namespace netty
