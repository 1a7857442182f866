// Parameter types that stand for Java's byte[]. Each converts from any contiguous range of char, uint8_t, int8_t or
// std::byte, or from {pointer, size}. They borrow the bytes, so they are for arguments only.

#pragma once

#include <cstddef>
#include <cstring>
#include <iterator>
#include <span>
#include <string_view>
#include <type_traits>

#include "netty_cpp/util/requirements.h"

namespace netty {
namespace internal {

template <class T>
concept ByteLike = std::is_same_v<T, char> || std::is_same_v<T, unsigned char> || std::is_same_v<T, signed char> ||
                   std::is_same_v<T, std::byte>;

template <class R>
using ElementOf = std::remove_pointer_t<decltype(std::data(std::declval<R&>()))>;

inline std::string_view asChars(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// Not memcpy(), which g++ turns into a slow `rep movs` wherever it can tell that the size is small.
inline void copyBytes(std::span<const std::byte> from, std::byte* to) {
  if (!from.empty()) std::memmove(to, from.data(), from.size());
}

}  // namespace internal

class ConstBytes : public std::span<const std::byte> {
 public:
  template <internal::ByteLike T>
  ConstBytes(const T* data, size_t size) : span(reinterpret_cast<const std::byte*>(data), size) {}

  template <class R>
    requires internal::ByteLike<std::remove_const_t<internal::ElementOf<R>>>
  ConstBytes(R&& range) : ConstBytes(std::data(range), std::size(range)) {
    // A string literal counts up to its terminator, so "\0\1" is two bytes.
    if constexpr (std::is_same_v<std::remove_extent_t<std::remove_reference_t<R>>, const char>) {
      if (back() == std::byte{0}) span::operator=(first(size() - 1));
    }
  }

  // A template, so that a literal takes the constructor above.
  template <class P>
    requires std::is_same_v<P, const char*> || std::is_same_v<P, char*>
  ConstBytes(const P& terminated) : ConstBytes(std::string_view(terminated)) {}
};

class MutableBytes : public std::span<std::byte> {
 public:
  template <internal::ByteLike T>
  MutableBytes(T* data, size_t size) : span(reinterpret_cast<std::byte*>(data), size) {}

  template <class R>
    requires internal::ByteLike<internal::ElementOf<R>>
  MutableBytes(R&& range) : MutableBytes(std::data(range), std::size(range)) {}
};

}  // namespace netty
