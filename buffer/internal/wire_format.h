// Conversions between numbers and their bytes in a buffer. Internal.

#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "netty_cpp/util/requirements.h"

namespace netty::internal {

// How a number is laid out in a buffer: kSize bytes in the given order, sign-extended or not.
template <int32_t kBytes, bool kSigned, std::endian kOrder = std::endian::big>
struct WireFormat {
  static constexpr int32_t kSize = kBytes;
  using Bits = std::conditional_t<kBytes == 8, uint64_t, uint32_t>;

  static Bits decode(const std::byte* in) {
    Bits bits = 0;
    std::memcpy(&bits, in, kSize);
    bits = toWireOrder(bits);
    if constexpr (kOrder == std::endian::little) bits <<= kUnusedBits;
    return kSigned ? static_cast<Bits>(static_cast<std::make_signed_t<Bits>>(bits) >> kUnusedBits)
                   : bits >> kUnusedBits;
  }

  static void encode(Bits bits, std::byte* out) {
    bits = toWireOrder(kOrder == std::endian::big ? bits << kUnusedBits : bits);
    std::memcpy(out, &bits, kSize);
  }

 private:
  static constexpr int kUnusedBits = 8 * (sizeof(Bits) - kSize);

  static Bits toWireOrder(Bits bits) {
    if constexpr (kOrder == std::endian::native) return bits;
    if constexpr (kSize == 8) return __builtin_bswap64(bits);
    return __builtin_bswap32(static_cast<uint32_t>(bits));
  }
};

}  // namespace netty::internal
