// ByteBuf: a reader index and a writer index over a contiguous, counted block of bytes. The typed accessors are listed
// in abstract_byte_buf.h.
//
//   ByteBuf buf = ctx.alloc().buffer();
//   buf.writeInt(5).writeBytes("hello");
//   ByteBuf body = buf.readSlice(buf.readInt());
//
// Ownership: a ByteBuf is a move-only owner of its bytes, and the destructor releases them. slice(), duplicate() and
// retain() give another owner of the same bytes and allocate nothing. A shared buffer that changes its capacity, or
// discards its read bytes, takes a copy and leaves the other owners with the old bytes.
//
// Threads: like a std::string, except that different owners of the same bytes may be made, read and dropped on
// different threads. A ByteBuf may be relocated with memcpy.

#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <utility>

#include "absl/base/attributes.h"
#include "netty_cpp/buffer/abstract_byte_buf.h"
#include "netty_cpp/buffer/internal/buffer_storage.h"

namespace netty {

class ByteBufAllocator;

class ByteBuf : public internal::AbstractByteBuf<ByteBuf> {
 public:
  // A released buffer, to be assigned to. For a usable one with no bytes, see Unpooled::emptyBuffer().
  ByteBuf() = default;

  // For the library's allocators. The buffer becomes the first owner of storage that has just been opened.
  ByteBuf(internal::BufferStorage& storage, int32_t capacity, int32_t maxCapacity) noexcept
      : AbstractByteBuf(capacity, maxCapacity), storage_(&storage), data_(storage.data()) {}

  ByteBuf(ByteBuf&& other) noexcept
      : AbstractByteBuf(other), storage_(std::exchange(other.storage_, nullptr)), data_(other.data_) {}

  ByteBuf& operator=(ByteBuf&& other) noexcept {
    AbstractByteBuf::operator=(other);
    data_ = other.data_;
    internal::BufferStorage* previous = std::exchange(storage_, std::exchange(other.storage_, nullptr));
    if (previous != nullptr) previous->release();
    return *this;
  }

  ~ByteBuf() {
    if (storage_ != nullptr) storage_->release();
  }

  // False once released or moved from.
  bool isValid() const noexcept { return storage_ != nullptr; }

  // The number of owners of the bytes, or 0 if this is not one.
  int32_t refCnt() const noexcept { return isValid() ? static_cast<int32_t>(storage_->owners()) : 0; }
  bool isShared() const { return storage().owners() > 1; }

  // Lets go of the bytes before the destructor would. Returns true if that freed them.
  bool release() {
    live();
    return std::exchange(storage_, nullptr)->release();
  }

  // Where the buffer came from or, if that allocator is gone, the default one of its kind.
  ByteBufAllocator& alloc() const;

  // How much can be written without moving to a larger block, if the buffer is not shared.
  int32_t maxFastWritableBytes() const;

  // All of the bytes, with the same indexes.
  ByteBuf duplicate() const { return {duplicateState(), *storage_, data_}; }

  // The readable bytes or the given range, as a buffer that cannot grow.
  ByteBuf slice() const { return slice(readerIndex_, readableBytes()); }
  ByteBuf slice(int32_t index, int32_t length) const { return {sliceState(index, length), *storage_, data_ + index}; }

  // The same as `*this = source.slice(index, length)`, but it changes no count if both own the same bytes already.
  void assignSlice(const ByteBuf& source, int32_t index, int32_t length) {
    if (storage_ != source.storage_) [[unlikely]] {
      *this = source.slice(index, length);
      return;
    }
    AbstractByteBuf::operator=(source.sliceState(index, length));
    data_ = source.data_ + index;
  }

  // Direct access, valid until the buffer is resized or released. After filling the start of writableSpan(), advance
  // writerIndex().
  std::span<const std::byte> readableSpan() const ABSL_ATTRIBUTE_LIFETIME_BOUND {
    return spanAt(readerIndex(), readableBytes());
  }
  std::string_view readableView() const ABSL_ATTRIBUTE_LIFETIME_BOUND { return internal::asChars(readableSpan()); }
  std::span<std::byte> writableSpan() ABSL_ATTRIBUTE_LIFETIME_BOUND {
    checkMutable();
    return {data_ + writerIndex_, static_cast<size_t>(capacity_ - writerIndex_)};
  }

  // For ResourceLeakDetector.
  const internal::BufferStorage* storageOrNull() const noexcept { return storage_; }

 private:
  template <class Buffer>
  friend class internal::AbstractByteBuf;
  friend class CompositeByteBuf;

  // One more owner of `storage`.
  ByteBuf(const AbstractByteBuf& state, internal::BufferStorage& storage, std::byte* data) noexcept
      : AbstractByteBuf(state), storage_(&storage), data_(data) {
    storage.retain();
  }

  internal::BufferStorage& storage() const {
    live();
    return *storage_;
  }

  std::span<const std::byte> spanAt(int32_t index, int32_t length) const {
    return {data_ + index, static_cast<size_t>(length)};
  }
  void copyOut(int32_t index, std::span<std::byte> dst) const {
    internal::copyBytes({data_ + index, dst.size()}, dst.data());
  }
  void copyIn(int32_t index, std::span<const std::byte> src) { internal::copyBytes(src, data_ + index); }
  void fillZero(int32_t index, int32_t length) { std::memset(data_ + index, 0, length); }

  // The bytes from data_ to the end of the storage.
  int32_t room() const { return storage_->size() - static_cast<int32_t>(data_ - storage_->data()); }

  ByteBuf allocateLike(int32_t capacity, int32_t maxCapacity) const;
  ByteBuf resize(int32_t newCapacity);
  void discardPrefix(bool onlyIfCheap) { discardByMoving(onlyIfCheap); }
  void moveReadableToStart();

  internal::BufferStorage* storage_ = nullptr;
  std::byte* data_ = nullptr;
};

// Like ==, it looks at the readable bytes.
template <class H>
H AbslHashValue(H state, const ByteBuf& buf) {
  return H::combine(std::move(state), buf.readableView());
}

}  // namespace netty

template <>
struct std::hash<netty::ByteBuf> {
  size_t operator()(const netty::ByteBuf& buf) const { return std::hash<std::string_view>()(buf.readableView()); }
};
