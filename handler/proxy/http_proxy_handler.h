// HttpProxyHandler opens a tunnel with HTTP's CONNECT. See ProxyHandler. It sends credentials by the Basic scheme, in
// the clear unless an SslHandler stands before it.
#pragma once

#include <optional>
#include <string>
#include <utility>

#include "netty_cpp/handler/codec/http/http_headers.h"
#include "netty_cpp/handler/proxy/proxy_handler.h"

namespace netty {

class HttpProxyHandler final : public ProxyHandler {
 public:
  // The proxy refused. Its message has the status code, and nothing else that the proxy wrote.
  class HttpProxyConnectException : public ProxyConnectException {
   public:
    HttpProxyConnectException(std::string message, HttpHeaders headers)
        : ProxyConnectException(std::move(message)), headers_(std::move(headers)) {}

    const HttpHeaders& headers() const { return headers_; }

   private:
    HttpHeaders headers_;
  };

  // The headers are added to the request, and take the place of the handler's own if they have the same name.
  explicit HttpProxyHandler(SocketAddress proxyAddress, HttpHeaders headers = {},
                            bool ignoreDefaultPortsInConnectHostHeader = false);
  // Throws IllegalArgumentException for a user name with a colon, which the proxy would take for its end.
  HttpProxyHandler(SocketAddress proxyAddress, std::string username, std::string password, HttpHeaders headers = {},
                   bool ignoreDefaultPortsInConnectHostHeader = false);

  std::string protocol() const override { return "http"; }
  std::string authScheme() const override { return username_ ? "basic" : "none"; }
  const std::optional<std::string>& username() const { return username_; }
  const std::optional<std::string>& password() const { return password_; }

 private:
  void addCodec(ChannelHandlerContext& ctx) override;
  void removeEncoder(ChannelHandlerContext& ctx) override {}
  void removeDecoder(ChannelHandlerContext& ctx) override;
  Message newInitialMessage(ChannelHandlerContext& ctx) override;
  bool handleResponse(ChannelHandlerContext& ctx, Message& response) override;

  std::optional<std::string> username_;
  std::optional<std::string> password_;
  const HttpHeaders headers_;
  const bool omitsDefaultPorts_;
  Ref<ChannelHandler> decoder_;
  bool isAccepted_ = false;
};

}  // namespace netty
