// The counted block of memory behind one or more ByteBufs. Internal.
//
// To lend memory of your own to buffers without allocating, keep a BufferStorage (or a class derived from it) per
// block, and call wrap() each time the block is handed out.

#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

#include "netty_cpp/util/requirements.h"

namespace netty {

class ByteBuf;

namespace internal {

class BufferSource;

class BufferStorage {
 public:
  // Runs on whichever thread drops the last owner.
  using Disposer = void (*)(BufferStorage&) noexcept;

  BufferStorage() = default;

  // Storage of no bytes that is never counted or disposed of, so that threads do not contend on it.
  constexpr BufferStorage(BufferSource& source, std::byte* data) : source_(&source), data_(data) {}

  // Returns the first owner of `bytes`, all of them readable. If `maxCapacity` lets it grow, it moves into memory from
  // the default allocator. The storage must have no owner, and must stay where it is until `disposer` runs.
  ByteBuf wrap(std::span<std::byte> bytes, int32_t maxCapacity, Disposer disposer);
  ByteBuf wrap(std::span<std::byte> bytes, int32_t maxCapacity, Disposer disposer, BufferSource& source);

  // Starts a life with one owner.
  void open(BufferSource& source, std::byte* data, int32_t size, Disposer disposer) noexcept {
    owners_.store(1, std::memory_order_relaxed);
    size_ = size;
    disposer_ = disposer;
    source_ = &source;
    data_ = data;
  }

  // No sole-owner shortcut here: threads may duplicate one const buffer at the same time.
  void retain() noexcept {
    if (disposer_ != nullptr) owners_.fetch_add(1, std::memory_order_relaxed);
  }

  // Returns true if that was the last owner.
  bool release() noexcept {
    if (disposer_ == nullptr) return false;
    if (owners() != 1 && owners_.fetch_sub(1, std::memory_order_acq_rel) != 1) return false;
    disposer_(*this);
    return true;
  }

  uint32_t owners() const noexcept { return owners_.load(std::memory_order_acquire); }
  Disposer disposer() const noexcept { return disposer_; }
  // Only before the storage has been given to a buffer.
  void replaceDisposer(Disposer disposer) noexcept { disposer_ = disposer; }
  BufferSource& source() const noexcept { return *source_; }
  std::byte* data() const noexcept { return data_; }
  int32_t size() const noexcept { return size_; }

 private:
  std::atomic<uint32_t> owners_{1};
  int32_t size_ = 0;
  Disposer disposer_ = nullptr;
  BufferSource* source_ = nullptr;
  std::byte* data_ = nullptr;
};

}  // namespace internal
}  // namespace netty
