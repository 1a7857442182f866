#include "netty_cpp/handler/codec/http/server_cookie_decoder.h"

#include <utility>

#include "absl/container/btree_map.h"
#include "netty_cpp/handler/codec/http/internal/cookie_syntax.h"
#include "netty_cpp/handler/codec/http/internal/http_syntax.h"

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
  absl::btree_map<std::string, Cookie> firsts;
  for (Cookie& cookie : decodeAll(header)) firsts.try_emplace(std::string(cookie.name()), std::move(cookie));
  std::vector<Cookie> cookies;
  cookies.reserve(firsts.size());
  for (auto& [name, cookie] : firsts) cookies.push_back(std::move(cookie));
  return cookies;
}

}  // namespace netty
