// The part of an allocator that its buffers point to: it makes their storage and counts it. A source lives until its
// allocator and all of its buffers are gone.

#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "netty_cpp/buffer/byte_buf.h"
#include "netty_cpp/buffer/byte_buf_allocator.h"
#include "netty_cpp/buffer/internal/thread_cache.h"

namespace netty::internal {

class BufferSource {
 public:
  static BufferSource& pooledDefault() { return pooledDefault_; }
  static BufferSource& unpooledDefault() { return unpooledDefault_; }
  // For an allocator that a user makes, which must attach() and later detach().
  static BufferSource& create(MemoryKind kind) { return *new BufferSource(kind, /*isDefault=*/false); }

  static ByteBuf emptyBuffer() { return {emptyStorage_, 0, 0}; }

  // Tells AddressSanitizer that a buffer has grown within its block.
  static void expose(std::byte* data, int32_t capacity);

  // Without the shortcut every allocation takes the slow path, which alone offers buffers for sampling.
  static void useShortcut(bool use) {
    shortcutSource_.store(use ? &pooledDefault_ : nullptr, std::memory_order_relaxed);
  }

  void attach(ByteBufAllocator& allocator) { allocator_.store(&allocator, std::memory_order_release); }
  void detach() noexcept;
  ByteBufAllocator& allocator() const;

  ByteBuf allocate(int32_t capacity, int32_t maxCapacity);

  // Whether a buffer that shrinks to `capacity` stays in its block.
  bool keepsBlock(int32_t blockSize, int32_t capacity) const;

  ByteBufAllocatorMetric metric() const;

 private:
  constexpr BufferSource(MemoryKind kind, bool isDefault) : kind_(kind), isDefault_(isDefault) {}

  ByteBuf allocateSlowly(int32_t capacity, int32_t maxCapacity);
  static void dispose(BufferStorage& storage) noexcept;
  static void disposeSlowly(BufferStorage& storage) noexcept;
  void count(Usage change) noexcept;

  static constinit BufferSource pooledDefault_;
  static constinit BufferSource unpooledDefault_;
  static constinit BufferStorage emptyStorage_;
  static constinit std::atomic<const BufferSource*> shortcutSource_;

  const MemoryKind kind_;
  const bool isDefault_;
  std::atomic<ByteBufAllocator*> allocator_{nullptr};
  // The default sources count in each thread's cache instead, so that threads share no written cache line.
  std::atomic<int64_t> holders_{1};  // The live buffers and the allocator.
  std::atomic<int64_t> liveBytes_{0};
};

}  // namespace netty::internal
