#include "netty_cpp/handler/proxy/socks5_proxy_handler.h"

#include "netty_cpp/handler/codec/socks/socks_decoders.h"
#include "netty_cpp/handler/codec/socks/socks_encoders.h"
#include "netty_cpp/util/net_util.h"

namespace netty {

Socks5ProxyHandler::Socks5ProxyHandler(SocketAddress proxyAddress, std::string username, std::string password)
    : SocksProxyHandler(std::move(proxyAddress)),
      login_(make<Socks5PasswordAuthRequest>(std::move(username), std::move(password))) {}

void Socks5ProxyHandler::addCodec(ChannelHandlerContext& ctx) {
  addSocksCodec(ctx, make<Socks5InitialResponseDecoder>(), Socks5ClientEncoder::instance());
}

Message Socks5ProxyHandler::newInitialMessage(ChannelHandlerContext& ctx) {
  if (!hasLogin()) return make<Socks5InitialRequest>(Socks5AuthMethod::kNoAuth);
  return make<Socks5InitialRequest>(Socks5AuthMethod::kNoAuth, Socks5AuthMethod::kPassword);
}

// Each request is sent before its decoder is added, which may at once find a response that has come early.
bool Socks5ProxyHandler::handleResponse(ChannelHandlerContext& ctx, Message& response) {
  checkDecoded(response);
  if (const auto* initial = response.as<Socks5InitialResponse>()) {
    if (initial->authMethod() == Socks5AuthMethod::kNoAuth) {
      sendCommand(ctx);
    } else if (initial->authMethod() == Socks5AuthMethod::kPassword && hasLogin()) {
      sendToProxyServer(login_);
      replaceDecoder(ctx, make<Socks5PasswordAuthResponseDecoder>());
    } else {
      throw ProxyConnectException(exceptionMessage("unexpected authMethod: " + initial->authMethod().toString()));
    }
    return false;
  }
  if (const auto* login = response.as<Socks5PasswordAuthResponse>()) {
    if (!login->status().isSuccess())
      throw ProxyConnectException(exceptionMessage("authStatus: " + login->status().toString()));
    sendCommand(ctx);
    return false;
  }
  const Socks5CommandStatus status = response.cast<Socks5CommandResponse>().status();
  if (!status.isSuccess()) throw ProxyConnectException(exceptionMessage("status: " + status.toString()));
  return true;
}

void Socks5ProxyHandler::sendCommand(ChannelHandlerContext& ctx) {
  const InetSocketAddress destination = inetDestination();
  const std::optional<InetAddress> ip = destination.getAddress();
  const Socks5AddressType type = !ip            ? Socks5AddressType::kDomain
                                 : ip->isIpv4() ? Socks5AddressType::kIpv4
                                                : Socks5AddressType::kIpv6;
  sendToProxyServer(make<Socks5CommandRequest>(Socks5CommandType::kConnect, type,
                                               ip ? NetUtil::toAddressString(*ip) : destination.getHostString(),
                                               destination.getPort()));
  replaceDecoder(ctx, make<Socks5CommandResponseDecoder>());
}

}  // namespace netty
