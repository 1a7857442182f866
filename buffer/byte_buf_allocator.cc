#include "netty_cpp/buffer/byte_buf_allocator.h"

#include <algorithm>
#include <bit>

#include "netty_cpp/buffer/composite_byte_buf.h"
#include "netty_cpp/buffer/internal/buffer_source.h"
#include "netty_cpp/buffer/pooled_byte_buf_allocator.h"
#include "netty_cpp/buffer/unpooled_byte_buf_allocator.h"

namespace netty {

using internal::BufferSource;
using internal::MemoryKind;

ByteBufAllocator& ByteBufAllocator::defaultAllocator() { return PooledByteBufAllocator::defaultAllocator(); }

CompositeByteBuf ByteBufAllocator::compositeBuffer(int32_t maxNumComponents) {
  return CompositeByteBuf(*this, maxNumComponents);
}

int32_t ByteBufAllocator::calculateNewCapacity(int32_t minNewCapacity, int32_t maxCapacity) {
  if (minNewCapacity < 0 || minNewCapacity > maxCapacity) internal::throwBadCapacity(minNewCapacity, maxCapacity);
  constexpr uint32_t kSmallest = 64;
  constexpr uint32_t kStep = 4 << 20;
  const auto wanted = static_cast<uint32_t>(minNewCapacity);
  const uint32_t rounded = wanted <= kStep ? std::bit_ceil(std::max(wanted, kSmallest)) : (wanted / kStep + 1) * kStep;
  return static_cast<int32_t>(std::min<uint32_t>(rounded, maxCapacity));
}

namespace internal {

SourcedByteBufAllocator::SourcedByteBufAllocator(BufferSource& source) : source_(source) { source_.attach(*this); }

SourcedByteBufAllocator::~SourcedByteBufAllocator() { source_.detach(); }

ByteBufAllocatorMetric SourcedByteBufAllocator::metric() const { return source_.metric(); }

[[gnu::hot]] ByteBuf SourcedByteBufAllocator::newBuffer(int32_t initialCapacity, int32_t maxCapacity) {
  return source_.allocate(initialCapacity, maxCapacity);
}

}  // namespace internal

PooledByteBufAllocator::PooledByteBufAllocator() : PooledByteBufAllocator(BufferSource::create(MemoryKind::kPooled)) {}

PooledByteBufAllocator& PooledByteBufAllocator::defaultAllocator() {
  static auto& instance = *new PooledByteBufAllocator(BufferSource::pooledDefault());
  return instance;
}

void PooledByteBufAllocator::trimCurrentThreadCache() {
  internal::ThreadCache::trim();
  internal::SlabPool::unmapSpares();
}

UnpooledByteBufAllocator::UnpooledByteBufAllocator()
    : UnpooledByteBufAllocator(BufferSource::create(MemoryKind::kUnpooled)) {}

UnpooledByteBufAllocator& UnpooledByteBufAllocator::defaultAllocator() {
  static auto& instance = *new UnpooledByteBufAllocator(BufferSource::unpooledDefault());
  return instance;
}

}  // namespace netty
