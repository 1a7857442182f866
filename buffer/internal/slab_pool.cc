#include "netty_cpp/buffer/internal/slab_pool.h"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <new>

#include "netty_cpp/buffer/internal/size_classes.h"
#include "netty_cpp/util/internal/mutex.h"

namespace netty::internal {

// The header at the start of a mapping.
struct Slab {
  size_t size = 0;
  size_t uncut = 0;  // The offset of the first block never handed out. Pages past it are not resident yet.
  int32_t lent = 0;
  BlockList returned;
  Slab* previous = nullptr;
  Slab* next = nullptr;
};

namespace {

constexpr size_t kMinSlabSize = 256 << 10;
constexpr size_t kCacheLine = 64;
// Puts the first block's bytes on a cache line.
constexpr size_t kFirstBlockOffset = 2 * kCacheLine - sizeof(Block);
static_assert(sizeof(Slab) <= kFirstBlockOffset);

struct alignas(kCacheLine) SlabList {
  Mutex mutex;
  Slab* first ABSL_GUARDED_BY(mutex) = nullptr;
  Slab* last ABSL_GUARDED_BY(mutex) = nullptr;
  size_t bytes ABSL_GUARDED_BY(mutex) = 0;

  void pushFront(Slab& slab) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex) {
    slab.previous = nullptr;
    slab.next = first;
    (first != nullptr ? first->previous : last) = &slab;
    first = &slab;
    bytes += slab.size;
  }

  void remove(Slab& slab) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex) {
    (slab.previous != nullptr ? slab.previous->next : first) = slab.next;
    (slab.next != nullptr ? slab.next->previous : last) = slab.previous;
    bytes -= slab.size;
  }
};

struct Pool {
  SlabList withRoom[kSizeClassCount];  // Full slabs are in no list.
  SlabList spares;                     // This list is locked after one of the above, never before.
};

// The pool is never destroyed, since buffers may be released during exit.
Pool& pool() {
  static Pool& instance = *new Pool;
  return instance;
}

constinit std::atomic<int64_t> mapped{0};

std::byte* map(size_t size) {
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  mapped.fetch_add(static_cast<int64_t>(size), std::memory_order_relaxed);
  return static_cast<std::byte*>(memory);
}

void unmap(void* memory, size_t size) noexcept {
  // Splitting a mapping fails at the system's limit on their number. The pages can still be given up.
  if (munmap(memory, size) != 0) madvise(memory, size, MADV_DONTNEED);
  mapped.fetch_sub(static_cast<int64_t>(size), std::memory_order_relaxed);
}

size_t strideOf(int sizeClass) {
  const size_t stride = sizeof(Block) + sizeOfClass(sizeClass);
  return stride < 8 * kCacheLine ? stride : (stride + kCacheLine - 1) / kCacheLine * kCacheLine;
}

bool hasRoom(const Slab& slab, size_t stride) { return slab.returned.count > 0 || slab.uncut + stride <= slab.size; }

void* takeSpare(size_t size) {
  SlabList& spares = pool().spares;
  const MutexLock lock(spares.mutex);
  for (Slab* slab = spares.first; slab != nullptr; slab = slab->next) {
    if (slab->size != size) continue;
    spares.remove(*slab);
    return slab;
  }
  return nullptr;
}

Slab& newSlab(size_t stride) {
  const size_t size = std::max(kMinSlabSize, kFirstBlockOffset + stride);
  void* memory = takeSpare(size);
  if (memory == nullptr) {
    memory = map(size);
#ifdef MADV_NOHUGEPAGE
    madvise(memory, size, MADV_NOHUGEPAGE);  // Otherwise one small buffer could make 2 MiB resident.
#endif
  }
  return *new (memory) Slab{.size = size, .uncut = kFirstBlockOffset, .returned = {}};
}

// Drops the oldest spares until at most `limit` bytes of them are left.
void trimSpares(size_t limit) noexcept {
  SlabList& spares = pool().spares;
  MutexLock lock(spares.mutex);
  while (spares.bytes > limit) {
    Slab& oldest = *spares.last;
    spares.remove(oldest);
    lock.unlock();
    unmap(&oldest, oldest.size);
    lock.lock();
  }
}

Block& cut(Slab& slab, size_t stride) {
  ++slab.lent;
  if (slab.returned.count > 0) return slab.returned.pop();
  auto* block = new (reinterpret_cast<std::byte*>(&slab) + slab.uncut) Block;
  block->slab = &slab;
  slab.uncut += stride;
  return *block;
}

}  // namespace

void SlabPool::take(int sizeClass, int32_t count, BlockList& list) {
  const size_t stride = strideOf(sizeClass);
  SlabList& slabs = pool().withRoom[sizeClass];
  const MutexLock lock(slabs.mutex);
  if (slabs.first == nullptr) slabs.pushFront(newSlab(stride));
  for (; count > 0 && slabs.first != nullptr; --count) {
    Slab& slab = *slabs.first;
    list.push(cut(slab, stride));
    if (!hasRoom(slab, stride)) slabs.remove(slab);
  }
}

void SlabPool::give(int sizeClass, BlockList& list, int32_t keep) noexcept {
  if (list.count <= keep) return;
  const size_t stride = strideOf(sizeClass);
  SlabList& slabs = pool().withRoom[sizeClass];
  bool emptiedAny = false;
  MutexLock lock(slabs.mutex);
  while (list.count > keep) {
    Block& block = list.pop();
    Slab& slab = *block.slab;
    if (!hasRoom(slab, stride)) slabs.pushFront(slab);
    slab.returned.push(block);
    if (--slab.lent > 0) continue;
    slabs.remove(slab);
    SlabList& spares = pool().spares;
    const MutexLock sparesLock(spares.mutex);
    spares.pushFront(slab);
    emptiedAny = true;
  }
  lock.unlock();
  if (emptiedAny) trimSpares(kMaxSpareBytes);
}

Block& SlabPool::mapHuge(int32_t size) { return *new (map(sizeof(Block) + size)) Block; }

void SlabPool::unmapHuge(Block& block, int32_t size) noexcept { unmap(&block, sizeof(Block) + size); }

void SlabPool::unmapSpares() noexcept { trimSpares(0); }

int64_t SlabPool::mappedBytes() noexcept { return mapped.load(std::memory_order_relaxed); }

}  // namespace netty::internal
