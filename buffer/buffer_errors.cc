#include "netty_cpp/buffer/buffer_errors.h"

#include "netty_cpp/util/format.h"

namespace netty::internal {

void throwReleased() { throw IllegalReferenceCountException("refCnt: 0 (the buffer was released or moved from)"); }

void throwReadOnly() { throw ReadOnlyBufferException("the buffer is read-only"); }

void throwNegative(const char* name, int64_t value) {
  throw IllegalArgumentException(fmt::format("{} is {}, but must not be negative", name, value));
}

void throwBadCapacity(int32_t capacity, int32_t maxCapacity) {
  throw IllegalArgumentException(
      fmt::format("a capacity of {} is not between 0 and maxCapacity({})", capacity, maxCapacity));
}

void throwBadRange(int32_t index, int64_t length, int32_t capacity) {
  throw IndexOutOfBoundsException(
      fmt::format("{} bytes at index {} do not lie within capacity({})", length, index, capacity));
}

void throwBadIndexes(int32_t readerIndex, int32_t writerIndex, int32_t capacity) {
  throw IndexOutOfBoundsException(fmt::format("0 <= readerIndex({}) <= writerIndex({}) <= capacity({}) does not hold",
                                              readerIndex, writerIndex, capacity));
}

void throwUnreadable(int32_t readerIndex, int64_t length, int32_t writerIndex) {
  if (length < 0) throwNegative("length", length);
  throw IndexOutOfBoundsException(
      fmt::format("reading {} bytes at readerIndex({}) would pass writerIndex({})", length, readerIndex, writerIndex));
}

void throwUnwritable(int32_t writerIndex, int64_t length, int32_t limit) {
  throw IndexOutOfBoundsException(
      fmt::format("writing {} bytes at writerIndex({}) would pass the limit of {}", length, writerIndex, limit));
}

}  // namespace netty::internal
