// AbsoluteUri: "scheme://user@authority/path?query#fragment", taken apart as RFC 3986 says. Nothing is decoded, and
// only the scheme is checked. It borrows the text.
//
//   if (const std::optional<AbsoluteUri> uri = AbsoluteUri::tryParse(request.uri())) route(uri->authority);
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "netty_cpp/handler/codec/http/http_scheme.h"

namespace netty {

class InetSocketAddress;

struct AbsoluteUri {
  // Nothing unless the text starts with a scheme and "://".
  static std::optional<AbsoluteUri> tryParse(std::string_view text);

  // In any case.
  bool hasScheme(std::string_view wanted) const;
  // Nothing for a scheme other than http and https.
  std::optional<HttpScheme> httpScheme() const;
  // The host and the port, which is by default that of httpScheme(). Throws IllegalArgumentException if either is
  // missing or malformed. No name is looked up.
  InetSocketAddress address() const;
  // The path, which is at least "/", and the query.
  std::string target() const;

  std::string_view scheme;
  std::optional<std::string_view> userInfo;
  std::string_view authority;  // The host and any port, as in a Host header.
  std::string_view pathAndQuery;
};

}  // namespace netty
