#include "netty_cpp/handler/codec/http/http_syntax.h"

#include <charconv>

#include "absl/strings/escaping.h"

namespace netty::internal::http {
namespace {

// True only if the text fills a word, and has no DEL and no byte below `kLeast`. The last word may overlap.
template <uint8_t kLeast>
bool isPlainByWords(std::string_view text) {
  const auto isPlainAt = [&](size_t index) {
    constexpr uint64_t kOnes = 0x0101010101010101;
    uint64_t word = 0;
    std::memcpy(&word, text.data() + index, sizeof word);
    const uint64_t zeroAtDel = word ^ (kOnes * 0x7f);
    return ((((word - kOnes * kLeast) & ~word) | ((zeroAtDel - kOnes) & ~zeroAtDel)) & (kOnes * 0x80)) == 0;
  };
  if (text.size() < 8) return false;
  for (size_t index = 0; index < text.size() - 8; index += 8) {
    if (!isPlainAt(index)) return false;
  }
  return isPlainAt(text.size() - 8);
}

}  // namespace

bool isFieldText(std::string_view text) {
  return isPlainByWords<' '>(text) || std::ranges::none_of(text, [](char c) { return isControl(c) && c != '\t'; });
}

bool isTargetText(std::string_view text) {
  return isPlainByWords<'!'>(text) || std::ranges::none_of(text, [](char c) { return isControl(c) || c == ' '; });
}

std::optional<int64_t> parseUnsigned(std::string_view digits, int base) {
  uint64_t value = 0;
  const auto [stop, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  if (error != std::errc() || stop != digits.data() + digits.size() || value > INT64_MAX) return std::nullopt;
  return static_cast<int64_t>(value);
}

std::string excerpt(std::string_view text) {
  constexpr size_t kShown = 64;
  return "'" + absl::CHexEscape(std::string(text.substr(0, kShown))) + (text.size() > kShown ? "'..." : "'");
}

}  // namespace netty::internal::http
