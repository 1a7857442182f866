#include "netty_cpp/handler/codec/http/client_cookie_encoder.h"

#include <algorithm>
#include <functional>

#include "netty_cpp/handler/codec/http/cookie_syntax.h"

namespace netty {

std::string ClientCookieEncoder::encode(const Cookie& cookie) const {
  return internal::formatCookiePair(cookie, strict_);
}

std::string ClientCookieEncoder::encode(std::vector<Cookie> cookies) const {
  const auto depth = [](const Cookie& cookie) { return cookie.path().empty() ? SIZE_MAX : cookie.path().size(); };
  if (strict_) std::ranges::stable_sort(cookies, std::greater(), depth);
  std::string text;
  for (const Cookie& cookie : cookies) text.append(text.empty() ? "" : "; ").append(encode(cookie));
  return text;
}

}  // namespace netty
