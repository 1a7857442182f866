#include "netty_cpp/handler/proxy/http_proxy_handler.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/handler/codec/http/http_response_decoder.h"
#include "netty_cpp/handler/codec/http/last_http_content.h"
#include "netty_cpp/transport/channel_outbound_handler_adapter.h"
#include "netty_cpp/transport/combined_channel_duplex_handler.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/net_util.h"

namespace netty {
namespace {

// The head decides everything, so no body is waited for. After a success, the bytes are the tunnel's.
class ConnectResponseDecoder final : public HttpResponseDecoder {
 private:
  Body bodyOf(const HttpMessage& message) override {
    return message.cast<HttpResponse>().status().codeClass() == HttpStatusClass::kSuccess ? Body::kOtherProtocol
                                                                                          : Body::kNone;
  }
};

// Handlers that look for their own HTTP codec by its class, as WebSocket's handshaker does, must not find this one.
using HiddenDecoder = CombinedChannelDuplexHandler<ConnectResponseDecoder, ChannelOutboundHandlerAdapter>;

std::string authorityHostOf(const InetSocketAddress& address) {
  std::string host = address.getHostString();
  if (const std::optional<InetAddress> ip = InetAddress::parseLiteral(host)) {
    return ip->isIpv4() ? NetUtil::toAddressString(*ip) : "[" + NetUtil::toAddressString(*ip) + "]";
  }
  // A character such as `@`, `#` or `%` could make the proxy read another host.
  if (!std::ranges::all_of(host, [](char c) { return absl::ascii_isalnum(c) || c == '-' || c == '.' || c == '_'; })) {
    throw IllegalArgumentException("a host name in CONNECT may have only ASCII letters, digits, '-', '.' and '_'");
  }
  return host;
}

}  // namespace

HttpProxyHandler::HttpProxyHandler(SocketAddress proxyAddress, HttpHeaders headers,
                                   bool ignoreDefaultPortsInConnectHostHeader)
    : ProxyHandler(std::move(proxyAddress)),
      headers_(std::move(headers)),
      omitsDefaultPorts_(ignoreDefaultPortsInConnectHostHeader) {}

HttpProxyHandler::HttpProxyHandler(SocketAddress proxyAddress, std::string username, std::string password,
                                   HttpHeaders headers, bool ignoreDefaultPortsInConnectHostHeader)
    : HttpProxyHandler(std::move(proxyAddress), std::move(headers), ignoreDefaultPortsInConnectHostHeader) {
  if (username.find(':') != std::string::npos)
    throw IllegalArgumentException("the user name for an HTTP proxy has a colon");
  username_ = std::move(username);
  password_ = std::move(password);
}

void HttpProxyHandler::addCodec(ChannelHandlerContext& ctx) {
  decoder_ = make<HiddenDecoder>(make<ConnectResponseDecoder>(), make<ChannelOutboundHandlerAdapter>());
  ctx.pipeline().addBefore(ctx, "", decoder_);
}

void HttpProxyHandler::removeDecoder(ChannelHandlerContext& ctx) {
  if (const Ref<ChannelHandler> decoder = std::exchange(decoder_, nullptr)) ctx.pipeline().removeIfExists(decoder);
}

Message HttpProxyHandler::newInitialMessage(ChannelHandlerContext& ctx) {
  const InetSocketAddress destination = inetDestination();
  const std::string host = authorityHostOf(destination);
  const std::string authority = fmt::format("{}:{}", host, destination.getPort());
  HttpHeaders headers;
  headers.add("host",
              omitsDefaultPorts_ && (destination.getPort() == 80 || destination.getPort() == 443) ? host : authority);
  if (username_) headers.add("proxy-authorization", "Basic " + absl::Base64Escape(*username_ + ":" + *password_));
  headers.setAll(headers_);
  return Unpooled::wrappedBuffer(fmt::format("CONNECT {} HTTP/1.1\r\n{}\r\n", authority, headers.wireText()));
}

bool HttpProxyHandler::handleResponse(ChannelHandlerContext& ctx, Message& response) {
  // The decoder's own exception quotes the response, in which a proxy may have repeated the request.
  if (const DecoderResult& result = response.cast<HttpObject>().decoderResult(); result.isFailure()) {
    throw ProxyConnectException(exceptionMessage(result.cause().is<TooLongFrameException>()
                                                     ? "the response is too long"
                                                     : "the response is not HTTP, or is cut short"));
  }
  if (const auto* head = response.as<HttpResponse>(); head != nullptr && !head->status().isInterim()) {
    isAccepted_ = head->status().codeClass() == HttpStatusClass::kSuccess;
    if (!isAccepted_) {
      throw HttpProxyConnectException(
          exceptionMessage("status: " + HttpResponseStatus::valueOf(head->status().code()).toString()),
          head->headers());
    }
  }
  return isAccepted_ && response.is<LastHttpContent>();
}

}  // namespace netty
