#include "netty_cpp/handler/codec/websocket/internal/web_socket_upgrade.h"

#include <algorithm>

#include "netty_cpp/handler/codec/http/absolute_uri.h"
#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/http_header_values.h"
#include "netty_cpp/handler/codec/http/internal/http_origin.h"
#include "netty_cpp/handler/codec/http/internal/http_syntax.h"
#include "netty_cpp/util/exceptions.h"

namespace netty::internal {
namespace {

constexpr std::string_view kOwnOrigin = "self";

// The schemes are not compared, since a proxy may have ended the TLS.
bool isOwnOrigin(std::string_view origin, std::string_view host) {
  const std::optional<AbsoluteUri> uri = AbsoluteUri::tryParse(origin);
  const std::optional<HttpScheme> scheme = uri ? uri->httpScheme() : std::nullopt;
  if (!scheme || uri->authority.empty() || uri->userInfo || !uri->pathAndQuery.empty()) return false;
  return AsciiString::contentEqualsIgnoreCase(uri->authority, host) ||
         AsciiString::contentEqualsIgnoreCase(std::string(uri->authority) + ":" + std::to_string(scheme->port()), host);
}

}  // namespace

bool isWebSocketUpgrade(const HttpHeaders& headers) {
  return headers.containsValue(HttpHeaderNames::kUpgrade, HttpHeaderValues::kWebsocket, true) &&
         headers.containsValue(HttpHeaderNames::kConnection, HttpHeaderValues::kUpgrade, true);
}

AttributeKey<bool> extensionOfferedKey() {
  static const auto key = AttributeKey<bool>::valueOf("netty.WebSocket.extensionOffered");
  return key;
}

std::string joinedValues(const HttpHeaders& headers, std::string_view name) {
  std::string list;
  for (const AsciiString& value : headers.getAll(name)) list.append(list.empty() ? "" : ",").append(value.view());
  return list;
}

std::vector<std::string> parseSubprotocols(std::string_view list) {
  std::vector<std::string> names;
  while (!list.empty()) {
    const std::string_view name = http::takeElement(list);
    if (name.empty()) continue;
    if (!http::isToken(name)) throw IllegalArgumentException(http::excerpt(name) + " cannot name a subprotocol");
    names.emplace_back(name);
  }
  return names;
}

std::vector<std::string> parseAllowedOrigins(std::vector<std::string> origins) {
  for (std::string& origin : origins) {
    if (origin != kOwnOrigin) origin = http::canonicalOrigin(origin);
  }
  return origins;
}

bool isOriginAllowed(const HttpHeaders& request, const std::vector<std::string>& allowed) {
  if (allowed.empty() || !request.contains(HttpHeaderNames::kOrigin)) return true;
  const std::string origin = joinedValues(request, HttpHeaderNames::kOrigin);
  return std::ranges::any_of(allowed, [&](const std::string& each) {
    return each == kOwnOrigin ? isOwnOrigin(origin, joinedValues(request, HttpHeaderNames::kHost))
                              : AsciiString::contentEqualsIgnoreCase(each, origin);
  });
}

}  // namespace netty::internal
