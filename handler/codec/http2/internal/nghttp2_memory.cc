#include "netty_cpp/handler/codec/http2/internal/nghttp2_memory.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>

#include "netty_cpp/util/internal/object_pool.h"

namespace netty::internal {
namespace {

// Comes before each block, because the pool must be told the size of what is freed.
struct alignas(std::max_align_t) Prefix {
  size_t size;
};

Prefix* prefixOf(void* block) { return static_cast<Prefix*>(block) - 1; }

void* allocate(size_t size, void* /*userData*/) noexcept {
  if (size > PTRDIFF_MAX) return nullptr;
  try {
    return ::new (ObjectPool::allocate(sizeof(Prefix) + size)) Prefix{size} + 1;
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

void release(void* block, void* /*userData*/) noexcept {
  if (block != nullptr) ObjectPool::free(prefixOf(block), sizeof(Prefix) + prefixOf(block)->size);
}

void* allocateZeroed(size_t count, size_t size, void* userData) noexcept {
  size_t total = 0;
  void* block = __builtin_mul_overflow(count, size, &total) ? nullptr : allocate(total, userData);
  return block != nullptr ? std::memset(block, 0, total) : nullptr;
}

void* reallocate(void* old, size_t size, void* userData) noexcept {
  void* block = allocate(size, userData);
  if (block == nullptr || old == nullptr) return block;
  std::memcpy(block, old, std::min(size, prefixOf(old)->size));
  release(old, userData);
  return block;
}

}  // namespace

nghttp2_mem pooledNghttp2Memory() { return {nullptr, allocate, release, allocateZeroed, reallocate}; }

}  // namespace netty::internal
