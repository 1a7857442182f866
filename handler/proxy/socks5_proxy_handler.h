// Socks5ProxyHandler opens a tunnel with SOCKS 5. See ProxyHandler. It sends its credentials, in the clear, only to a
// proxy that asks for them.
#pragma once

#include <string>

#include "netty_cpp/handler/proxy/internal/socks_proxy_handler.h"

namespace netty {

class Socks5ProxyHandler final : public internal::SocksProxyHandler {
 public:
  // Throws IllegalArgumentException for a user name or password of over 255 bytes.
  explicit Socks5ProxyHandler(SocketAddress proxyAddress, std::string username = "", std::string password = "");

  std::string protocol() const override { return "socks5"; }
  std::string authScheme() const override { return hasLogin() ? "password" : "none"; }
  const std::string& username() const { return login_->username(); }
  const std::string& password() const { return login_->password(); }

 private:
  bool hasLogin() const { return !username().empty() || !password().empty(); }
  void addCodec(ChannelHandlerContext& ctx) override;
  Message newInitialMessage(ChannelHandlerContext& ctx) override;
  bool handleResponse(ChannelHandlerContext& ctx, Message& response) override;
  void sendCommand(ChannelHandlerContext& ctx);

  const Ref<Socks5PasswordAuthRequest> login_;
};

}  // namespace netty
