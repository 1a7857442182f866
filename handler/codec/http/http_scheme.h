// HttpScheme, a value: "http" or "https", with its default port. AbsoluteUri::httpScheme() finds it in a URI.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "netty_cpp/util/ascii_string.h"

namespace netty {

class HttpScheme {
 public:
  static const HttpScheme kHttp, kHttps;

  AsciiString name() const { return AsciiString::cached(name_); }
  constexpr int32_t port() const { return port_; }
  std::string toString() const { return std::string(name_); }

  constexpr bool operator==(const HttpScheme&) const = default;
  template <class H>
  friend H AbslHashValue(H state, const HttpScheme& scheme) {
    return H::combine(std::move(state), scheme.name_);
  }

 private:
  constexpr HttpScheme(std::string_view name, int32_t port) : name_(name), port_(port) {}

  std::string_view name_;
  int32_t port_;
};

inline constexpr HttpScheme HttpScheme::kHttp{"http", 80};
inline constexpr HttpScheme HttpScheme::kHttps{"https", 443};

}  // namespace netty
