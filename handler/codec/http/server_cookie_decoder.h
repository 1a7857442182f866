// ServerCookieDecoder reads the value of a Cookie header. It skips a malformed cookie, and kStrict also skips one with
// a character that RFC 6265 forbids. In a header that opens with RFC 2965's $Version, it skips the attributes.
#pragma once

#include <string_view>
#include <vector>

#include "netty_cpp/handler/codec/http/cookie.h"

namespace netty {

class ServerCookieDecoder {
 public:
  static const ServerCookieDecoder kStrict, kLax;

  // The first cookie of each name, sorted by name.
  std::vector<Cookie> decode(std::string_view header) const;
  // Every cookie, in order.
  std::vector<Cookie> decodeAll(std::string_view header) const;

 private:
  constexpr explicit ServerCookieDecoder(bool strict) : strict_(strict) {}

  bool strict_;
};

inline constexpr ServerCookieDecoder ServerCookieDecoder::kStrict(true);
inline constexpr ServerCookieDecoder ServerCookieDecoder::kLax(false);

}  // namespace netty
