// The block sizes of the pool: 16, 32, 48 and 64 bytes, then four to each doubling, so at most a fifth is wasted.

#pragma once

#include <bit>
#include <cstdint>

#include "netty_cpp/util/requirements.h"

namespace netty::internal {

inline constexpr int32_t kLargestClassSize = 4 << 20;

// The smallest class that holds `size`, for 0 <= size <= kLargestClassSize.
constexpr int sizeClassOf(int32_t size) {
  if (size <= 64) return size <= 16 ? 0 : (size - 1) / 16;
  const int log = static_cast<int>(std::bit_width(static_cast<uint32_t>(size - 1))) - 1;
  return 4 * (log - 6) + ((size - 1) >> (log - 2));
}

constexpr int32_t sizeOfClass(int sizeClass) {
  return sizeClass < 4 ? 16 * (sizeClass + 1) : (5 + (sizeClass & 3)) << (3 + (sizeClass >> 2));
}

inline constexpr int kSizeClassCount = sizeClassOf(kLargestClassSize) + 1;

}  // namespace netty::internal
