#include "netty_cpp/buffer/abstract_byte_buf.h"

#include <algorithm>
#include <cstring>

#include "netty_cpp/buffer/byte_buf.h"
#include "netty_cpp/buffer/byte_buf_allocator.h"
#include "netty_cpp/buffer/composite_byte_buf.h"
#include "netty_cpp/util/format.h"

namespace netty::internal {
namespace {

// What Netty reserves for UTF-8: three bytes for each of Java's chars.
int64_t worstCaseUtf8Bytes(std::string_view text) {
  int64_t chars = 0;
  for (const unsigned char byte : text) chars += byte >= 0xF0 ? 2 : (byte & 0xC0) != 0x80;
  return std::max<int64_t>(3 * chars, std::ssize(text));
}

}  // namespace

template <class Buffer>
int32_t AbstractByteBuf<Buffer>::grownCapacity(int64_t length) const {
  checkMutable();
  if (length < 0) throwNegative("minWritableBytes", length);
  if (length > maxWritableBytes()) throwUnwritable(writerIndex_, length, maxCapacity());
  const int32_t fast = self().maxFastWritableBytes();
  if (length <= fast) return writerIndex_ + fast;
  return ByteBufAllocator::calculateNewCapacity(writerIndex_ + static_cast<int32_t>(length), maxCapacity());
}

template <class Buffer>
void AbstractByteBuf<Buffer>::grow(int32_t length) {
  self().resize(grownCapacity(length));
}

template <class Buffer>
void AbstractByteBuf<Buffer>::growAndAppend(std::span<const std::byte> src, int64_t room) {
  const Buffer previous = self().resize(grownCapacity(room));  // `src` may point into it.
  self().copyIn(writerIndex_, src);
  writerIndex_ += static_cast<int32_t>(src.size());
}

template <class Buffer>
int32_t AbstractByteBuf<Buffer>::ensureWritable(int32_t minWritableBytes, bool force) {
  if (isReadOnly()) return 1;
  if (minWritableBytes < 0) throwNegative("minWritableBytes", minWritableBytes);
  if (minWritableBytes <= writableBytes()) return 0;
  if (minWritableBytes <= maxWritableBytes()) {
    grow(minWritableBytes);
    return 2;
  }
  if (!force || capacity_ == maxCapacity()) return 1;
  self().resize(maxCapacity());
  return 3;
}

template <class Buffer>
void AbstractByteBuf<Buffer>::checkResizable() const {
  checkMutable();
  if (sliced_) throw UnsupportedOperationException("a slice cannot change its capacity");
}

template <class Buffer>
void AbstractByteBuf<Buffer>::setCapacity(int32_t newCapacity) {
  checkResizable();
  if (newCapacity < 0 || newCapacity > maxCapacity()) throwBadCapacity(newCapacity, maxCapacity());
  if (newCapacity != capacity_) self().resize(newCapacity);
}

template <class Buffer>
void AbstractByteBuf<Buffer>::adoptCapacity(int32_t capacity) {
  capacity_ = capacity;
  writerIndex_ = std::min(writerIndex_, capacity);
  readerIndex_ = std::min(readerIndex_, capacity);
}

template <class Buffer>
void AbstractByteBuf<Buffer>::shiftIndexes(int32_t count) {
  readerIndex_ -= count;
  writerIndex_ -= count;
  const int32_t readerMark = std::max(static_cast<int32_t>(markedReaderIndex_) - count, 0);
  markedReaderIndex_ = readerMark;
  // As in Netty, a writer mark in the discarded part becomes 0 if the reader mark does, and unusable if not.
  markedWriterIndex_ = markedWriterIndex_ >= count ? markedWriterIndex_ - count : readerMark == 0 ? 0 : -1;
}

template <class Buffer>
void AbstractByteBuf<Buffer>::discardByMoving(bool onlyIfCheap) {
  if (!onlyIfCheap) checkMutable();
  if (readerIndex() == 0) return;
  if (onlyIfCheap && isReadable() && (readOnly_ || readerIndex_ < capacity_ / 2)) return;
  if (!readOnly_) self().moveReadableToStart();
  shiftIndexes(readerIndex_);
}

template <class Buffer>
void AbstractByteBuf<Buffer>::zero(int32_t index, int32_t length) {
  live();
  if (length == 0) return;
  checkMutable();
  self().fillZero(checkedRange(index, length), length);
}

template <class Buffer>
void AbstractByteBuf<Buffer>::appendZero(int32_t length) {
  live();
  if (length == 0) return;
  reserve(length);
  self().fillZero(writerIndex_, length);
  writerIndex_ += length;
}

template <class Buffer>
std::string AbstractByteBuf<Buffer>::getCharSequence(int32_t index, int32_t length, Charset charset) const {
  live();
  if (length == 0) return {};
  std::string bytes;
  forEachSpan(index, length, [&](std::span<const std::byte> piece) { bytes += asChars(piece); });
  return CharsetUtil::decode(bytes, charset);
}

template <class Buffer>
std::string AbstractByteBuf<Buffer>::readCharSequence(int32_t length, Charset charset) {
  if (length < 0) checkedRange(readerIndex_, length);
  std::string text = getCharSequence(checkedReadable(length), length, charset);
  readerIndex_ += length;
  return text;
}

template <class Buffer>
int32_t AbstractByteBuf<Buffer>::setCharSequence(int32_t index, std::string_view text, Charset charset) {
  const std::string bytes = CharsetUtil::encode(text, charset);
  setBytes(index, bytes);
  return static_cast<int32_t>(bytes.size());
}

template <class Buffer>
int32_t AbstractByteBuf<Buffer>::writeCharSequence(std::string_view text, Charset charset) {
  const int32_t start = writerIndex();
  if (charset != CharsetUtil::kUtf8) {
    writeBytes(CharsetUtil::encode(text, charset));
  } else if (const int64_t size = std::ssize(text); hasRoom(3 * size) || size > maxWritableBytes()) {
    writeBytes(text);
  } else {
    // Grows in Netty's steps, but does not refuse text that fits.
    append(ConstBytes(text), std::min<int64_t>(worstCaseUtf8Bytes(text), maxWritableBytes()));
  }
  return writerIndex_ - start;
}

template <class Buffer>
std::string AbstractByteBuf<Buffer>::toString() const {
  constexpr bool kComposite = std::is_same_v<Buffer, CompositeByteBuf>;
  std::string text = kComposite ? "CompositeByteBuf(" : "ByteBuf(";
  if (!self().isValid()) return text + "freed)";
  text += fmt::format("ridx: {}, widx: {}, cap: {}", readerIndex_, writerIndex_, capacity_);
  if (maxCapacity() != ByteBufAllocator::kDefaultMaxCapacity) text += fmt::format("/{}", maxCapacity());
  if constexpr (kComposite) text += fmt::format(", components: {}", self().numComponents());
  return text + (readOnly_ ? ", read-only)" : ")");
}

template <class Buffer>
int32_t AbstractByteBuf<Buffer>::indexOf(int32_t fromIndex, int32_t toIndex, int32_t value) const {
  if (capacity() == 0) return -1;
  if (fromIndex > toIndex) {
    fromIndex = std::min(fromIndex, capacity_);
    if (fromIndex <= 0) return -1;
    checkedRange(toIndex, int64_t{fromIndex} - toIndex);
    return forEachByteDesc(toIndex, fromIndex - toIndex, ByteFinder{static_cast<char>(value)});
  }
  fromIndex = std::max(fromIndex, 0);
  if (fromIndex >= toIndex) return -1;
  for (int32_t index = checkedRange(fromIndex, toIndex - fromIndex); index < toIndex;) {
    const std::string_view piece = asChars(self().spanAt(index, toIndex - index));
    const size_t found = piece.find(static_cast<char>(value));
    if (found != std::string_view::npos) return index + static_cast<int32_t>(found);
    index += static_cast<int32_t>(piece.size());
  }
  return -1;
}

template <class Buffer>
int32_t AbstractByteBuf<Buffer>::bytesBefore(int32_t index, int32_t length, int32_t value) const {
  const auto end = static_cast<int32_t>(std::clamp<int64_t>(int64_t{index} + length, INT32_MIN, INT32_MAX));
  const int32_t found = indexOf(index, end, value);
  return found < 0 ? -1 : found - index;
}

template <class Buffer>
ByteBuf AbstractByteBuf<Buffer>::copy() const {
  return copy(readerIndex_, readableBytes());
}

template <class Buffer>
ByteBuf AbstractByteBuf<Buffer>::copy(int32_t index, int32_t length) const {
  checkedRange(index, length);
  return self().allocateLike(length, maxCapacity_).writeBytes(self(), index, length);
}

template <class Buffer>
ByteBuf AbstractByteBuf<Buffer>::readBytes(int32_t length) {
  checkedReadable(length);
  return self().allocateLike(length, length == 0 ? 0 : maxCapacity()).writeBytes(self(), length);
}

template <class Buffer>
int32_t AbstractByteBuf<Buffer>::hashCode() const {
  uint32_t hash = 1;
  int32_t index = readerIndex();
  for (; writerIndex_ - index >= 4; index += 4) hash = 31 * hash + getInt(index);
  for (; index < writerIndex_; ++index) hash = 31 * hash + getByte(index);
  return hash == 0 ? 1 : static_cast<int32_t>(hash);
}

template <class Buffer>
template <class Other>
int32_t AbstractByteBuf<Buffer>::compareWith(const Other& other) const {
  const int32_t common = std::min(readableBytes(), other.readableBytes());
  for (int32_t done = 0; done < common;) {
    const auto ours = self().spanAt(readerIndex_ + done, common - done);
    const auto theirs = other.spanAt(other.readerIndex() + done, static_cast<int32_t>(ours.size()));
    if (const int order = std::memcmp(ours.data(), theirs.data(), theirs.size())) return order < 0 ? -1 : 1;
    done += static_cast<int32_t>(theirs.size());
  }
  return (readableBytes() > common) - (other.readableBytes() > common);
}

template <class Buffer>
int32_t AbstractByteBuf<Buffer>::compareTo(const ByteBuf& other) const {
  return compareWith(other);
}

template <class Buffer>
int32_t AbstractByteBuf<Buffer>::compareTo(const CompositeByteBuf& other) const {
  return compareWith(other);
}

template class AbstractByteBuf<ByteBuf>;
template class AbstractByteBuf<CompositeByteBuf>;

}  // namespace netty::internal
