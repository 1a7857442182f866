// WebSocketUri: a ws:// or wss:// URI, taken apart. A value, in place of java.net.URI.
//
//   const WebSocketUri uri("ws://example.com/chat?room=1");
//   bootstrap.connect(uri.getHost(), uri.getPort());
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "netty_cpp/util/requirements.h"

namespace netty {

class WebSocketUri {
 public:
  // Throws IllegalArgumentException for another scheme, a user name, a fragment, a bad host or port, or a blank or
  // control character.
  explicit WebSocketUri(std::string_view text);

  // For wss, the caller adds TLS.
  bool isSecure() const { return secure_; }
  // Without the brackets of an IPv6 address.
  std::string getHost() const;
  // The scheme's, if the URI has none.
  int32_t getPort() const { return port_; }
  // As in a Host header.
  std::string authority() const;
  // The path, which is at least "/", and the query.
  std::string target() const { return target_; }
  std::string toString() const { return (secure_ ? "wss://" : "ws://") + authority() + target_; }

 private:
  int32_t defaultPort() const { return secure_ ? 443 : 80; }

  bool secure_;
  int32_t port_;
  std::string host_;
  std::string target_;
};

}  // namespace netty
