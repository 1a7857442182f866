// Socks4ProxyHandler opens a tunnel with SOCKS 4 or, for a destination that is no IPv4 address, 4a. See ProxyHandler.
#pragma once

#include <string>

#include "netty_cpp/handler/proxy/internal/socks_proxy_handler.h"

namespace netty {

class Socks4ProxyHandler final : public internal::SocksProxyHandler {
 public:
  // Throws IllegalArgumentException for a user name with a NUL, or of over 255 bytes.
  explicit Socks4ProxyHandler(SocketAddress proxyAddress, std::string username = "");

  std::string protocol() const override { return "socks4"; }
  std::string authScheme() const override { return username_.empty() ? "none" : "username"; }
  const std::string& username() const { return username_; }

 private:
  void addCodec(ChannelHandlerContext& ctx) override;
  Message newInitialMessage(ChannelHandlerContext& ctx) override;
  bool handleResponse(ChannelHandlerContext& ctx, Message& response) override;

  const std::string username_;
};

}  // namespace netty
