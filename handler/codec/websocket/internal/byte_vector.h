// Sixteen bytes that the compiler works on at once: with SSE2, with NEON, or else one by one. Internal.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "netty_cpp/util/requirements.h"

namespace netty::internal {

inline constexpr size_t kVectorSize = 16;
using ByteVector = uint8_t __attribute__((vector_size(kVectorSize)));

inline ByteVector loadVector(const char* bytes) {
  ByteVector vector;
  std::memcpy(&vector, bytes, sizeof vector);
  return vector;
}

inline void storeVector(char* bytes, ByteVector vector) { std::memcpy(bytes, &vector, sizeof vector); }

inline bool hasTopBit(ByteVector vector) {
  const auto halves = std::bit_cast<std::array<uint64_t, 2>>(vector);
  return ((halves[0] | halves[1]) & 0x8080'8080'8080'8080) != 0;
}

}  // namespace netty::internal
