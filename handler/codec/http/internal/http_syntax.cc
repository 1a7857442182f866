#include "netty_cpp/handler/codec/http/internal/http_syntax.h"

#include <charconv>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "netty_cpp/handler/codec/http/internal/http_scan.h"
#include "netty_cpp/util/exceptions.h"

namespace netty::internal::http {

bool isFieldText(std::string_view text) {
  size_t control = findFirst<Control>(text);
  while (control < text.size() && text[control] == '\t') control = findFirst<Control>(text, control + 1);
  return control == text.size();
}

bool isTargetText(std::string_view text) { return findFirst<ControlOrSpace>(text) == text.size(); }

std::string_view takeQuotedElement(std::string_view& list, char separator) {
  size_t end = 0;
  for (bool quoted = false; end < list.size() && (quoted || list[end] != separator); ++end) {
    if (list[end] == '"') quoted = !quoted;
    if (list[end] == '\\' && quoted) ++end;
  }
  const std::string_view element = list.substr(0, end);
  list.remove_prefix(std::min(list.size(), end + 1));
  return trim(element);
}

void appendPercentDecoded(std::string& out, std::string_view text, char plusMeans) {
  const auto valueOf = [](char digit) { return (digit & 15) + (isDigit(digit) ? 0 : 9); };
  const size_t start = out.size();
  out.resize(start + text.size());
  char* end = out.data() + start;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '%') {
      *end++ = text[i] == '+' ? plusMeans : text[i];
    } else if (i + 2 < text.size() && absl::ascii_isxdigit(text[i + 1]) && absl::ascii_isxdigit(text[i + 2])) {
      *end++ = static_cast<char>(valueOf(text[i + 1]) << 4 | valueOf(text[i + 2]));
      i += 2;
    } else {
      throw IllegalArgumentException(excerpt(text.substr(i, 3)) + " is not a percent-escape");
    }
  }
  out.resize(end - out.data());
}

void appendPercentEncoded(std::string& out, std::string_view text, std::string_view plain) {
  constexpr std::string_view kHex = "0123456789ABCDEF";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (absl::ascii_isalnum(byte) || plain.find(c) != plain.npos) {
      out += c;
    } else {
      out += {'%', kHex[byte >> 4], kHex[byte & 15]};
    }
  }
}

std::optional<int64_t> parseUnsigned(std::string_view digits, int base) {
  uint64_t value = 0;
  const auto [stop, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  if (error != std::errc() || stop != digits.data() + digits.size() || value > INT64_MAX) return std::nullopt;
  return static_cast<int64_t>(value);
}

std::string excerpt(std::string_view text) {
  constexpr size_t kShown = 64;
  return absl::StrCat("'", absl::CHexEscape(std::string(text.substr(0, kShown))), text.size() > kShown ? "'..." : "'");
}

}  // namespace netty::internal::http
