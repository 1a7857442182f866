// ClientCookieDecoder reads the value of a Set-Cookie header. Attributes that are unknown or malformed are ignored, and
// Expires becomes a maxAge() unless there is a Max-Age.
#pragma once

#include <optional>
#include <string_view>

#include "netty_cpp/handler/codec/http/cookie.h"

namespace netty {

class ClientCookieDecoder {
 public:
  static const ClientCookieDecoder kStrict, kLax;

  // Nothing if the cookie is malformed or, for kStrict, has a character that RFC 6265 forbids.
  std::optional<Cookie> decode(std::string_view header) const;

 private:
  constexpr explicit ClientCookieDecoder(bool strict) : strict_(strict) {}

  bool strict_;
};

inline constexpr ClientCookieDecoder ClientCookieDecoder::kStrict(true);
inline constexpr ClientCookieDecoder ClientCookieDecoder::kLax(false);

}  // namespace netty
