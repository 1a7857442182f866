// The process-wide store of pooled blocks. It maps slabs from the system, cuts each into blocks of one size class, and
// unmaps them once empty, keeping a few as spares. Thread-safe; ThreadCache keeps threads away from its locks.

#pragma once

#include <cstddef>
#include <cstdint>

#include "netty_cpp/buffer/internal/buffer_storage.h"

namespace netty::internal {

struct Slab;

// The header in front of a block's bytes.
struct alignas(16) Block : BufferStorage {
  Slab* slab = nullptr;  // Null unless it was cut from one.
  Block* next = nullptr;

  std::byte* bytes() { return reinterpret_cast<std::byte*>(this + 1); }
};

// A stack of free blocks of one size class.
struct BlockList {
  Block* head = nullptr;
  int32_t count = 0;

  void push(Block& block) noexcept {
    block.next = head;
    head = &block;
    ++count;
  }

  Block& pop() noexcept {
    Block& block = *head;
    head = block.next;
    --count;
    return block;
  }
};

class SlabPool {
 public:
  static constexpr size_t kMaxSpareBytes = 8 << 20;

  // Adds between one and `count` blocks to `list`, or throws std::bad_alloc.
  static void take(int sizeClass, int32_t count, BlockList& list);
  // Takes blocks back until `keep` are left in `list`.
  static void give(int sizeClass, BlockList& list, int32_t keep) noexcept;

  // A mapping of its own, for a size that has no class.
  static Block& mapHuge(int32_t size);
  static void unmapHuge(Block& block, int32_t size) noexcept;

  static void unmapSpares() noexcept;
  static int64_t mappedBytes() noexcept;
};

}  // namespace netty::internal
