#include "netty_cpp/buffer/internal/thread_cache.h"

#include <pthread.h>

#include <algorithm>
#include <new>
#include <utility>

#include "netty_cpp/util/internal/mutex.h"

namespace netty::internal {
namespace {

constexpr int32_t kMaxBinBytes = 2 << 20;
constexpr int32_t kMaxBinBlocks = 1024;
constexpr int32_t kDrainingBinBlocks = 8;
constexpr int32_t kOverflowsBeforeDraining = 4;
constexpr int32_t kRefillBytes = 32 << 10;
constexpr int32_t kMaxRefillBlocks = 32;

constinit thread_local bool threadIsEnding = false;

int32_t fullLimitOf(int sizeClass) { return std::min(kMaxBinBytes / sizeOfClass(sizeClass), kMaxBinBlocks); }

}  // namespace

struct ThreadCache::Registry {
  Mutex mutex;
  ThreadCache* first ABSL_GUARDED_BY(mutex) = nullptr;
  Tally orphaned[2] ABSL_GUARDED_BY(mutex);  // Threads count here if they have no cache, or no longer have one.
  // A key's destructor runs after those of thread_local objects, which may own buffers, and not at all during exit().
  pthread_key_t key = {};
  bool hasKey = pthread_key_create(&key, &ThreadCache::detach) == 0;
};

ThreadCache::ThreadCache() {
  for (int sizeClass = 0; sizeClass < kSizeClassCount; ++sizeClass) bins_[sizeClass].limit = fullLimitOf(sizeClass);
}

ThreadCache::Registry& ThreadCache::registry() {
  static Registry& instance = *new Registry;
  return instance;
}

ThreadCache* ThreadCache::attach() noexcept {
  if (current_ != nullptr || threadIsEnding) return current_;
  Registry& all = registry();
  auto* cache = new (std::nothrow) ThreadCache;
  if (cache == nullptr || !all.hasKey || pthread_setspecific(all.key, cache) != 0) {
    delete cache;
    return nullptr;
  }
  const MutexLock lock(all.mutex);
  cache->next_ = std::exchange(all.first, cache);
  return current_ = cache;
}

void ThreadCache::detach(void* /*cache*/) noexcept {
  trim();
  threadIsEnding = true;
  ThreadCache* cache = std::exchange(current_, nullptr);
  Registry& all = registry();
  const MutexLock lock(all.mutex);
  for (int kind = 0; kind < 2; ++kind) all.orphaned[kind].add(cache->tallies_[kind].read());
  ThreadCache** link = &all.first;
  while (*link != cache) link = &(*link)->next_;
  *link = cache->next_;
  delete cache;
}

Block& ThreadCache::take(int sizeClass) {
  ThreadCache* cache = attach();
  if (cache == nullptr) {
    BlockList one;
    SlabPool::take(sizeClass, 1, one);
    return one.pop();
  }
  const int32_t size = sizeOfClass(sizeClass);
  Bin& bin = cache->bins_[sizeClass];
  if (bin.blocks.count == 0) {
    bin.limit = fullLimitOf(sizeClass);
    bin.overflows = 0;
    SlabPool::take(sizeClass, std::clamp(kRefillBytes / size, 1, kMaxRefillBlocks), bin.blocks);
    cache->cachedBytes_ += bin.blocks.count * size;
  }
  cache->cachedBytes_ -= size;
  return bin.blocks.pop();
}

void ThreadCache::give(Block& block) noexcept {
  const int sizeClass = sizeClassOf(block.size());
  ThreadCache* cache = current_;
  if (cache == nullptr) {
    BlockList one;
    one.push(block);
    return SlabPool::give(sizeClass, one, 0);
  }
  cache->bins_[sizeClass].blocks.push(block);
  cache->cachedBytes_ += block.size();
  cache->overflow(sizeClass);
}

void ThreadCache::count(MemoryKind kind, Usage change) noexcept {
  if (ThreadCache* cache = attach()) return cache->tallies_[static_cast<int>(kind)].add(change);
  Registry& all = registry();
  const MutexLock lock(all.mutex);
  all.orphaned[static_cast<int>(kind)].add(change);
}

void ThreadCache::overflow(int sizeClass) noexcept {
  Bin& bin = bins_[sizeClass];
  if (bin.blocks.count > bin.limit) {
    // Overflow upon overflow means that a burst is draining. Each block kept could pin a slab of its own, so keep few.
    if (bin.overflows < kOverflowsBeforeDraining) {
      ++bin.overflows;
    } else {
      bin.limit = std::min(bin.limit, kDrainingBinBlocks);
    }
    shrink(sizeClass, bin.limit / 2);
  }
  if (cachedBytes_ <= kMaxBytes) return;
  for (int each = 0; each < kSizeClassCount; ++each) shrink(each, bins_[each].blocks.count / 2);
}

void ThreadCache::shrink(int sizeClass, int32_t keep) noexcept {
  BlockList& blocks = bins_[sizeClass].blocks;
  cachedBytes_ -= (blocks.count - keep) * sizeOfClass(sizeClass);
  SlabPool::give(sizeClass, blocks, keep);
}

Usage ThreadCache::total(MemoryKind kind) {
  Registry& all = registry();
  const MutexLock lock(all.mutex);
  Usage sum = all.orphaned[static_cast<int>(kind)].read();
  for (const ThreadCache* cache = all.first; cache != nullptr; cache = cache->next_) {
    const Usage share = cache->tallies_[static_cast<int>(kind)].read();
    sum.buffers += share.buffers;
    sum.bytes += share.bytes;
  }
  return sum;
}

void ThreadCache::trim() noexcept {
  if (current_ == nullptr) return;
  for (int sizeClass = 0; sizeClass < kSizeClassCount; ++sizeClass) current_->shrink(sizeClass, 0);
}

}  // namespace netty::internal
