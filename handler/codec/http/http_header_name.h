// HttpHeaderName: a header's name that is checked and classified at compile time, so that HttpHeaders need not do
// either. HttpHeaderNames has the common ones. It converts to std::string_view.
//
//   constexpr HttpHeaderName kRequestId("x-request-id");
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "netty_cpp/handler/codec/http/internal/http_syntax.h"
#include "netty_cpp/util/ascii_string.h"
#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/formatting.h"

namespace netty {
namespace internal::http {

// A summary of some headers, which answers most questions without reading any text. Each name sets one bit.
using NameBits = uint64_t;

// The names that nearly every message is asked about have a bit of their own. All others share the bits below.
inline constexpr int kSharedBitCount = 57;
inline constexpr NameBits kConnectionBit = NameBits{1} << 57;
inline constexpr NameBits kContentLengthBit = NameBits{1} << 58;
inline constexpr NameBits kContentTypeBit = NameBits{1} << 59;
inline constexpr NameBits kExpectBit = NameBits{1} << 60;
inline constexpr NameBits kHostBit = NameBits{1} << 61;
inline constexpr NameBits kTransferEncodingBit = NameBits{1} << 62;
// This bit belongs to no name. It is set when a Connection header says something other than just "keep-alive".
inline constexpr NameBits kConnectionOptionsBit = NameBits{1} << 63;

// The bits of one name, or of all the names in some headers, as the public classes hand them to the library.
struct NameSummary {
  constexpr bool hasConnectionOptions() const { return (bits & kConnectionOptionsBit) != 0; }

  NameBits bits;
};

constexpr bool isOwnBit(NameBits bit) { return bit >= kConnectionBit; }

// Whether `text` is, in any case, a literal of four or more lower-case letters and hyphens.
template <size_t kSizeWithNul>
[[gnu::always_inline]] constexpr bool spells(std::string_view text, const char (&literal)[kSizeWithNul]) {
  constexpr size_t kSize = kSizeWithNul - 1;
  if (text.size() != kSize) return false;
  if (std::is_constant_evaluated()) {
    return std::ranges::equal(text, std::string_view(literal), {}, AsciiString::toLowerCase);
  }
  using Word = std::conditional_t<kSize >= 8, uint64_t, uint32_t>;
  static_assert(kSize >= sizeof(Word) && kSize <= 3 * sizeof(Word));
  const auto matchesAt = [&](size_t index) {
    Word actual = 0, wanted = 0;
    std::memcpy(&actual, text.data() + index, sizeof actual);
    std::memcpy(&wanted, literal + index, sizeof wanted);
    // A letter has the bit 0x40, and its case is in 0x20.
    return (actual | (wanted & static_cast<Word>(0x4040'4040'4040'4040)) >> 1) == wanted;
  };
  return matchesAt(0) && matchesAt(kSize - sizeof(Word)) && (kSize <= 2 * sizeof(Word) || matchesAt(sizeof(Word)));
}

[[gnu::always_inline]] constexpr NameBits bitOfName(std::string_view name) {
  if (name.empty()) return 0;
  const auto first = static_cast<uint8_t>(name.front() | 0x20);
  if (first == 'c') {
    if (spells(name, "connection")) return kConnectionBit;
    if (spells(name, "content-length")) return kContentLengthBit;
    if (spells(name, "content-type")) return kContentTypeBit;
  }
  if (spells(name, "host")) return kHostBit;
  if (spells(name, "expect")) return kExpectBit;
  if (spells(name, "transfer-encoding")) return kTransferEncodingBit;
  return NameBits{1} << (name.size() * 5 + first) % 64 * kSharedBitCount / 64;
}

// What a header adds to the summary. The value has no blanks around it.
inline NameBits bitsOfField(NameBits nameBit, std::string_view value) {
  return nameBit == kConnectionBit && !spells(value, "keep-alive") ? nameBit | kConnectionOptionsBit : nameBit;
}

}  // namespace internal::http

// The class holds a string_view rather than deriving from one, since the text could be changed through a base class
// after the check.
class HttpHeaderName {
 public:
  // Does not compile unless the name is a token.
  consteval explicit HttpHeaderName(std::string_view name) : text_(name), bit_(internal::http::bitOfName(name)) {
    if (!internal::http::isToken(name)) throw IllegalArgumentException("a header's name must be a token");
  }

  constexpr operator std::string_view() const { return text_; }
  constexpr const char* data() const { return text_.data(); }
  constexpr size_t size() const { return text_.size(); }
  std::string toString() const { return std::string(text_); }

  // Case counts, as it does between strings.
  constexpr bool operator==(const HttpHeaderName& other) const { return text_ == other.text_; }
  constexpr bool operator==(std::string_view text) const { return text_ == text; }
  template <class H>
  friend H AbslHashValue(H state, const HttpHeaderName& name) {
    return H::combine(std::move(state), name.text_);
  }

  // For HttpHeaders.
  constexpr internal::http::NameSummary summary() const { return {bit_}; }

 private:
  std::string_view text_;
  internal::http::NameBits bit_;
};

}  // namespace netty
