// Finds the first byte of a class in text, sixteen bytes at a time where there is SSE2. Internal.
//
// A class has contains() for one byte, and for SSE2 another that sets each byte of its result that is in the class.
#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "netty_cpp/handler/codec/http/internal/http_syntax.h"

namespace netty::internal::http {

#ifdef __SSE2__
inline __m128i bytesEqual(__m128i bytes, char value) { return _mm_cmpeq_epi8(bytes, _mm_set1_epi8(value)); }
inline __m128i bytesAtMost(__m128i bytes, char most) {
  return _mm_cmpeq_epi8(_mm_min_epu8(bytes, _mm_set1_epi8(most)), bytes);
}
// Comparisons are signed, so the range is first moved to start at -128.
inline __m128i bytesOutside(__m128i bytes, char first, char last) {
  return _mm_cmpgt_epi8(_mm_add_epi8(bytes, _mm_set1_epi8(static_cast<char>(128 - first))),
                        _mm_set1_epi8(static_cast<char>(last - first - 128)));
}
#endif

struct LineFeed {
  static bool contains(char c) { return c == '\n'; }
#ifdef __SSE2__
  static __m128i contains(__m128i bytes) { return bytesEqual(bytes, '\n'); }
#endif
};

// DEL, and all up to kLast.
template <char kLast>
struct DelOrUpTo {
  static bool contains(char c) { return static_cast<unsigned char>(c) <= kLast || c == '\x7f'; }
#ifdef __SSE2__
  static __m128i contains(__m128i bytes) { return _mm_or_si128(bytesAtMost(bytes, kLast), bytesEqual(bytes, '\x7f')); }
#endif
};
using Control = DelOrUpTo<'\x1f'>;
using ControlOrSpace = DelOrUpTo<' '>;

// All but letters and the hyphen, of which nearly every header's name is made.
struct NotLetterOrHyphen {
  static bool contains(char c) { return ((c | 0x20) < 'a' || (c | 0x20) > 'z') && c != '-'; }
#ifdef __SSE2__
  static __m128i contains(__m128i bytes) {
    return _mm_andnot_si128(bytesEqual(bytes, '-'), bytesOutside(_mm_or_si128(bytes, _mm_set1_epi8(0x20)), 'a', 'z'));
  }
#endif
};

// These two give the index of the first such byte at or after `from`, or else text.size(), which `from` may be too.
template <class Class>
size_t findPortably(std::string_view text, size_t from) {
  while (from < text.size() && !Class::contains(text[from])) ++from;
  return from;
}

template <class Class>
[[gnu::always_inline]] inline size_t findFirst(std::string_view text, size_t from = 0) {
#ifdef __SSE2__
  const auto hitsIn = [](__m128i bytes) { return static_cast<uint32_t>(_mm_movemask_epi8(Class::contains(bytes))); };
  const auto at = [&](size_t index) { return reinterpret_cast<const __m128i*>(text.data() + index); };
  // Nothing outside the text is read: the last load overlaps the one before it.
  if (text.size() >= 16) [[likely]] {
    const size_t last = text.size() - 16;
    for (; from < last; from += 16) {
      if (const uint32_t hits = hitsIn(_mm_loadu_si128(at(from)))) return from + std::countr_zero(hits);
    }
    return from + std::countr_zero((hitsIn(_mm_loadu_si128(at(last))) | 1U << 16) >> (from - last));
  }
  if (from == 0 && text.size() >= 8 &&
      hitsIn(_mm_unpacklo_epi64(_mm_loadl_epi64(at(0)), _mm_loadl_epi64(at(text.size() - 8)))) == 0) {
    return text.size();
  }
#endif
  return findPortably<Class>(text, from);
}

}  // namespace netty::internal::http
