#include "netty_cpp/handler/codec/http/server_cookie_encoder.h"

#include <algorithm>
#include <chrono>

#include "absl/container/flat_hash_set.h"
#include "netty_cpp/handler/codec/http/cookie_header_names.h"
#include "netty_cpp/handler/codec/http/date_formatter.h"
#include "netty_cpp/handler/codec/http/internal/cookie_syntax.h"
#include "netty_cpp/handler/codec/http/internal/http_syntax.h"
#include "netty_cpp/util/exceptions.h"

namespace netty {

std::string ServerCookieEncoder::encode(const Cookie& cookie) const {
  using namespace std::chrono;
  std::string text = internal::formatCookiePair(cookie, strict_);
  const auto addAttribute = [&](std::string_view name, std::string_view value) {
    if (!internal::isCookieText(value)) {
      throw IllegalArgumentException(internal::http::excerpt(value) + " cannot be a cookie's " + std::string(name));
    }
    if (!value.empty()) text.append("; ").append(name).append("=").append(value);
  };
  if (cookie.maxAge() != Cookie::kUndefinedMaxAge) {
    // Beyond any date that can be written, and yet safe to add.
    constexpr int64_t kFar = int64_t{1} << 40;
    const seconds age(std::clamp(cookie.maxAge(), -kFar, kFar));
    addAttribute(CookieHeaderNames::kMaxAge, std::to_string(cookie.maxAge()));
    addAttribute(CookieHeaderNames::kExpires, DateFormatter::format(floor<seconds>(system_clock::now()) + age));
  }
  addAttribute(CookieHeaderNames::kPath, cookie.path());
  addAttribute(CookieHeaderNames::kDomain, cookie.domain());
  if (cookie.isSecure()) text.append("; ").append(CookieHeaderNames::kSecure);
  if (cookie.isHttpOnly()) text.append("; ").append(CookieHeaderNames::kHttponly);
  if (cookie.sameSite())
    addAttribute(CookieHeaderNames::kSamesite, internal::kSameSiteNames[static_cast<size_t>(*cookie.sameSite())]);
  if (cookie.isPartitioned()) text.append("; ").append(CookieHeaderNames::kPartitioned);
  return text;
}

std::vector<std::string> ServerCookieEncoder::encode(const std::vector<Cookie>& cookies) const {
  std::vector<std::string> headers;
  absl::flat_hash_set<std::string_view> seen;
  for (auto cookie = cookies.rbegin(); cookie != cookies.rend(); ++cookie) {
    if (!strict_ || seen.insert(cookie->name()).second) headers.push_back(encode(*cookie));
  }
  std::ranges::reverse(headers);
  return headers;
}

}  // namespace netty
