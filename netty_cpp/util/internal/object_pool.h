// Per-thread free lists for the small objects that messages and connections need: promises, tasks, channels.
//
//   struct Entry : internal::Pooled { ... };  // `new Entry` takes nothing from the heap in steady state.
//
// A block may be freed on any thread; it joins that thread's lists, which are bounded and emptied when the thread ends.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>

#include "netty_cpp/util/requirements.h"

namespace netty::internal {

class ObjectPool {
 public:
  static void* allocate(size_t size) {
    if (size <= kMaxSize) {
      FreeList& list = lists_[indexOf(size)];
      if (Block* block = list.head) [[likely]] {
        list.head = block->next;
        // After a burst, the blocks have left the nearest cache. Prefetching null would walk the page tables each time.
        __builtin_prefetch(block->next != nullptr ? block->next : block, /*rw=*/1);
        ++list.room;
        return block;
      }
    }
    return allocateFromHeap(size);
  }

  static void free(void* memory, size_t size) noexcept {
    if (size <= kMaxSize) {
      FreeList& list = lists_[indexOf(size)];
      if (list.room > 0) [[likely]] {
        list.head = ::new (memory) Block{list.head};
        --list.room;
        return;
      }
    }
    freeWithoutRoom(memory, size);
  }

  // Whether a block that was allocated with one of these sizes may be used, and freed, with the other.
  // Where the lists are off, as under AddressSanitizer, they have no room, and each block has just the size asked for.
  static bool blockServesBoth(size_t a, size_t b) {
    return a <= kMaxSize && indexOf(a) == indexOf(b) && lists_[indexOf(a)].room > 0;
  }

 private:
  struct Block {
    Block* next;
  };
  // A list starts with no room, so a thread's first free takes the slow path, which arranges the clean-up.
  struct FreeList {
    Block* head;
    int32_t room;
  };
  class ThreadOwner;

  // Blocks have 8, 24, 40, ... bytes. With the 8 bytes that glibc's malloc() puts before each, that leaves no gap.
  static constexpr size_t kStep = 16;
  static constexpr size_t kSmallest = 8;
  static constexpr size_t kLists = 49;
  static constexpr size_t kMaxSize = kSmallest + (kLists - 1) * kStep;

  static constexpr size_t indexOf(size_t size) { return (size + kStep - kSmallest - 1) / kStep; }
  static constexpr size_t blockSizeOf(size_t index) { return kSmallest + index * kStep; }
  static void* allocateFromHeap(size_t size);
  static void freeWithoutRoom(void* memory, size_t size) noexcept;

  static constinit thread_local FreeList lists_[kLists];
};

// Gives a class pooled `new` and `delete`. Deleting through a base needs a virtual destructor, which knows the size.
struct Pooled {
  // NOLINTNEXTLINE(misc-new-delete-overloads): an unsized delete would be preferred to the sized one.
  static void* operator new(size_t size) { return ObjectPool::allocate(size); }
  static void operator delete(void* memory, size_t size) noexcept { ObjectPool::free(memory, size); }
  static void* operator new(size_t size, std::align_val_t alignment) { return ::operator new(size, alignment); }
  static void operator delete(void* memory, std::align_val_t alignment) noexcept {
    ::operator delete(memory, alignment);
  }
};

}  // namespace netty::internal
