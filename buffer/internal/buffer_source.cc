#include "netty_cpp/buffer/internal/buffer_source.h"

#include <algorithm>
#include <cstdlib>
#include <new>

#include "absl/base/config.h"
#include "netty_cpp/buffer/internal/buffer_sampler.h"
#include "netty_cpp/buffer/pooled_byte_buf_allocator.h"
#include "netty_cpp/buffer/unpooled_byte_buf_allocator.h"

#ifdef ABSL_HAVE_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#endif

namespace netty::internal {
namespace {

// Under AddressSanitizer pooled buffers come from the heap too. Recycling would hide a use after release, and the heap
// gives leak reports and the stacks of the allocation and the release.
#ifdef ABSL_HAVE_ADDRESS_SANITIZER
constexpr bool kRecycles = false;
void poison(std::byte* data, int32_t size) { ASAN_POISON_MEMORY_REGION(data, size); }
void unpoison(std::byte* data, int32_t size) { ASAN_UNPOISON_MEMORY_REGION(data, size); }
#else
constexpr bool kRecycles = true;
void poison(std::byte* data, int32_t size) {}
void unpoison(std::byte* data, int32_t size) {}
#endif

bool usesPool(MemoryKind kind) { return kRecycles && kind == MemoryKind::kPooled; }

Block& newBlock(MemoryKind kind, int32_t size) {
  if (usesPool(kind)) return size <= kLargestClassSize ? ThreadCache::take(sizeClassOf(size)) : SlabPool::mapHuge(size);
  const size_t total = sizeof(Block) + size;
  void* memory = kind == MemoryKind::kUnpooled ? std::calloc(1, total) : std::malloc(total);
  if (memory == nullptr) throw std::bad_alloc();
  return *new (memory) Block;
}

void deleteBlock(MemoryKind kind, Block& block) noexcept {
  if (!usesPool(kind)) return std::free(&block);
  block.size() <= kLargestClassSize ? ThreadCache::give(block) : SlabPool::unmapHuge(block, block.size());
}

std::byte noBytes[1];

}  // namespace

constinit BufferSource BufferSource::pooledDefault_(MemoryKind::kPooled, /*isDefault=*/true);
constinit BufferSource BufferSource::unpooledDefault_(MemoryKind::kUnpooled, /*isDefault=*/true);
constinit BufferStorage BufferSource::emptyStorage_(unpooledDefault_, noBytes);
constinit std::atomic<const BufferSource*> BufferSource::shortcutSource_ = &pooledDefault_;

void BufferSource::expose(std::byte* data, int32_t capacity) { unpoison(data, capacity); }

void BufferSource::detach() noexcept {
  allocator_.store(nullptr, std::memory_order_release);
  count({.buffers = -1});
}

ByteBufAllocator& BufferSource::allocator() const {
  ByteBufAllocator* own = allocator_.load(std::memory_order_acquire);
  if (own != nullptr && !isDefault_) return *own;
  if (kind_ == MemoryKind::kPooled) return PooledByteBufAllocator::defaultAllocator();
  return UnpooledByteBufAllocator::defaultAllocator();
}

[[gnu::hot]] ByteBuf BufferSource::allocate(int32_t capacity, int32_t maxCapacity) {
  if (kRecycles && this == shortcutSource_.load(std::memory_order_relaxed) && maxCapacity != 0 &&
      capacity <= kLargestClassSize) [[likely]] {
    const int sizeClass = sizeClassOf(capacity);
    if (Block* block = ThreadCache::takeCachedAndCount(sizeClass)) [[likely]] {
      block->open(*this, block->bytes(), sizeOfClass(sizeClass), &dispose);
      return {*block, capacity, maxCapacity};
    }
  }
  return allocateSlowly(capacity, maxCapacity);
}

[[gnu::noinline]] ByteBuf BufferSource::allocateSlowly(int32_t capacity, int32_t maxCapacity) {
  if (maxCapacity == 0) return emptyBuffer();
  const bool hasClass = kind_ == MemoryKind::kPooled && capacity <= kLargestClassSize;
  const int32_t size = hasClass ? sizeOfClass(sizeClassOf(capacity)) : capacity;
  Block& block = newBlock(kind_, size);
  block.open(*this, block.bytes(), size, &dispose);
  poison(block.bytes() + capacity, size - capacity);
  count({1, size});
  offerForSampling(block);
  return {block, capacity, maxCapacity};
}

[[gnu::hot]] void BufferSource::dispose(BufferStorage& storage) noexcept {
  const bool isOurs = kRecycles && &storage.source() == &pooledDefault_ && storage.size() <= kLargestClassSize;
  if (!isOurs || !ThreadCache::cacheAndCount(static_cast<Block&>(storage))) [[unlikely]]
    disposeSlowly(storage);
}

[[gnu::noinline]] void BufferSource::disposeSlowly(BufferStorage& storage) noexcept {
  BufferSource& source = storage.source();
  const int32_t size = storage.size();
  deleteBlock(source.kind_, static_cast<Block&>(storage));
  source.count({-1, -size});
}

void BufferSource::count(Usage change) noexcept {
  if (isDefault_) [[likely]]
    return ThreadCache::count(kind_, change);
  liveBytes_.fetch_add(change.bytes, std::memory_order_relaxed);
  if (holders_.fetch_add(change.buffers, std::memory_order_acq_rel) + change.buffers == 0) delete this;
}

bool BufferSource::keepsBlock(int32_t blockSize, int32_t capacity) const {
  if (kind_ != MemoryKind::kPooled || blockSize > kLargestClassSize) return false;
  return capacity > blockSize / 2 && (blockSize > 512 || capacity > blockSize - 16);
}

ByteBufAllocatorMetric BufferSource::metric() const {
  const Usage usage = isDefault_ ? ThreadCache::total(kind_) : Usage{holders_.load() - 1, liveBytes_.load()};
  // A sum taken while threads work can see a release without its allocation.
  const int64_t bytes = std::max<int64_t>(usage.bytes, 0);
  return {std::max<int64_t>(usage.buffers, 0), bytes, usesPool(kind_) ? SlabPool::mappedBytes() : bytes};
}

}  // namespace netty::internal
