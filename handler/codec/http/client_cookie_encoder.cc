#include "netty_cpp/handler/codec/http/client_cookie_encoder.h"

#include <functional>
#include <map>

#include "netty_cpp/handler/codec/http/internal/cookie_syntax.h"

namespace netty {

std::string ClientCookieEncoder::encode(const Cookie& cookie) const {
  return internal::formatCookiePair(cookie, strict_);
}

std::string ClientCookieEncoder::encode(std::vector<Cookie> cookies) const {
  const auto depth = [](const Cookie& cookie) { return cookie.path().empty() ? SIZE_MAX : cookie.path().size(); };
  // The standard's multimap promises to keep equal keys in order. So would stable_sort(), but clang 19 finds a
  // deprecated call inside the one of libstdc++ 12.
  std::multimap<size_t, const Cookie*, std::greater<>> ordered;
  for (const Cookie& cookie : cookies) ordered.emplace(strict_ ? depth(cookie) : 0, &cookie);
  std::string text;
  for (const auto& [rank, cookie] : ordered) text.append(text.empty() ? "" : "; ").append(encode(*cookie));
  return text;
}

}  // namespace netty
