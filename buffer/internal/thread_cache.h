// Each thread's own free blocks, and its share of the default allocators' metrics.
//
// A freed block joins the cache of the thread that frees it, wherever it came from. What overflows goes back to the
// SlabPool, which is how blocks return from a consumer to a producer.

#pragma once

#include <atomic>
#include <cstdint>

#include "netty_cpp/buffer/internal/size_classes.h"
#include "netty_cpp/buffer/internal/slab_pool.h"

namespace netty::internal {

enum class MemoryKind : uint8_t { kPooled, kUnpooled };

struct Usage {
  int64_t buffers = 0;
  int64_t bytes = 0;
};

class ThreadCache {
 public:
  static constexpr int32_t kMaxBytes = 4 << 20;

  // The default pooled allocator's usual cases, which call nothing. Null, or false, if it must go the long way.

  static Block* takeCachedAndCount(int sizeClass) noexcept {
    ThreadCache* cache = current_;
    if (cache == nullptr || cache->bins_[sizeClass].blocks.count == 0) return nullptr;
    const int32_t size = sizeOfClass(sizeClass);
    cache->cachedBytes_ -= size;
    cache->tallies_[static_cast<int>(MemoryKind::kPooled)].add({1, size});
    return &cache->bins_[sizeClass].blocks.pop();
  }

  static bool cacheAndCount(Block& block) noexcept {
    ThreadCache* cache = current_;
    if (cache == nullptr) return false;
    const int32_t size = block.size();
    Bin& bin = cache->bins_[sizeClassOf(size)];
    if (bin.blocks.count >= bin.limit || cache->cachedBytes_ + size > kMaxBytes) return false;
    bin.blocks.push(block);
    cache->cachedBytes_ += size;
    cache->tallies_[static_cast<int>(MemoryKind::kPooled)].add({-1, -size});
    return true;
  }

  // These work at any point in a thread's life, after its cache is gone too.

  static Block& take(int sizeClass);
  static void give(Block& block) noexcept;
  static void count(MemoryKind kind, Usage change) noexcept;

  // The sum of what all threads, living or not, have counted.
  static Usage total(MemoryKind kind);

  // Empties the calling thread's cache.
  static void trim() noexcept;

 private:
  struct Bin {
    BlockList blocks;
    int32_t limit = 0;
    int32_t overflows = 0;  // Since the bin was last found empty.
  };

  // Has one writer at a time, so it needs no read-modify-write instruction.
  struct Tally {
    std::atomic<int64_t> buffers{0};
    std::atomic<int64_t> bytes{0};

    void add(Usage change) noexcept {
      buffers.store(buffers.load(std::memory_order_relaxed) + change.buffers, std::memory_order_relaxed);
      bytes.store(bytes.load(std::memory_order_relaxed) + change.bytes, std::memory_order_relaxed);
    }
    Usage read() const noexcept {
      return {buffers.load(std::memory_order_relaxed), bytes.load(std::memory_order_relaxed)};
    }
  };

  struct Registry;

  ThreadCache();

  static Registry& registry();
  // The calling thread's cache, made if need be. Null if the thread is ending, or memory is short.
  static ThreadCache* attach() noexcept;
  static void detach(void* cache) noexcept;

  void overflow(int sizeClass) noexcept;
  void shrink(int sizeClass, int32_t keep) noexcept;

  static inline constinit thread_local ThreadCache* current_ = nullptr;

  int32_t cachedBytes_ = 0;
  Tally tallies_[2];
  Bin bins_[kSizeClassCount];
  ThreadCache* next_ = nullptr;
};

}  // namespace netty::internal
