// The attributes of a Set-Cookie header, as ServerCookieEncoder spells them. They match in any case.
#pragma once

#include <string_view>

#include "netty_cpp/handler/codec/http/cookie.h"

namespace netty {

struct CookieHeaderNames {
  using SameSite = Cookie::SameSite;

  static constexpr std::string_view kPath = "Path";
  static constexpr std::string_view kExpires = "Expires";
  static constexpr std::string_view kMaxAge = "Max-Age";
  static constexpr std::string_view kDomain = "Domain";
  static constexpr std::string_view kSecure = "Secure";
  static constexpr std::string_view kHttponly = "HTTPOnly";
  static constexpr std::string_view kSamesite = "SameSite";
  static constexpr std::string_view kPartitioned = "Partitioned";
};

}  // namespace netty
