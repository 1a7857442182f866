// HttpVersion, a small value: HttpVersion::kHttp11 or kHttp10, or another from valueOf().
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "netty_cpp/util/formatting.h"

namespace netty {

class HttpVersion {
 public:
  static const HttpVersion kHttp10;
  static const HttpVersion kHttp11;

  // From "HTTP/", a digit, a dot and a digit. For other text, valueOf() throws IllegalArgumentException.
  static HttpVersion valueOf(std::string_view text);
  static std::optional<HttpVersion> tryParse(std::string_view text);

  int32_t majorVersion() const { return text_[5] - '0'; }
  int32_t minorVersion() const { return text_[7] - '0'; }
  bool isKeepAliveDefault() const { return majorVersion() == 1 ? minorVersion() != 0 : majorVersion() > 1; }
  std::string text() const { return {text_, sizeof text_}; }
  std::string toString() const { return text(); }

  bool operator==(const HttpVersion& other) const { return view() == other.view(); }
  auto operator<=>(const HttpVersion&) const = default;
  template <class H>
  friend H AbslHashValue(H state, const HttpVersion& version) {
    return H::combine(std::move(state), version.view());
  }

 private:
  constexpr HttpVersion(char majorDigit, char minorDigit)
      : text_{'H', 'T', 'T', 'P', '/', majorDigit, '.', minorDigit} {}
  std::string_view view() const { return {text_, sizeof text_}; }

  char text_[8];
};

inline constexpr HttpVersion HttpVersion::kHttp10('1', '0');
inline constexpr HttpVersion HttpVersion::kHttp11('1', '1');

}  // namespace netty
