// ServerCookieEncoder makes the values of Set-Cookie headers.
//
//   response->headers().add(HttpHeaderNames::kSetCookie, ServerCookieEncoder::kStrict.encode("id", "42"));
//
// kStrict throws IllegalArgumentException for what RFC 6265 forbids. kLax does so only for what would end the field,
// an unclosed quote, or blanks around a name.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "netty_cpp/handler/codec/http/cookie.h"

namespace netty {

class ServerCookieEncoder {
 public:
  static const ServerCookieEncoder kStrict, kLax;

  std::string encode(std::string_view name, std::string_view value) const { return encode(Cookie(name, value)); }
  std::string encode(const Cookie& cookie) const;
  // One for each header. kStrict keeps only the last cookie of each name.
  std::vector<std::string> encode(const std::vector<Cookie>& cookies) const;

 private:
  constexpr explicit ServerCookieEncoder(bool strict) : strict_(strict) {}

  bool strict_;
};

inline constexpr ServerCookieEncoder ServerCookieEncoder::kStrict(true);
inline constexpr ServerCookieEncoder ServerCookieEncoder::kLax(false);

}  // namespace netty
