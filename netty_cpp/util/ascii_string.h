// AsciiString: immutable bytes of text that are cheap to make and to copy, for URIs and header values. It converts to
// std::string_view.
//
// Ownership: copies share the text, and may be used and dropped on any thread. Up to 500 bytes come from a pool.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

#include "absl/base/attributes.h"
#include "netty_cpp/util/formatting.h"
#include "netty_cpp/util/internal/object_pool.h"

namespace netty {

class AsciiString {
 public:
  static constexpr bool kOutlastsChannel = true;  // See attribute.h.

  constexpr AsciiString() = default;
  // Copies the text.
  explicit AsciiString(std::string_view text);
  // Borrows text that lasts as long as the program.
  static constexpr AsciiString cached(std::string_view literal) {
    AsciiString borrowed;
    borrowed.text_ = literal;
    return borrowed;
  }

  AsciiString(const AsciiString& other) noexcept : text_(other.text_), owners_(other.owners_) {
    if (owners_ != nullptr) owners_->fetch_add(1, std::memory_order_relaxed);
  }
  constexpr AsciiString(AsciiString&& other) noexcept
      : text_(std::exchange(other.text_, {})), owners_(std::exchange(other.owners_, nullptr)) {}
  AsciiString& operator=(AsciiString other) noexcept {
    std::swap(text_, other.text_);
    std::swap(owners_, other.owners_);
    return *this;
  }
  // The same as `*this = AsciiString(text)`, but it keeps its memory if that suits and nobody shares it.
  void assign(std::string_view text) {
    if (owners_ == nullptr || owners_->load(std::memory_order_acquire) != 1 ||
        !internal::ObjectPool::blockServesBoth(sizeof(Count) + text_.size(), sizeof(Count) + text.size())) [[unlikely]]
      return assignAnew(text);
    char* own = const_cast<char*>(text_.data());
    text_ = {own, text.size()};
    std::char_traits<char>::move(own, text.data(), text.size());
  }
  constexpr ~AsciiString() {
    if (owners_ != nullptr) release();
  }

  // Valid as long as this string or a copy of it.
  std::string_view view() const noexcept ABSL_ATTRIBUTE_LIFETIME_BOUND { return text_; }
  operator std::string_view() const noexcept ABSL_ATTRIBUTE_LIFETIME_BOUND { return text_; }
  std::string toString() const { return std::string(text_); }
  int32_t length() const noexcept { return static_cast<int32_t>(text_.size()); }
  bool isEmpty() const noexcept { return text_.empty(); }

  bool operator==(const AsciiString& other) const noexcept { return text_ == other.text_; }
  bool operator==(std::string_view other) const noexcept { return text_ == other; }
  template <class H>
  friend H AbslHashValue(H state, const AsciiString& text) {
    return H::combine(std::move(state), text.text_);
  }
  bool contentEqualsIgnoreCase(std::string_view other) const noexcept { return contentEqualsIgnoreCase(text_, other); }
  static bool contentEqualsIgnoreCase(std::string_view a, std::string_view b) noexcept {
    if (a.size() != b.size()) return false;
    if (a.size() >= 8) return wordsMatch<uint64_t>(a, b);
    return a.size() >= 4 ? wordsMatch<uint32_t>(a, b) : wordsMatch<uint8_t>(a, b);
  }
  static constexpr char toLowerCase(char c) noexcept { return c >= 'A' && c <= 'Z' ? static_cast<char>(c | 0x20) : c; }

 private:
  using Count = std::atomic<int32_t>;

  // Compares a word at a time. The last word may overlap the one before it.
  template <class Word>
  static bool wordsMatch(std::string_view a, std::string_view b) noexcept {
    for (size_t end = 0; end < a.size();) {
      end = std::min(end + sizeof(Word), a.size());
      Word x = 0, y = 0;
      std::memcpy(&x, a.data() + end - sizeof(Word), sizeof(Word));
      std::memcpy(&y, b.data() + end - sizeof(Word), sizeof(Word));
      if (x != y && lowerEachByte(x) != lowerEachByte(y)) return false;
    }
    return true;
  }
  static constexpr uint64_t lowerEachByte(uint64_t word) noexcept {
    // The sums carry into a byte's top bit if it is at least 'A', and if it is past 'Z'.
    constexpr uint64_t kOnes = 0x0101010101010101;
    const uint64_t low = word & (kOnes * 0x7f);
    const uint64_t capitals = (low + kOnes * (0x80 - 'A')) & ~(low + kOnes * (0x7f - 'Z')) & ~word & (kOnes * 0x80);
    return word | (capitals >> 2);
  }

  void assignAnew(std::string_view text);
  void release() noexcept;

  std::string_view text_;
  Count* owners_ = nullptr;  // Opens the block that holds the text. Null if that is borrowed.
};

}  // namespace netty

template <>
struct std::hash<netty::AsciiString> : std::hash<std::string_view> {};
