#include "netty_cpp/handler/codec/websocket/internal/web_socket_upgrade.h"

#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/http_header_values.h"
#include "netty_cpp/handler/codec/http/internal/http_syntax.h"
#include "netty_cpp/util/exceptions.h"

namespace netty::internal {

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

}  // namespace netty::internal
