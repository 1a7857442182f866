// Each thread's own free blocks, and its share of the default allocators' metrics.
//
// A freed block joins the cache of the thread that frees it, wherever it came from. What overflows goes back to the
// SlabPool, which is how blocks return from a consumer to a producer.

#pragma once

#include <atomic>
#include <cstdint>

#include "netty_cpp/buffer/size_classes.h"
#include "netty_cpp/buffer/slab_pool.h"

namespace netty::internal {

enum class MemoryKind : uint8_t { kPooled, kUnpooled };

struct Usage {
  int64_t buffers = 0;
  int64_t bytes = 0;
};

class ThreadCache {
 public:
  static constexpr int32_t kMaxBytes = 4 << 20;

  // These work at any point in a thread's life, after its cache is gone too.

  static Block& take(int sizeClass) {
    ThreadCache* cache = current_;
    if (cache == nullptr || cache->bins_[sizeClass].blocks.count == 0) [[unlikely]]
      return takeSlowly(sizeClass);
    cache->cachedBytes_ -= sizeOfClass(sizeClass);
    return cache->bins_[sizeClass].blocks.pop();
  }

  static void give(Block& block) noexcept {
    const int sizeClass = sizeClassOf(block.size());
    ThreadCache* cache = current_;
    if (cache == nullptr) [[unlikely]]
      return giveWithoutCache(sizeClass, block);
    Bin& bin = cache->bins_[sizeClass];
    bin.blocks.push(block);
    cache->cachedBytes_ += block.size();
    if (bin.blocks.count > bin.limit || cache->cachedBytes_ > kMaxBytes) [[unlikely]]
      cache->overflow(sizeClass);
  }

  static void count(MemoryKind kind, Usage change) noexcept {
    ThreadCache* cache = current_;
    if (cache == nullptr) [[unlikely]]
      return countWithoutCache(kind, change);
    cache->tallies_[static_cast<int>(kind)].add(change);
  }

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

  static Block& takeSlowly(int sizeClass);
  static void giveWithoutCache(int sizeClass, Block& block) noexcept;
  static void countWithoutCache(MemoryKind kind, Usage change) noexcept;
  void overflow(int sizeClass) noexcept;
  void shrink(int sizeClass, int32_t keep) noexcept;

  static inline constinit thread_local ThreadCache* current_ = nullptr;

  int32_t cachedBytes_ = 0;
  Tally tallies_[2];
  Bin bins_[kSizeClassCount];
  ThreadCache* next_ = nullptr;
};

}  // namespace netty::internal
