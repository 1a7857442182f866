// The indexes and accessors that ByteBuf and CompositeByteBuf share. Include the header of one of those.
//
//   0 <= discardable <= readerIndex <= readable <= writerIndex <= writable <= capacity <= maxCapacity
//
// get* and set* take an index anywhere below the capacity and leave both indexes alone. read* and write* advance their
// index, and write* grows the buffer. Numbers are big-endian unless the name ends in LE, and have Java's types.
//
// A range that does not fit throws IndexOutOfBoundsException, a write to a read-only buffer ReadOnlyBufferException,
// and any use of a released buffer IllegalReferenceCountException.

#pragma once

#include <bit>
#include <compare>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "netty_cpp/buffer/buffer_errors.h"
#include "netty_cpp/buffer/byte_processor.h"
#include "netty_cpp/buffer/byte_span.h"
#include "netty_cpp/buffer/internal/wire_format.h"
#include "netty_cpp/util/charset_util.h"
#include "netty_cpp/util/formatting.h"

// Defines a method that returns the buffer. On a temporary the result is still movable, so that
// `ctx.write(alloc.buffer().writeInt(1))` compiles.
#define NETTY_CHAINED(name, parameters, ...) \
  Buffer& name parameters& {                 \
    __VA_ARGS__;                             \
    return self();                           \
  }                                          \
  Buffer&& name parameters&& {               \
    __VA_ARGS__;                             \
    return std::move(self());                \
  }

#define NETTY_READERS(Name, Type, Format)                                                                \
  Type get##Name(int32_t index) const { return load<Type, Format>(checkedRange(index, Format::kSize)); } \
  Type read##Name() { return load<Type, Format>(consume(Format::kSize)); }

#define NETTY_ACCESSORS(Name, Result, Argument, Format)                     \
  NETTY_READERS(Name, Result, Format)                                       \
  NETTY_CHAINED(set##Name, (int32_t index, Argument value), checkMutable(); \
                store<Format>(checkedRange(index, Format::kSize), value))   \
  NETTY_CHAINED(write##Name, (Argument value), appendNumber<Format>(value))

namespace netty {

class ByteBuf;
class CompositeByteBuf;

// ByteBuf or CompositeByteBuf, or a reference to one.
template <class T>
concept AnyByteBuf =
    std::is_same_v<std::remove_cvref_t<T>, ByteBuf> || std::is_same_v<std::remove_cvref_t<T>, CompositeByteBuf>;

namespace internal {

// `Buffer` supplies isValid(), duplicate(), slice(index, length), maxFastWritableBytes(), and these, which check
// nothing:
//   spanAt(index, length)   the longest contiguous start of that range
//   copyOut, copyIn, fillZero
//   resize(capacity)        returns something that keeps the previous bytes alive
//   allocateLike(capacity, maxCapacity), discardPrefix()
//   moveReadableToStart()   leaves the indexes, and the bytes of other owners, as they are
template <class Buffer>
class AbstractByteBuf {
  template <int32_t kBytes>
  using Signed = WireFormat<kBytes, true>;
  template <int32_t kBytes>
  using Unsigned = WireFormat<kBytes, false>;
  template <int32_t kBytes>
  using SignedLE = WireFormat<kBytes, true, std::endian::little>;
  template <int32_t kBytes>
  using UnsignedLE = WireFormat<kBytes, false, std::endian::little>;

 public:
  // Capacity.

  int32_t capacity() const { return live().capacity_; }
  int32_t maxCapacity() const { return live().sliced_ ? capacity_ : static_cast<int32_t>(maxCapacity_); }
  bool isReadOnly() const { return live().readOnly_; }

  // Shrinking cuts the indexes down to fit. A slice throws UnsupportedOperationException.
  NETTY_CHAINED(capacity, (int32_t newCapacity), setCapacity(newCapacity))
  NETTY_CHAINED(ensureWritable, (int32_t minWritableBytes), reserve(minWritableBytes))

  // Returns 0 if there was room, 2 if the buffer grew enough, 1 if it cannot and is unchanged, and 3 if it cannot but
  // `force` made it grow to maxCapacity().
  int32_t ensureWritable(int32_t minWritableBytes, bool force);

  // Indexes.

  int32_t readerIndex() const { return live().readerIndex_; }
  int32_t writerIndex() const { return live().writerIndex_; }
  int32_t readableBytes() const { return writerIndex() - readerIndex_; }
  int32_t writableBytes() const { return capacity() - writerIndex_; }
  int32_t maxWritableBytes() const { return maxCapacity() - writerIndex_; }
  bool isReadable(int32_t size = 1) const { return readableBytes() >= size; }
  bool isWritable(int32_t size = 1) const { return writableBytes() >= size && !readOnly_; }

  NETTY_CHAINED(readerIndex, (int32_t index), moveIndexes(index, writerIndex_))
  NETTY_CHAINED(writerIndex, (int32_t index), moveIndexes(readerIndex_, index))
  NETTY_CHAINED(setIndex, (int32_t reader, int32_t writer), moveIndexes(reader, writer))
  NETTY_CHAINED(clear, (), moveIndexes(0, 0))
  NETTY_CHAINED(skipBytes, (int32_t length), consume(length))
  NETTY_CHAINED(markReaderIndex, (), markedReaderIndex_ = readerIndex())
  NETTY_CHAINED(markWriterIndex, (), markedWriterIndex_ = writerIndex())
  NETTY_CHAINED(resetReaderIndex, (), moveIndexes(markedReaderIndex_, writerIndex_))
  NETTY_CHAINED(resetWriterIndex, (), moveIndexes(readerIndex_, markedWriterIndex_))

  // Moves the readable bytes to index 0, and the indexes and marks with them. A shared buffer moves them to new
  // memory, and the other owners keep the old bytes.
  NETTY_CHAINED(discardReadBytes, (), self().discardPrefix(/*onlyIfCheap=*/false))
  // The same, but only if that copies little for what it frees. A read-only buffer never copies.
  NETTY_CHAINED(discardSomeReadBytes, (), self().discardPrefix(/*onlyIfCheap=*/true))

  // Numbers. Each NETTY_ACCESSORS line defines getX(index), readX(), setX(index, value) and writeX(value); each
  // NETTY_READERS line the first two. Setters ignore the high bits that do not fit.

  NETTY_ACCESSORS(Boolean, bool, bool, Unsigned<1>)
  NETTY_ACCESSORS(Byte, int8_t, int32_t, Signed<1>)
  NETTY_ACCESSORS(Char, char16_t, int32_t, Unsigned<2>)
  NETTY_ACCESSORS(Short, int16_t, int32_t, Signed<2>)
  NETTY_ACCESSORS(ShortLE, int16_t, int32_t, SignedLE<2>)
  NETTY_ACCESSORS(Medium, int32_t, int32_t, Signed<3>)
  NETTY_ACCESSORS(MediumLE, int32_t, int32_t, SignedLE<3>)
  NETTY_ACCESSORS(Int, int32_t, int32_t, Signed<4>)
  NETTY_ACCESSORS(IntLE, int32_t, int32_t, SignedLE<4>)
  NETTY_ACCESSORS(Long, int64_t, int64_t, Signed<8>)
  NETTY_ACCESSORS(LongLE, int64_t, int64_t, SignedLE<8>)
  NETTY_ACCESSORS(Float, float, float, Unsigned<4>)
  NETTY_ACCESSORS(FloatLE, float, float, UnsignedLE<4>)
  NETTY_ACCESSORS(Double, double, double, Unsigned<8>)
  NETTY_ACCESSORS(DoubleLE, double, double, UnsignedLE<8>)
  NETTY_READERS(UnsignedByte, int16_t, Unsigned<1>)
  NETTY_READERS(UnsignedShort, int32_t, Unsigned<2>)
  NETTY_READERS(UnsignedShortLE, int32_t, UnsignedLE<2>)
  NETTY_READERS(UnsignedMedium, int32_t, Unsigned<3>)
  NETTY_READERS(UnsignedMediumLE, int32_t, UnsignedLE<3>)
  NETTY_READERS(UnsignedInt, int64_t, Unsigned<4>)
  NETTY_READERS(UnsignedIntLE, int64_t, UnsignedLE<4>)

  // Bytes to and from memory: all of the given string, vector, array or span. The source may lie in this buffer.

  const Buffer& getBytes(int32_t index, MutableBytes dst) const {
    self().copyOut(checkedRange(index, std::ssize(dst)), dst);
    return self();
  }
  NETTY_CHAINED(readBytes, (MutableBytes dst), self().copyOut(consume(std::ssize(dst)), dst))
  NETTY_CHAINED(setBytes, (int32_t index, ConstBytes src), checkMutable();
                self().copyIn(checkedRange(index, std::ssize(src)), src))
  NETTY_CHAINED(writeBytes, (ConstBytes src), append(src, std::ssize(src)))
  NETTY_CHAINED(setZero, (int32_t index, int32_t length), zero(index, length))
  NETTY_CHAINED(writeZero, (int32_t length), appendZero(length))

  // Bytes to and from another buffer. Unless its index is given, the other buffer's own index is used and advanced.
  // Unless a length is given, `src` is drained and `dst` is filled to its capacity.

  const Buffer& getBytes(int32_t index, AnyByteBuf auto&& dst, int32_t dstIndex, int32_t length) const {
    dst.setBytes(dstIndex, self(), checkedRange(index, length), length);
    return self();
  }
  const Buffer& getBytes(int32_t index, AnyByteBuf auto&& dst, int32_t length) const {
    getBytes(index, dst, dst.writerIndex(), length);
    dst.writerIndex_ += length;
    return self();
  }
  const Buffer& getBytes(int32_t index, AnyByteBuf auto&& dst) const {
    return getBytes(index, dst, dst.writableBytes());
  }

  NETTY_CHAINED(readBytes, (AnyByteBuf auto&& dst, int32_t dstIndex, int32_t length),
                getBytes(checkedReadable(length), dst, dstIndex, length);
                readerIndex_ += length)
  NETTY_CHAINED(readBytes, (AnyByteBuf auto&& dst, int32_t length), getBytes(checkedReadable(length), dst, length);
                readerIndex_ += length)
  NETTY_CHAINED(readBytes, (AnyByteBuf auto&& dst), readBytes(dst, dst.writableBytes()))

  NETTY_CHAINED(setBytes, (int32_t index, const AnyByteBuf auto& src, int32_t srcIndex, int32_t length), checkMutable();
                copyFrom(checkedRange(index, length), src, srcIndex, length))
  NETTY_CHAINED(setBytes, (int32_t index, AnyByteBuf auto&& src, int32_t length), checkedRange(index, length);
                setBytes(index, src, src.checkedReadable(length), length); src.skipBytes(length))
  NETTY_CHAINED(setBytes, (int32_t index, AnyByteBuf auto&& src), setBytes(index, src, src.readableBytes()))

  NETTY_CHAINED(writeBytes, (const AnyByteBuf auto& src, int32_t srcIndex, int32_t length), reserve(length);
                copyFrom(writerIndex_, src, srcIndex, length); writerIndex_ += length)
  NETTY_CHAINED(writeBytes, (AnyByteBuf auto&& src, int32_t length),
                writeBytes(src, src.checkedReadable(length), length);
                src.skipBytes(length))
  NETTY_CHAINED(writeBytes, (AnyByteBuf auto&& src), writeBytes(src, src.readableBytes()))

  // Calls `visitor(std::span<const std::byte>)` on each contiguous, non-empty piece of the readable bytes or the given
  // range, in order. The visitor must not resize or release this buffer.
  template <class Visitor>
  void forEachSpan(Visitor&& visitor) const {
    forEachSpan(readerIndex_, readableBytes(), visitor);
  }
  template <class Visitor>
  void forEachSpan(int32_t index, int32_t length, Visitor&& visitor) const {
    for (const int32_t end = checkedRange(index, length) + length; index < end;) {
      const std::span<const std::byte> piece = self().spanAt(index, end - index);
      visitor(piece);
      index += static_cast<int32_t>(piece.size());
    }
  }

  // Text. Lengths and results count bytes in the buffer.

  std::string getCharSequence(int32_t index, int32_t length, Charset charset = CharsetUtil::kUtf8) const;
  std::string readCharSequence(int32_t length, Charset charset = CharsetUtil::kUtf8);
  std::string readString(int32_t length, Charset charset = CharsetUtil::kUtf8) {
    return readCharSequence(length, charset);
  }
  int32_t setCharSequence(int32_t index, std::string_view text, Charset charset = CharsetUtil::kUtf8);
  int32_t writeCharSequence(std::string_view text, Charset charset = CharsetUtil::kUtf8);

  // The readable bytes, or the given range, as text.
  std::string toString(Charset charset) const { return getCharSequence(readerIndex_, readableBytes(), charset); }
  std::string toString(int32_t index, int32_t length, Charset charset = CharsetUtil::kUtf8) const {
    return getCharSequence(index, length, charset);
  }

  // Describes the indexes, not the content. Works on a released buffer too.
  std::string toString() const;

  // Search. All give -1 if nothing is found.

  // Searches [fromIndex, toIndex) forwards or, if fromIndex is the greater, [toIndex, fromIndex) backwards.
  int32_t indexOf(int32_t fromIndex, int32_t toIndex, int32_t value) const;

  // The distance to `value` from readerIndex() or `index`.
  int32_t bytesBefore(int32_t value) const { return bytesBefore(readableBytes(), value); }
  int32_t bytesBefore(int32_t length, int32_t value) const {
    return bytesBefore(checkedReadable(length), length, value);
  }
  int32_t bytesBefore(int32_t index, int32_t length, int32_t value) const;

  // The index of the first byte (for Desc, the last) for which `processor` returns false.
  int32_t forEachByte(auto&& processor) const { return forEachByte(readerIndex_, readableBytes(), processor); }
  int32_t forEachByte(int32_t index, int32_t length, auto&& processor) const {
    for (const int32_t end = checkedRange(index, length) + length; index < end; ++index) {
      if (!processor(getByte(index))) return index;
    }
    return -1;
  }
  int32_t forEachByteDesc(auto&& processor) const { return forEachByteDesc(readerIndex_, readableBytes(), processor); }
  int32_t forEachByteDesc(int32_t index, int32_t length, auto&& processor) const {
    for (int32_t i = checkedRange(index, length) + length - 1; i >= index; --i) {
      if (!processor(getByte(i))) return i;
    }
    return -1;
  }

  // Other owners of the same bytes, with indexes of their own. Every one of them counts as an owner, so the retained*
  // spellings are synonyms.

  Buffer retain() const { return self().duplicate(); }
  Buffer retainedDuplicate() const { return self().duplicate(); }
  Buffer retainedSlice() const { return self().slice(); }
  Buffer retainedSlice(int32_t index, int32_t length) const { return self().slice(index, length); }
  Buffer readRetainedSlice(int32_t length) { return readSlice(length); }

  Buffer readSlice(int32_t length) {
    Buffer result = self().slice(checkedReadable(length), length);
    readerIndex_ += length;
    return result;
  }

  Buffer asReadOnly() const {
    Buffer result = self().duplicate();
    result.readOnly_ = true;
    result.markedReaderIndex_ = result.markedWriterIndex_ = 0;
    return result;
  }

  // Independent, writable copies from the same allocator.

  ByteBuf copy() const;
  ByteBuf copy(int32_t index, int32_t length) const;
  ByteBuf readBytes(int32_t length);

  // Comparison, of the readable bytes as unsigned values.

  int32_t hashCode() const;
  int32_t compareTo(const ByteBuf& other) const;  // -1, 0 or 1.
  int32_t compareTo(const CompositeByteBuf& other) const;
  bool equals(const AnyByteBuf auto& other) const {
    return readableBytes() == other.readableBytes() && compareTo(other) == 0;
  }

 protected:
  AbstractByteBuf() = default;
  AbstractByteBuf(int32_t capacity, int32_t maxCapacity) : capacity_(capacity), maxCapacity_(maxCapacity) {}

  Buffer& self() { return static_cast<Buffer&>(*this); }
  const Buffer& self() const { return static_cast<const Buffer&>(*this); }

  const AbstractByteBuf& live() const {
    if (!self().isValid()) throwReleased();
    return *this;
  }

  void checkMutable() const {
    if (isReadOnly()) throwReadOnly();
  }

  // Returns `index`. Lengths are 64 bits wide so that no sum overflows and no size is cut short.
  int32_t checkedRange(int32_t index, int64_t length) const {
    if (length > int64_t{capacity()} - index || (index | length) < 0) throwBadRange(index, length, capacity_);
    return index;
  }

  // Returns readerIndex().
  int32_t checkedReadable(int64_t length) const {
    if (length > readableBytes() || length < 0) throwUnreadable(readerIndex_, length, writerIndex_);
    return readerIndex_;
  }

  // The state in which a duplicate starts.
  AbstractByteBuf duplicateState() const {
    AbstractByteBuf state = live();
    state.markedReaderIndex_ = readerIndex_;
    state.markedWriterIndex_ = writerIndex_;
    return state;
  }

  // The state in which a slice starts.
  AbstractByteBuf sliceState(int32_t index, int32_t length) const {
    checkedRange(index, length);
    AbstractByteBuf state(length, maxCapacity_);
    state.writerIndex_ = length;
    state.readOnly_ = readOnly_;
    state.sliced_ = true;
    return state;
  }

  // Moves the indexes and marks down after the first `count` bytes have gone.
  void shiftIndexes(int32_t count);
  void discardByMoving(bool onlyIfCheap);
  // Changes the capacity on record, and cuts the indexes down to it.
  void adoptCapacity(int32_t capacity);
  // Throws unless the capacity may change at all.
  void checkResizable() const;

  int32_t readerIndex_ = 0;
  int32_t writerIndex_ = 0;
  int32_t capacity_ = 0;
  int32_t markedWriterIndex_ = 0;  // Negative once its place was discarded.
  uint32_t markedReaderIndex_ : 31 = 0;
  uint32_t sliced_ : 1 = false;
  uint32_t maxCapacity_ : 31 = 0;  // For a slice, that of its origin, which copies inherit.
  uint32_t readOnly_ : 1 = false;

 private:
  template <class Other>
  friend class AbstractByteBuf;

  void moveIndexes(int32_t reader, int32_t writer) {
    if (writer > capacity() || reader > writer || reader < 0) throwBadIndexes(reader, writer, capacity_);
    readerIndex_ = reader;
    writerIndex_ = writer;
  }

  bool hasRoom(int64_t length) const { return length <= writableBytes() && length >= 0 && !readOnly_; }

  void reserve(int32_t length) {
    if (!hasRoom(length)) [[unlikely]]
      grow(length);
  }

  // Advances the reader index, and returns where it was.
  int32_t consume(int64_t length) {
    const int32_t index = checkedReadable(length);
    readerIndex_ = index + static_cast<int32_t>(length);
    return index;
  }

  template <class T, class Format>
  T load(int32_t index) const {
    std::byte bytes[Format::kSize];
    self().copyOut(index, bytes);
    if constexpr (std::is_floating_point_v<T>) {
      return std::bit_cast<T>(Format::decode(bytes));
    } else {
      return static_cast<T>(Format::decode(bytes));
    }
  }

  template <class Format, class T>
  void store(int32_t index, T value) {
    std::byte bytes[Format::kSize];
    if constexpr (std::is_floating_point_v<T>) {
      Format::encode(std::bit_cast<typename Format::Bits>(value), bytes);
    } else {
      Format::encode(static_cast<typename Format::Bits>(value), bytes);
    }
    self().copyIn(index, bytes);
  }

  template <class Format, class T>
  void appendNumber(T value) {
    reserve(Format::kSize);
    const int32_t index = writerIndex_;
    store<Format>(index, value);
    writerIndex_ = index + Format::kSize;
  }

  // Writes `src` after making room for `room` bytes, which is at least as many.
  void append(std::span<const std::byte> src, int64_t room) {
    if (!hasRoom(room)) [[unlikely]]
      return growAndAppend(src, room);
    self().copyIn(writerIndex_, src);
    writerIndex_ += static_cast<int32_t>(src.size());
  }

  void copyFrom(int32_t index, const AnyByteBuf auto& src, int32_t srcIndex, int32_t length) {
    src.forEachSpan(srcIndex, length, [&](std::span<const std::byte> piece) {
      self().copyIn(index, piece);
      index += static_cast<int32_t>(piece.size());
    });
  }

  int32_t grownCapacity(int64_t length) const;
  void grow(int32_t length);
  void growAndAppend(std::span<const std::byte> src, int64_t room);
  void setCapacity(int32_t newCapacity);
  void zero(int32_t index, int32_t length);
  void appendZero(int32_t length);
  template <class Other>
  int32_t compareWith(const Other& other) const;
};

}  // namespace internal

template <AnyByteBuf A, AnyByteBuf B>
bool operator==(const A& a, const B& b) {
  return a.equals(b);
}

template <AnyByteBuf A, AnyByteBuf B>
std::strong_ordering operator<=>(const A& a, const B& b) {
  return a.compareTo(b) <=> 0;
}

}  // namespace netty

#undef NETTY_ACCESSORS
#undef NETTY_READERS
#undef NETTY_CHAINED
