// Containers whose small blocks come from the object pool, for what is made and dropped with each stream or batch.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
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

// A first-in, first-out queue in a ring. Unlike a std::deque it takes no memory until it is used, and then little.
// Adding an element may move the others. An element's destructor may use the queue.
template <class T>
class PooledQueue {
 public:
  PooledQueue() = default;
  PooledQueue(const PooledQueue&) = delete;
  ~PooledQueue() {
    clear();
    dropRing();
  }

  bool empty() const noexcept { return size_ == 0; }
  size_t size() const noexcept { return size_; }
  T& operator[](size_t index) noexcept { return ring_[(first_ + index) & (capacity_ - 1)]; }
  T& front() noexcept { return ring_[first_]; }
  T& back() noexcept { return (*this)[size_ - 1]; }

  // The arguments must not be elements of the queue.
  template <class... Args>
  T& add(Args&&... args) {
    if (size_ == capacity_) grow();
    T* added = ::new (static_cast<void*>(&(*this)[size_])) T{std::forward<Args>(args)...};
    ++size_;
    return *added;
  }
  T takeFront() noexcept {
    T& first = front();
    first_ = (first_ + 1) & (capacity_ - 1);
    return take(first);
  }
  T takeBack() noexcept { return take(back()); }
  void clear() noexcept {
    while (!empty()) takeFront();
  }

 private:
  // A ring that a burst has made larger than this is given back once the queue is empty.
  static constexpr size_t kMostKeptBytes = 8 * 1024;

  T take(T& element) noexcept {
    T taken(std::move(element));
    std::destroy_at(&element);  // NOLINT(bugprone-use-after-move)
    if (--size_ == 0 && capacity_ * sizeof(T) > kMostKeptBytes) [[unlikely]]
      dropRing();
    return taken;
  }

  [[gnu::noinline]] void grow() {
    const uint32_t capacity = capacity_ == 0 ? 2 : 2 * capacity_;
    if (capacity == 0) throw std::bad_alloc();
    T* ring = PoolAllocator<T>().allocate(capacity);
    for (uint32_t i = 0; i < size_; ++i) {
      std::construct_at(ring + i, std::move((*this)[i]));
      std::destroy_at(&(*this)[i]);
    }
    dropRing();
    ring_ = ring;
    capacity_ = capacity;
  }

  void dropRing() noexcept {
    if (ring_ != nullptr) PoolAllocator<T>().deallocate(std::exchange(ring_, nullptr), capacity_);
    first_ = capacity_ = 0;
  }

  T* ring_ = nullptr;
  uint32_t first_ = 0;
  uint32_t size_ = 0;
  uint32_t capacity_ = 0;  // Zero or a power of two.
};

}  // namespace netty::internal
