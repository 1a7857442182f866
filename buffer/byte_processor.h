// Visitors for ByteBuf::forEachByte, which takes a ByteProcessor or any callable `bool(int8_t)`.
//
//   int32_t end = buf.forEachByte(ByteProcessor::kFindLf);

#pragma once

#include <cstdint>

#include "netty_cpp/util/requirements.h"

namespace netty {
namespace internal {

// Stops at either of two bytes or, if inverted, at any other.
struct ByteFinder {
  char first;
  char second = first;
  bool inverted = false;

  constexpr bool operator()(int8_t value) const { return (value == first || value == second) == inverted; }
};

}  // namespace internal

class ByteProcessor {
 public:
  static constexpr internal::ByteFinder kFindNul{'\0'};
  static constexpr internal::ByteFinder kFindNonNul{'\0', '\0', true};
  static constexpr internal::ByteFinder kFindCr{'\r'};
  static constexpr internal::ByteFinder kFindNonCr{'\r', '\r', true};
  static constexpr internal::ByteFinder kFindLf{'\n'};
  static constexpr internal::ByteFinder kFindNonLf{'\n', '\n', true};
  static constexpr internal::ByteFinder kFindCrlf{'\r', '\n'};
  static constexpr internal::ByteFinder kFindNonCrlf{'\r', '\n', true};
  static constexpr internal::ByteFinder kFindLinearWhitespace{' ', '\t'};
  static constexpr internal::ByteFinder kFindNonLinearWhitespace{' ', '\t', true};
  static constexpr internal::ByteFinder kFindSemiColon{';'};
  static constexpr internal::ByteFinder kFindComma{','};
  static constexpr internal::ByteFinder kFindAsciiSpace{' '};

  virtual ~ByteProcessor() = default;

  // Returns true to go on, false to stop at this byte.
  virtual bool process(int8_t value) = 0;

  bool operator()(int8_t value) { return process(value); }
};

}  // namespace netty
