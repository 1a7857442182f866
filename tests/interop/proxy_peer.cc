// Our end of proxy_test.py. With --target it sends standard input there and prints the answer; otherwise it serves, and
// answers each HTTP request with the PROXY header of its connection.
#include <iostream>
#include <iterator>
#include <string>
#include <vector>

#include "absl/flags/flag.h"
#include "absl/strings/str_split.h"
#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/handler/codec/haproxy/haproxy_message_decoder.h"
#include "netty_cpp/handler/codec/haproxy/haproxy_message_encoder.h"
#include "netty_cpp/handler/proxy/http_proxy_handler.h"
#include "netty_cpp/handler/proxy/socks4_proxy_handler.h"
#include "netty_cpp/handler/proxy/socks5_proxy_handler.h"

ABSL_FLAG(std::string, target, "", "HOST:PORT");
ABSL_FLAG(std::vector<std::string>, via, {}, "The proxies, each as KIND/HOST:PORT[/USER/PASSWORD]");
ABSL_FLAG(int32_t, header, 0, "The version of the PROXY header to send first, if any");

using namespace netty;

namespace {

class HeaderReporter final : public ChannelInboundHandlerAdapter {
 public:
  void channelRead(ChannelHandlerContext& ctx, Message msg) override {
    if (const auto* header = msg.as<HAProxyMessage>()) {
      report_ = header->toString() + "\n";
      for (const Ref<HAProxyTLV>& tlv : header->tlvs()) {
        const auto* ssl = tlv.as<HAProxySSLTLV>();
        report_ += ssl != nullptr ? fmt::format("ssl={}\n", ssl->isPP2ClientSSL())
                                  : fmt::format("{:02x}={}\n", tlv->typeByteValue(), tlv->content().readableView());
      }
    } else if ((request_ += msg.cast<ByteBuf>().readableView()).ends_with("\r\n\r\n")) {
      ctx.writeAndFlush(Unpooled::copiedBuffer("HTTP/1.0 200 OK\r\n\r\n" + report_ + request_))
          .addListener(ChannelFutureListener::kClose);
    }
  }
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override { ctx.close(); }

 private:
  std::string report_;
  std::string request_;
};

class Printer final : public SimpleChannelInboundHandler<ByteBuf> {
 public:
  void channelRead0(ChannelHandlerContext& ctx, ByteBuf& bytes) override { std::cout << bytes.readableView(); }
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override { std::cout << cause << "\n"; }
};

Ref<ChannelHandler> newProxyHandler(const std::string& via) {
  std::vector<std::string> parts = absl::StrSplit(via, '/');
  parts.resize(4);
  const InetSocketAddress proxy = InetSocketAddress::parse(parts[1]);
  if (parts[0] == "socks4") return make<Socks4ProxyHandler>(proxy, parts[2]);
  if (parts[0] == "socks5") return make<Socks5ProxyHandler>(proxy, parts[2], parts[3]);
  return parts[2].empty() ? make<HttpProxyHandler>(proxy) : make<HttpProxyHandler>(proxy, parts[2], parts[3]);
}

Ref<HAProxyMessage> newHeader(int32_t version) {
  if (version == 1)
    return make<HAProxyMessage>(HAProxyProtocolVersion::kV1, HAProxyCommand::kProxy, HAProxyProxiedProtocol::kTcp4,
                                "192.0.2.1", "192.0.2.2", 11, 22);
  const std::vector<Ref<HAProxyTLV>> inner = {
      make<HAProxyTLV>(HAProxyTLV::Type::kPp2TypeSslCn, Unpooled::copiedBuffer("cn"))};
  const std::vector<Ref<HAProxyTLV>> tlvs = {
      make<HAProxySSLTLV>(0, 1, inner),
      make<HAProxyTLV>(HAProxyTLV::Type::kPp2TypeAuthority, Unpooled::copiedBuffer("host.test"))};
  return make<HAProxyMessage>(HAProxyProtocolVersion::kV2, HAProxyCommand::kProxy, HAProxyProxiedProtocol::kTcp6,
                              "2001:db8::1", "2001:db8::2", 11, 22, tlvs);
}

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, "A client of proxies, or a server behind one.", [] {
    example::Transport transport;
    if (absl::GetFlag(FLAGS_target).empty()) {
      return transport.serve(transport.server().childHandler(
          [](Channel& ch) { ch.pipeline().addLast(make<HAProxyMessageDecoder>(), make<HeaderReporter>()); }));
    }
    std::string request(std::istreambuf_iterator<char>(std::cin), {});
    Bootstrap b = transport.client();
    b.disableResolver().handler([](Channel& ch) {
      for (const std::string& via : absl::GetFlag(FLAGS_via)) ch.pipeline().addLast(newProxyHandler(via));
      ch.pipeline().addLast(HAProxyMessageEncoder::instance(), make<Printer>());
    });
    const Ref<Channel> channel = b.connect(InetSocketAddress::parse(absl::GetFlag(FLAGS_target))).sync().channel();
    if (const int32_t version = absl::GetFlag(FLAGS_header)) channel->write(newHeader(version));
    const bool isSent = !channel->writeAndFlush(Unpooled::wrappedBuffer(std::move(request))).await().cause();
    channel->closeFuture().sync();
    return isSent ? 0 : 1;
  });
}
