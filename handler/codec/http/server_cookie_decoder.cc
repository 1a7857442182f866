#include "netty_cpp/handler/codec/http/server_cookie_decoder.h"

#include <algorithm>
#include <utility>

#include "absl/container/btree_map.h"
#include "netty_cpp/handler/codec/http/internal/cookie_syntax.h"
#include "netty_cpp/handler/codec/http/internal/http_syntax.h"
#include "netty_cpp/util/ascii_string.h"

namespace netty {
namespace {

constexpr std::string_view kVersion = "$Version";

bool isOldAttribute(std::string_view name) { return name == "$Path" || name == "$Domain" || name == "$Port"; }

}  // namespace

std::vector<Cookie> ServerCookieDecoder::decodeAll(std::string_view header) const {
  std::vector<Cookie> cookies;
  // RFC 2965 opens the header with a version, repeats attributes after each cookie, and allows commas between cookies.
  const bool isOld = AsciiString::contentEqualsIgnoreCase(header.substr(0, kVersion.size()), kVersion);
  if (isOld) internal::http::takeElement(header, ';');
  while (!header.empty()) {
    header.remove_prefix(std::min(header.size(), header.find_first_not_of(" \t,")));
    std::optional<Cookie> cookie = internal::parseCookiePair(internal::http::takeElement(header, ';'), strict_);
    if (cookie && !(isOld && isOldAttribute(cookie->name()))) cookies.push_back(std::move(*cookie));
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
