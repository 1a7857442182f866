#include "netty_cpp/handler/codec/http/server_cookie_decoder.h"

#include <algorithm>
#include <utility>

#include "netty_cpp/handler/codec/http/cookie_syntax.h"
#include "netty_cpp/handler/codec/http/http_syntax.h"

namespace netty {

std::vector<Cookie> ServerCookieDecoder::decodeAll(std::string_view header) const {
  std::vector<Cookie> cookies;
  while (!header.empty()) {
    std::optional<Cookie> cookie = internal::parseCookiePair(internal::http::takeElement(header, ';'), strict_);
    if (cookie) cookies.push_back(std::move(*cookie));
  }
  return cookies;
}

std::vector<Cookie> ServerCookieDecoder::decode(std::string_view header) const {
  std::vector<Cookie> cookies = decodeAll(header);
  std::ranges::stable_sort(cookies, {}, &Cookie::name);
  cookies.erase(std::ranges::unique(cookies, {}, &Cookie::name).begin(), cookies.end());
  return cookies;
}

}  // namespace netty
