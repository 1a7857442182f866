// The character classes and lists of RFC 9110, which the decoder and the message model share. Internal.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "netty_cpp/util/requirements.h"

namespace netty::internal::http {

inline constexpr std::string_view kCrlf = "\r\n";

inline constexpr std::array<bool, 256> kTokenChars = [] {
  std::array<bool, 256> table = {};
  for (int c = '!'; c <= '~'; ++c) table[c] = true;
  for (const unsigned char c : std::string_view("\"(),/:;<=>?@[\\]{}")) table[c] = false;
  return table;
}();

constexpr bool isTokenChar(char c) { return kTokenChars[static_cast<unsigned char>(c)]; }
constexpr bool isBlank(char c) { return c == ' ' || c == '\t'; }
constexpr bool isDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool isControl(char c) { return static_cast<unsigned char>(c) < ' ' || c == '\x7f'; }

// How many characters at the start of `text` are a token's.
constexpr size_t tokenLength(std::string_view text) {
  size_t length = 0;
  while (length < text.size() && isTokenChar(text[length])) ++length;
  return length;
}
constexpr bool isToken(std::string_view text) { return !text.empty() && tokenLength(text) == text.size(); }

// No control character other than a tab: fit for a header's value or a reason phrase.
bool isFieldText(std::string_view text);
// No control character and no space.
bool isTargetText(std::string_view text);

inline std::string_view skipBlanks(std::string_view text) {
  while (!text.empty() && isBlank(text.front())) text.remove_prefix(1);
  return text;
}
inline std::string_view trim(std::string_view text) {
  while (!text.empty() && isBlank(text.back())) text.remove_suffix(1);
  return skipBlanks(text);
}

// Removes the first element of a list, and gives it without the blanks around it.
inline std::string_view takeElement(std::string_view& list, char separator = ',') {
  const std::string_view element = list.substr(0, list.find(separator));
  list.remove_prefix(std::min(list.size(), element.size() + 1));
  return trim(element);
}

// The same for a list in which a quoted string may hold the separator.
std::string_view takeQuotedElement(std::string_view& list, char separator = ',');

// Without the double quotes around it, if it has both.
inline std::string_view unquote(std::string_view text) {
  return text.size() >= 2 && text.front() == '"' && text.back() == '"' ? text.substr(1, text.size() - 2) : text;
}

// Adds `text` to `out` with its percent-escapes undone. Throws IllegalArgumentException for a malformed one.
void appendPercentDecoded(std::string& out, std::string_view text, char plusMeans);
// Adds `text` to `out`, with an escape for each byte that is neither a letter, a digit nor one of `plain`.
void appendPercentEncoded(std::string& out, std::string_view text, std::string_view plain);

// Digits only, with no sign. Nothing if it is anything else, or does not fit.
std::optional<int64_t> parseUnsigned(std::string_view digits, int base = 10);

// The start of `text`, quoted and escaped for an error message.
std::string excerpt(std::string_view text);

// For a text of one to two words, which may overlap.
template <size_t kWordSize>
[[gnu::always_inline]] inline void putEnds(char* out, std::string_view text) {
  std::memcpy(out, text.data(), kWordSize);
  std::memcpy(out + text.size() - kWordSize, text.data() + text.size() - kWordSize, kWordSize);
}

// Copies `text` to `out`, and gives its end. Most texts are too short to be worth a call.
[[gnu::always_inline]] inline char* put(char* out, std::string_view text) {
  if (text.size() > 16) {
    std::memcpy(out, text.data(), text.size());
  } else if (text.size() >= 8) {
    putEnds<8>(out, text);
  } else if (text.size() >= 4) {
    putEnds<4>(out, text);
  } else if (text.size() >= 2) {
    putEnds<2>(out, text);
  } else if (!text.empty()) {
    *out = text.front();
  }
  return out + text.size();
}

}  // namespace netty::internal::http
