#include "netty_cpp/util/internal/object_pool.h"

#include <pthread.h>

#include <array>

#include "absl/base/config.h"

namespace netty::internal {
namespace {

// Recycling would hide a use after free from AddressSanitizer, so there every block goes back to the heap.
#ifdef ABSL_HAVE_ADDRESS_SANITIZER
constexpr bool kRecycles = false;
#else
constexpr bool kRecycles = true;
#endif

// Promises, tasks and queue entries are small, and one write to each of 10,000 connections takes that many at once.
// The larger blocks are enough for the channels of a few hundred HTTP/2 streams that end in one turn.
constexpr size_t mostBytesOfList(size_t blockSize) { return blockSize <= 136 ? 1024 * 1024 : 256 * 1024; }

constinit thread_local bool threadHasOwner = false;

// Blocks of the largest size, for when the heap has none. Destructors queue their clean-up as pooled tasks, and cannot
// throw, so without these a moment's lack of memory would end the process.
struct Reserve {
  std::array<void*, 64> blocks{};
  size_t count = 0;
  bool isOpen = false;
};
constinit thread_local Reserve reserve;

void refillReserve(size_t blockSize) noexcept {
  while (reserve.isOpen && reserve.count < reserve.blocks.size()) {
    void* block = ::operator new(blockSize, std::nothrow);
    if (block == nullptr) return;
    reserve.blocks[reserve.count++] = block;
  }
}

}  // namespace

constinit thread_local ObjectPool::FreeList ObjectPool::lists_[kLists] = {};

// Opens a thread's lists, and at the thread's end closes them for good: later frees go to the heap.
class ObjectPool::ThreadOwner {
 public:
  // A pthread key does the clean-up, because a thread's first free may come from another key's destructor. By then it
  // is too late for a thread_local's destructor to run.
  static void open() {
    static pthread_key_t key;
    static const bool hasKey = pthread_key_create(&key, &close) == 0;
    if (!hasKey || pthread_setspecific(key, &threadHasOwner) != 0) return;
    reserve.isOpen = kRecycles;
    refillReserve(kMaxSize);
    for (size_t index = 0; index < kLists; ++index) {
      const size_t blockSize = blockSizeOf(index);
      lists_[index].room = kRecycles ? static_cast<int32_t>(mostBytesOfList(blockSize) / blockSize) : 0;
    }
  }

 private:
  static void close(void* /*value*/) {
    reserve.isOpen = false;
    while (reserve.count > 0) ::operator delete(reserve.blocks[--reserve.count]);
    for (FreeList& list : lists_) {
      list.room = 0;
      while (Block* block = list.head) {
        list.head = block->next;
        ::operator delete(block);
      }
    }
  }
};

void* ObjectPool::allocateFromHeap(size_t size) {
  const bool recycled = kRecycles && size <= kMaxSize;
  if (!recycled) return ::operator new(size);
  try {
    void* block = ::operator new(blockSizeOf(indexOf(size)));
    refillReserve(kMaxSize);
    return block;
  } catch (const std::bad_alloc&) {
    if (reserve.count == 0) throw;
    return reserve.blocks[--reserve.count];
  }
}

void ObjectPool::freeWithoutRoom(void* memory, size_t) noexcept {
  ::operator delete(memory);
  if (!threadHasOwner) {
    threadHasOwner = true;
    ThreadOwner::open();
  }
}

}  // namespace netty::internal
