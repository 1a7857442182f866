#include "netty_cpp/handler/proxy/socks4_proxy_handler.h"

#include "netty_cpp/handler/codec/socks/socks_decoders.h"
#include "netty_cpp/handler/codec/socks/socks_encoders.h"
#include "netty_cpp/util/net_util.h"

namespace netty {

Socks4ProxyHandler::Socks4ProxyHandler(SocketAddress proxyAddress, std::string username)
    : SocksProxyHandler(std::move(proxyAddress)),
      // The request's constructor checks the name.
      username_(Socks4CommandRequest(Socks4CommandType::kConnect, "", 1, std::move(username)).userId()) {}

void Socks4ProxyHandler::addCodec(ChannelHandlerContext& ctx) {
  addSocksCodec(ctx, make<Socks4ClientDecoder>(), Socks4ClientEncoder::instance());
}

Message Socks4ProxyHandler::newInitialMessage(ChannelHandlerContext& ctx) {
  const InetSocketAddress destination = inetDestination();
  const std::optional<InetAddress> ip = destination.getAddress();
  return make<Socks4CommandRequest>(Socks4CommandType::kConnect,
                                    ip ? NetUtil::toAddressString(*ip) : destination.getHostString(),
                                    destination.getPort(), username_);
}

bool Socks4ProxyHandler::handleResponse(ChannelHandlerContext& ctx, Message& response) {
  checkDecoded(response);
  const Socks4CommandStatus status = response.cast<Socks4CommandResponse>().status();
  if (!status.isSuccess()) throw ProxyConnectException(exceptionMessage("status: " + status.toString()));
  return true;
}

}  // namespace netty
