// CompositeByteBuf: several ByteBufs seen as one, without a copy. It has the accessors of abstract_byte_buf.h.
//
//   CompositeByteBuf message = ctx.alloc().compositeBuffer();
//   message.addComponents(true, std::move(header), std::move(body));
//   ctx.write(std::move(message));
//
// It is move-only, and owns its components. Its slices and duplicates share their bytes, but not the list: a component
// added to one does not appear in another. Threads are as for ByteBuf.

#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "netty_cpp/buffer/byte_buf.h"
#include "netty_cpp/buffer/byte_buf_allocator.h"

namespace netty {

class CompositeByteBuf : public internal::AbstractByteBuf<CompositeByteBuf> {
 public:
  // A released buffer, to be assigned to.
  CompositeByteBuf() = default;

  // Whenever there are more than `maxNumComponents`, they are all joined into one. That one has room to grow at its
  // ends, so adding components there takes linear time.
  explicit CompositeByteBuf(ByteBufAllocator& alloc,
                            int32_t maxNumComponents = ByteBufAllocator::kDefaultMaxComponents);

  CompositeByteBuf(CompositeByteBuf&& other) noexcept = default;
  CompositeByteBuf& operator=(CompositeByteBuf&& other) noexcept;

  bool isValid() const noexcept { return anchor_.isValid(); }
  // The number of duplicates and slices of this composite, itself included.
  int32_t refCnt() const noexcept { return anchor_.refCnt(); }
  bool release();
  ByteBufAllocator& alloc() const { return anchor_.alloc(); }
  int32_t maxFastWritableBytes() const { return writableBytes(); }

  CompositeByteBuf duplicate() const;
  CompositeByteBuf slice() const { return slice(readerIndex_, readableBytes()); }
  CompositeByteBuf slice(int32_t index, int32_t length) const;

  // Adds the readable bytes of a buffer at the end of the capacity, or before component `cIndex`. As in Netty, they
  // become readable only if `increaseWriterIndex` is true. On failure `buffer` is left with the caller.
  CompositeByteBuf& addComponent(ByteBuf&& buffer) { return addComponent(false, std::move(buffer)); }
  CompositeByteBuf& addComponent(bool increaseWriterIndex, ByteBuf&& buffer) {
    return addComponent(increaseWriterIndex, numComponents(), std::move(buffer));
  }
  CompositeByteBuf& addComponent(int32_t cIndex, ByteBuf&& buffer) {
    return addComponent(false, cIndex, std::move(buffer));
  }
  CompositeByteBuf& addComponent(bool increaseWriterIndex, int32_t cIndex, ByteBuf&& buffer);

  CompositeByteBuf& addComponents(bool increaseWriterIndex, std::vector<ByteBuf> buffers);
  template <std::same_as<ByteBuf>... Buffers>
  CompositeByteBuf& addComponents(bool increaseWriterIndex, Buffers&&... buffers) {
    (insert(increaseWriterIndex, numComponents(), std::forward<Buffers>(buffers)), ...);
    return enforceComponentLimit();
  }
  template <std::same_as<ByteBuf>... Buffers>
  CompositeByteBuf& addComponents(Buffers&&... buffers) {
    return addComponents(false, std::forward<Buffers>(buffers)...);
  }

  // Adds the pieces of another composite's readable bytes.
  CompositeByteBuf& addFlattenedComponents(bool increaseWriterIndex, CompositeByteBuf buffer) {
    return addComponents(increaseWriterIndex, buffer.decompose());
  }

  // The indexes stay where they are, unless the smaller capacity cuts them down.
  CompositeByteBuf& removeComponent(int32_t cIndex) { return removeComponents(cIndex, 1); }
  CompositeByteBuf& removeComponents(int32_t cIndex, int32_t count);

  // Drops the components that were read to their end, and moves the indexes and marks down.
  CompositeByteBuf& discardReadComponents();

  // Copies all components, or `count` of them, into one.
  CompositeByteBuf& consolidate() { return consolidate(0, numComponents()); }
  CompositeByteBuf& consolidate(int32_t cIndex, int32_t count);

  int32_t numComponents() const;
  int32_t maxNumComponents() const;
  int32_t toComponentIndex(int32_t offset) const;
  int32_t toByteIndex(int32_t cIndex) const;

  // Slices of components.
  ByteBuf component(int32_t cIndex) const;
  ByteBuf componentAtOffset(int32_t offset) const { return component(toComponentIndex(offset)); }

  // The readable bytes or the given range, as non-empty slices. To look without owning, use forEachSpan().
  std::vector<ByteBuf> decompose() const { return decompose(readerIndex_, readableBytes()); }
  std::vector<ByteBuf> decompose(int32_t offset, int32_t length) const;

  // The readable bytes as one buffer that can grow. They are shared if they lie in one writable component, and copied
  // otherwise.
  ByteBuf join() const;

 private:
  template <class Buffer>
  friend class internal::AbstractByteBuf;

  struct Component {
    ByteBuf bytes;  // A slice.
    int32_t begin;

    int32_t end() const { return begin + bytes.capacity_; }
  };

  CompositeByteBuf(const AbstractByteBuf& state, const CompositeByteBuf& origin);

  void checkComponentRange(int32_t cIndex, int32_t count) const;
  int32_t findComponent(int32_t offset) const;
  void insert(bool increaseWriterIndex, int32_t cIndex, ByteBuf&& buffer);
  CompositeByteBuf& enforceComponentLimit();
  // Copies the other components next to the one that lies in block_. False if they do not fit there.
  bool joinInBlock();
  void joinInNewBlock();
  void dropBlockIfUnused();
  // Recomputes the offsets from component `cIndex` on, and the capacity.
  void layOutFrom(int32_t cIndex);
  // Calls `visitor(component, indexInComponent, length)` for each part of a valid range.
  template <class Visitor>
  void forEachPart(int32_t index, int32_t length, Visitor visitor) const;
  void checkPartsMutable(int32_t index, int32_t length) const;

  std::span<const std::byte> spanAt(int32_t index, int32_t length) const;
  void copyOut(int32_t index, std::span<std::byte> dst) const;
  void copyIn(int32_t index, std::span<const std::byte> src);
  void fillZero(int32_t index, int32_t length);
  ByteBuf allocateLike(int32_t capacity, int32_t maxCapacity) const {
    return anchor_.allocateLike(capacity, maxCapacity);
  }
  CompositeByteBuf resize(int32_t newCapacity);
  void discardPrefix(bool onlyIfCheap);
  void moveReadableToStart();

  ByteBuf
      anchor_;  // Has no bytes. It says whether this is released, and leads to the allocator however long that lives.
  std::vector<Component> components_;
  // The memory of the last join. Its indexes enclose what has been handed out, and no other owner can reach the rest.
  ByteBuf block_;
  int32_t maxNumComponents_ = 0;
};

// Equal composites may be cut in different places, so this joins the bytes.
template <class H>
H AbslHashValue(H state, const CompositeByteBuf& buf) {
  return H::combine(std::move(state), buf.join());
}

}  // namespace netty
