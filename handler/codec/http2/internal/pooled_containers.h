// Standard containers whose small blocks come from the object pool, since each stream makes and drops several.
// Internal.
#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "netty_cpp/util/internal/object_pool.h"

namespace netty::internal {

template <class T>
struct PoolAllocator {
  using value_type = T;

  PoolAllocator() = default;
  template <class U>
  PoolAllocator(const PoolAllocator<U>&) noexcept {}

  // NOLINTBEGIN(bugprone-sizeof-expression): T may be a pointer.
  T* allocate(size_t count) { return static_cast<T*>(ObjectPool::allocate(count * sizeof(T))); }
  void deallocate(T* block, size_t count) noexcept { ObjectPool::free(static_cast<void*>(block), count * sizeof(T)); }
  // NOLINTEND(bugprone-sizeof-expression)
  bool operator==(const PoolAllocator&) const = default;
};

template <class T>
using PooledVector = std::vector<T, PoolAllocator<T>>;
template <class T>
using PooledDeque = std::deque<T, PoolAllocator<T>>;
template <class K, class V>
using PooledMap = std::unordered_map<K, V, std::hash<K>, std::equal_to<K>, PoolAllocator<std::pair<const K, V>>>;

}  // namespace netty::internal
