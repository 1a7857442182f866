#include "netty_cpp/handler/codec/http/client_cookie_decoder.h"

#include <algorithm>
#include <chrono>

#include "netty_cpp/handler/codec/http/cookie_header_names.h"
#include "netty_cpp/handler/codec/http/date_formatter.h"
#include "netty_cpp/handler/codec/http/internal/cookie_syntax.h"
#include "netty_cpp/handler/codec/http/internal/http_syntax.h"
#include "netty_cpp/util/ascii_string.h"

namespace netty {

using namespace internal::http;

namespace {

std::optional<int64_t> parseMaxAge(std::string_view text) {
  const std::string_view digits = text.substr(text.starts_with('-') ? 1 : 0);
  if (digits.empty() || !std::ranges::all_of(digits, isDigit)) return std::nullopt;
  return text.starts_with('-') ? 0 : parseUnsigned(digits).value_or(INT64_MAX);
}

std::optional<Cookie::SameSite> parseSameSite(std::string_view text) {
  for (size_t i = 0; i < internal::kSameSiteNames.size(); ++i) {
    if (AsciiString::contentEqualsIgnoreCase(text, internal::kSameSiteNames[i]))
      return static_cast<Cookie::SameSite>(i);
  }
  return std::nullopt;
}

}  // namespace

std::optional<Cookie> ClientCookieDecoder::decode(std::string_view header) const {
  using namespace std::chrono;
  std::optional<Cookie> cookie = internal::parseCookiePair(takeElement(header, ';'), strict_);
  std::optional<sys_seconds> expires;
  // A comma in place of an attribute opens another cookie, whose attributes are not this one's.
  while (cookie && !header.empty() && !skipBlanks(header).starts_with(',')) {
    std::string_view attribute = takeElement(header, ';');
    const std::string_view name = takeElement(attribute, '=');
    const std::string_view value = trim(attribute);
    const auto is = [&](std::string_view known) { return AsciiString::contentEqualsIgnoreCase(name, known); };
    if (!internal::isCookieText(value)) continue;
    if (is(CookieHeaderNames::kPath)) cookie->setPath(value);
    if (is(CookieHeaderNames::kDomain) && !value.empty()) cookie->setDomain(value);
    if (is(CookieHeaderNames::kMaxAge)) cookie->setMaxAge(parseMaxAge(value).value_or(cookie->maxAge()));
    if (const auto date = is(CookieHeaderNames::kExpires) ? DateFormatter::parseHttpDate(value) : std::nullopt)
      expires = date;
    if (is(CookieHeaderNames::kSecure)) cookie->setSecure(true);
    if (is(CookieHeaderNames::kHttponly)) cookie->setHttpOnly(true);
    if (is(CookieHeaderNames::kSamesite)) cookie->setSameSite(parseSameSite(value));
    if (is(CookieHeaderNames::kPartitioned)) cookie->setPartitioned(true);
  }
  if (expires && cookie->maxAge() == Cookie::kUndefinedMaxAge) {
    cookie->setMaxAge((*expires - floor<seconds>(system_clock::now())).count());
  }
  return cookie;
}

}  // namespace netty
