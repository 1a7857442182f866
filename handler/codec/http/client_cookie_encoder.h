// ClientCookieEncoder makes the value of a Cookie header.
//
//   request->headers().set(HttpHeaderNames::kCookie, ClientCookieEncoder::kStrict.encode("id", "42"));
//
// Both refuse what ServerCookieEncoder's do.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "netty_cpp/handler/codec/http/cookie.h"

namespace netty {

class ClientCookieEncoder {
 public:
  static const ClientCookieEncoder kStrict, kLax;

  std::string encode(std::string_view name, std::string_view value) const { return encode(Cookie(name, value)); }
  std::string encode(const Cookie& cookie) const;
  // kStrict puts those with longer paths first, and those with none before them.
  std::string encode(std::vector<Cookie> cookies) const;

 private:
  constexpr explicit ClientCookieEncoder(bool strict) : strict_(strict) {}

  bool strict_;
};

inline constexpr ClientCookieEncoder ClientCookieEncoder::kStrict(true);
inline constexpr ClientCookieEncoder ClientCookieEncoder::kLax(false);

}  // namespace netty
