// What buffers throw. The throwing code is out of line so that the accessors stay small enough to inline.

#pragma once

#include <cstdint>

#include "netty_cpp/util/exceptions.h"

namespace netty {

class ReadOnlyBufferException : public UnsupportedOperationException {
 public:
  using UnsupportedOperationException::UnsupportedOperationException;
};

namespace internal {

[[noreturn, gnu::cold]] void throwReleased();
[[noreturn, gnu::cold]] void throwReadOnly();
[[noreturn, gnu::cold]] void throwNegative(const char* name, int64_t value);
[[noreturn, gnu::cold]] void throwBadCapacity(int32_t capacity, int32_t maxCapacity);
[[noreturn, gnu::cold]] void throwBadRange(int32_t index, int64_t length, int32_t capacity);
[[noreturn, gnu::cold]] void throwBadIndexes(int32_t readerIndex, int32_t writerIndex, int32_t capacity);
[[noreturn, gnu::cold]] void throwUnreadable(int32_t readerIndex, int64_t length, int32_t writerIndex);
[[noreturn, gnu::cold]] void throwUnwritable(int32_t writerIndex, int64_t length, int32_t limit);

}  // namespace internal
}  // namespace netty
