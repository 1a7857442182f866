#include "netty_cpp/handler/codec/http/internal/cookie_syntax.h"

#include <algorithm>

#include "netty_cpp/handler/codec/http/internal/http_syntax.h"
#include "netty_cpp/util/exceptions.h"

namespace netty::internal {
namespace {

bool isCookieOctet(char c) { return c > ' ' && c <= '~' && c != '"' && c != ',' && c != ';' && c != '\\'; }

bool isCookieName(std::string_view name, bool strict) {
  if (strict) return http::isToken(name);
  // A reader drops the blanks around a name, which would make it another cookie's.
  return !name.empty() && isCookieText(name) && name.find('=') == name.npos && http::trim(name) == name;
}

bool isCookieValue(std::string_view value, bool strict) {
  if (!strict && isCookieText(value)) value = http::trim(value);  // As a reader sees it.
  const std::string_view bare = http::unquote(value);
  if (value.starts_with('"') && bare.size() == value.size()) return false;
  return strict ? std::ranges::all_of(bare, isCookieOctet) : isCookieText(bare);
}

}  // namespace

bool isCookieText(std::string_view text) {
  return std::ranges::none_of(text, [](char c) { return c == ';' || http::isControl(c); });
}

std::optional<Cookie> parseCookiePair(std::string_view pair, bool strict) {
  if (pair.find('=') == pair.npos) return std::nullopt;
  const std::string_view name = http::takeElement(pair, '=');
  const std::string_view value = http::trim(pair);
  if (!isCookieName(name, strict) || !isCookieValue(value, strict)) return std::nullopt;
  Cookie cookie(name, http::unquote(value));
  cookie.setWrap(value.starts_with('"'));
  return cookie;
}

std::string formatCookiePair(const Cookie& cookie, bool strict) {
  if (!isCookieName(cookie.name(), strict)) {
    throw IllegalArgumentException(http::excerpt(cookie.name()) + " is not a cookie's name");
  }
  const std::string value = cookie.wrap() ? '"' + cookie.value() + '"' : cookie.value();
  // The value stays out of the message, because it may be a secret.
  if (!isCookieValue(value, strict)) {
    throw IllegalArgumentException("the value of the cookie " + http::excerpt(cookie.name()) +
                                   " has a forbidden character");
  }
  return cookie.name() + "=" + value;
}

}  // namespace netty::internal
