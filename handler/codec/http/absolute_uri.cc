#include "netty_cpp/handler/codec/http/absolute_uri.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "netty_cpp/util/ascii_string.h"
#include "netty_cpp/util/socket_address.h"

namespace netty {

std::optional<AbsoluteUri> AbsoluteUri::tryParse(std::string_view text) {
  if (text.empty() || !absl::ascii_isalpha(text.front())) return std::nullopt;
  const auto isSchemeChar = [](char c) { return absl::ascii_isalnum(c) || c == '+' || c == '-' || c == '.'; };
  AbsoluteUri uri;
  uri.scheme = {text.begin(), std::ranges::find_if_not(text, isSchemeChar)};
  text = text.substr(0, text.find('#')).substr(uri.scheme.size());
  if (!text.starts_with("://")) return std::nullopt;
  text.remove_prefix(3);

  uri.authority = text.substr(0, text.find_first_of("/?"));
  uri.pathAndQuery = text.substr(uri.authority.size());
  if (const size_t at = uri.authority.rfind('@'); at != text.npos) {
    uri.userInfo = uri.authority.substr(0, at);
    uri.authority.remove_prefix(at + 1);
  }
  return uri;
}

bool AbsoluteUri::hasScheme(std::string_view wanted) const {
  return AsciiString::contentEqualsIgnoreCase(scheme, wanted);
}

std::optional<HttpScheme> AbsoluteUri::httpScheme() const {
  for (const HttpScheme& known : {HttpScheme::kHttp, HttpScheme::kHttps}) {
    if (hasScheme(known.name())) return known;
  }
  return std::nullopt;
}

InetSocketAddress AbsoluteUri::address() const {
  std::string text(authority);
  const bool hasPort = text.find(':', text.rfind(']') + 1) != text.npos;
  if (const std::optional<HttpScheme> known = httpScheme(); known && !hasPort)
    text += ":" + std::to_string(known->port());
  return InetSocketAddress::parse(text);
}

std::string AbsoluteUri::target() const {
  return (pathAndQuery.starts_with('/') ? "" : "/") + std::string(pathAndQuery);
}

}  // namespace netty
