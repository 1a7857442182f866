#include "netty_cpp/buffer/byte_buf.h"

#include <algorithm>

#include "netty_cpp/buffer/internal/buffer_source.h"
#include "netty_cpp/buffer/internal/size_classes.h"

namespace netty {

static_assert(sizeof(ByteBuf) <= 40, "Message holds a ByteBuf inline");

ByteBufAllocator& ByteBuf::alloc() const { return storage().source().allocator(); }

int32_t ByteBuf::maxFastWritableBytes() const {
  // The spare room of a huge block stays hidden, so that the capacity grows in calculateNewCapacity()'s steps.
  if (storage().size() > internal::kLargestClassSize) return writableBytes();
  return std::min(room(), maxCapacity()) - writerIndex_;
}

ByteBuf ByteBuf::allocateLike(int32_t capacity, int32_t maxCapacity) const {
  return storage().source().allocate(capacity, maxCapacity);
}

ByteBuf ByteBuf::resize(int32_t newCapacity) {
  const bool growing = newCapacity > capacity_;
  if (!isShared() && (growing ? newCapacity <= room() : storage_->source().keepsBlock(room(), newCapacity))) {
    if (growing) internal::BufferSource::expose(data_, newCapacity);
    adoptCapacity(newCapacity);
    return {};
  }

  // Huge buffers grow in fixed steps. Doubling the block behind them keeps the copying linear, and pages that are never
  // touched cost nothing.
  int32_t blockSize = newCapacity;
  if (growing && newCapacity > internal::kLargestClassSize) {
    blockSize = static_cast<int32_t>(std::clamp<int64_t>(2 * int64_t{capacity_}, newCapacity, maxCapacity()));
  }
  ByteBuf other = allocateLike(blockSize, maxCapacity());
  other.copyIn(0, spanAt(0, std::min(capacity_, newCapacity)));
  std::swap(storage_, other.storage_);
  std::swap(data_, other.data_);
  other.capacity_ = 0;
  adoptCapacity(newCapacity);
  return other;
}

void ByteBuf::moveReadableToStart() {
  if (!isShared()) return copyIn(0, readableSpan());
  // Even with nothing to move, the next write would land on the bytes of the other owners.
  ByteBuf other = allocateLike(capacity_, maxCapacity_);
  other.copyIn(0, readableSpan());
  std::swap(storage_, other.storage_);
  std::swap(data_, other.data_);
}

}  // namespace netty
