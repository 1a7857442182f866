// ParkedInput, the bytes that the kernel has received for one connection and that its handlers have not been given yet.
// An empty one owns no memory. For the loop's thread.
#pragma once

#include <cstdint>
#include <memory>
#include <new>
#include <utility>

#include "netty_cpp/buffer/byte_buf.h"
#include "netty_cpp/util/internal/object_pool.h"

namespace netty::internal {

class ParkedInput {
 public:
  ParkedInput() = default;
  ParkedInput(const ParkedInput&) = delete;
  // Destroying the list from its head would recurse.
  ~ParkedInput() {
    while (!isEmpty()) take();
  }

  bool isEmpty() const { return first_ == nullptr; }

  // False if there is no memory for the entry.
  bool add(ByteBuf bytes) noexcept {
    std::unique_ptr<Entry>& link = isEmpty() ? first_ : last_->next;
    try {
      link.reset(new Entry{{}, std::move(bytes), nullptr});
    } catch (const std::bad_alloc&) {
      return false;
    }
    last_ = link.get();
    return true;
  }

  ByteBuf take() {
    const std::unique_ptr<Entry> oldest = std::move(first_);
    first_ = std::move(oldest->next);
    return std::move(oldest->bytes);
  }

  // The capacity of all the buffers.
  int64_t memory() const {
    int64_t total = 0;
    for (const Entry* each = first_.get(); each != nullptr; each = each->next.get()) total += each->bytes.capacity();
    return total;
  }

 private:
  struct Entry : Pooled {
    ByteBuf bytes;
    std::unique_ptr<Entry> next;
  };

  std::unique_ptr<Entry> first_;
  Entry* last_ = nullptr;
};

}  // namespace netty::internal
