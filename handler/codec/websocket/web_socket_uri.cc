#include "netty_cpp/handler/codec/websocket/web_socket_uri.h"

#include "netty_cpp/handler/codec/http/absolute_uri.h"
#include "netty_cpp/handler/codec/http/internal/http_syntax.h"
#include "netty_cpp/util/exceptions.h"

namespace netty {

WebSocketUri::WebSocketUri(std::string_view text) {
  const auto require = [&](bool holds, const char* otherwise) {
    if (!holds) throw IllegalArgumentException("the URI " + internal::http::excerpt(text) + " " + otherwise);
  };
  const AbsoluteUri uri = AbsoluteUri::tryParse(text).value_or(AbsoluteUri());
  secure_ = uri.hasScheme("wss");
  require(secure_ || uri.hasScheme("ws"), "must start with ws:// or wss://");
  require(internal::http::isTargetText(text) && text.find('#') == text.npos, "has a blank, a control character or a #");

  require(!uri.userInfo, "has a user name; send credentials in a header");
  target_ = uri.target();

  const std::string_view authority = uri.authority;
  const bool bracketed = authority.starts_with('[');
  host_ = authority.substr(0, bracketed ? authority.find(']') + 1 : authority.find(':'));
  require(host_.size() > (bracketed ? 2 : 0), "has no host");
  const std::string_view port = authority.substr(host_.size());
  int64_t number = defaultPort();
  if (!port.empty()) number = port.front() == ':' ? internal::http::parseUnsigned(port.substr(1)).value_or(0) : 0;
  require(number >= 1 && number <= 65'535, "has a port that is not 1 to 65535");
  port_ = static_cast<int32_t>(number);
}

std::string WebSocketUri::getHost() const { return host_.starts_with('[') ? host_.substr(1, host_.size() - 2) : host_; }

std::string WebSocketUri::authority() const {
  return port_ == defaultPort() ? host_ : host_ + ":" + std::to_string(port_);
}

}  // namespace netty
