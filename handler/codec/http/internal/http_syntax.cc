#include "netty_cpp/handler/codec/http/internal/http_syntax.h"

#include <charconv>

#include "absl/strings/escaping.h"
#include "netty_cpp/handler/codec/http/internal/http_scan.h"

namespace netty::internal::http {

bool isFieldText(std::string_view text) {
  size_t control = findFirst<Control>(text);
  while (control < text.size() && text[control] == '\t') control = findFirst<Control>(text, control + 1);
  return control == text.size();
}

bool isTargetText(std::string_view text) { return findFirst<ControlOrSpace>(text) == text.size(); }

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
