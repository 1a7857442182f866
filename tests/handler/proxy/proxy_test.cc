// What tests/conformance cannot compare with Netty: secrets, injection, real sockets and the PROXY encoder.
#include "netty_cpp/handler/codec/haproxy/haproxy_message_decoder.h"
#include "netty_cpp/handler/codec/haproxy/haproxy_message_encoder.h"
#include "netty_cpp/handler/codec/http/http_response_decoder.h"
#include "netty_cpp/handler/logging/logging_handler.h"
#include "netty_cpp/handler/proxy/http_proxy_handler.h"
#include "netty_cpp/handler/proxy/socks4_proxy_handler.h"
#include "netty_cpp/handler/proxy/socks5_proxy_handler.h"
#include "netty_cpp/tests/transport/contract/transport_fixture.h"
#include "netty_cpp/transport/embedded/embedded_channel.h"

namespace netty::test {
namespace {

using namespace std::string_literals;

InetSocketAddress proxyAt() { return {"127.0.0.1", 1080}; }
InetSocketAddress destination() { return {"host.test", 80}; }

std::string sentBy(EmbeddedChannel& channel) {
  std::string sent;
  while (const std::optional<ByteBuf> part = channel.readOutbound<ByteBuf>()) sent += part->readableView();
  return sent;
}

TEST(ProxyHandlerTest, CredentialsReachNoLogTextOrError) {
  const std::string user = "alice-id", password = "s3cret", encoded = "YWxpY2UtaWQ6czNjcmV0";
  const auto http = [&] { return make<HttpProxyHandler>(proxyAt(), user, password); };
  const auto socks5 = [&] { return make<Socks5ProxyHandler>(proxyAt(), user, password); };
  const std::pair<Ref<ProxyHandler>, std::string> cases[] = {
      {http(), "HTTP/1.1 200 OK\r\n\r\n"},
      {http(), "HTTP/1.1 407 Not " + encoded + "\r\nX-Got: " + encoded + "\r\n\r\n"},
      {http(), "proxy-authorization: Basic " + encoded + "\r\n\r\n"},
      {http(), ""},
      {socks5(), "\5\2\1\1"},
      {socks5(), "\5\2" + password},
      {make<Socks4ProxyHandler>(proxyAt(), user), "\0\x5d\0\0\0\0\0\0"s}};
  for (const auto& [handler, response] : cases) {
    const LogCapture logs(LogLevel::kTrace);
    EmbeddedChannel channel(handler, make<LoggingHandler>());
    channel.connect(destination());
    std::string text = thrownBy([&] { channel.writeInbound(bytes(response)); });
    text += thrownBy([&] { channel.finish(); }) + handler->toString() + channel.pipeline().toString() + logs.text();
    text += handler->connectFuture().cause().toString();
    EXPECT_THAT(text, HasSubstr("127.0.0.1:1080 => host.test:80"));
    for (const std::string& secret : {user, password, encoded}) EXPECT_THAT(text, Not(HasSubstr(secret)));
  }
  std::string text = make<Socks5PasswordAuthRequest>(user, password)->toString();
  text += make<Socks4CommandRequest>(Socks4CommandType::kConnect, "a", 1, user)->toString();
  for (const std::string& error : {thrownBy([&] { make<HttpProxyHandler>(proxyAt(), user + ":", password); }),
                                   thrownBy([&] { make<Socks4ProxyHandler>(proxyAt(), user + '\0'); }), thrownBy([&] {
                                     make<Socks5ProxyHandler>(proxyAt(), user, password + std::string(255, 'x'));
                                   })}) {
    EXPECT_THAT(error, StartsWith("IllegalArgumentException"));
    text += error;
  }
  for (const std::string& secret : {user, password}) EXPECT_THAT(text, Not(HasSubstr(secret)));
}

TEST(ProxyHandlerTest, NothingInjectsIntoConnect) {
  EXPECT_THROW(InetSocketAddress("a\r\nX: y", 80), IllegalArgumentException);
  for (const char* host : {"good@evil", "a#b", "a?b", "a%0d", "a\\b", "a\xc2\x85"}) {
    EmbeddedChannel channel(make<HttpProxyHandler>(proxyAt()));
    EXPECT_THAT(thrownBy([&] { channel.connect(InetSocketAddress(host, 80)), channel.checkException(); }),
                StartsWith("ProxyConnectException"))
        << host;
    EXPECT_EQ(sentBy(channel), "");
    EXPECT_FALSE(channel.isOpen());
  }
  EmbeddedChannel channel(make<HttpProxyHandler>(proxyAt(), "a\r\nX", "\r\n\r\n"));
  channel.connect(InetSocketAddress("fe80::1%1", 80));
  EXPECT_EQ(sentBy(channel),
            "CONNECT [fe80::1]:80 HTTP/1.1\r\nhost: [fe80::1]:80\r\nproxy-authorization: Basic YQ0KWDoNCg0K\r\n\r\n");
  EXPECT_FALSE(channel.pipeline().get<HttpResponseDecoder>());
  EXPECT_THROW(channel.finish(), ProxyConnectException);
}

TEST(ProxyHandlerTest, AHandlerThatIsRemovedAtTheEventLosesNoBytes) {
  struct Remover final : ChannelInboundHandlerAdapter {
    void userEventTriggered(Context& ctx, Message) override { ctx.pipeline().remove<ProxyHandler>(); }
  };
  EmbeddedChannel channel(make<HttpProxyHandler>(proxyAt()), make<Remover>());
  channel.connect(destination());
  sentBy(channel);
  channel.writeAndFlush(bytes("up"));
  channel.writeInbound(bytes("HTTP/1.1 100 Continue\r\n\r\nHTTP/1.0 200 OK\r\nContent-Length: 2\r\n\r\ndown"));
  EXPECT_EQ(sentBy(channel), "up");
  EXPECT_EQ(channel.readInbound<ByteBuf>().value().readableView(), "down");
  EXPECT_EQ(channel.pipeline().names().size(), 1U);
}

class ProxySocketTest : public ContractTest {};

TEST_P(ProxySocketTest, AChainOpensWithAutoReadOff) {
  const RawSocket listener = RawSocket::listen();
  const auto last = make<Socks5ProxyHandler>(InetSocketAddress("second.test", 1080));
  Bootstrap b = client([&](Channel& ch) { ch.pipeline().addLast(make<HttpProxyHandler>(listener.address()), last); });
  channel = b.disableResolver().option(ChannelOption::kAutoRead, false).connect(destination()).sync().channel();
  const ChannelFuture written = channel->writeAndFlush(bytes("hello"));
  peer = listener.accept();
  const auto expect = [&](const std::string& request, const std::string& response) {
    EXPECT_EQ(peer.receive(request.size()), request);
    peer.send(response);
  };
  expect("CONNECT second.test:1080 HTTP/1.1\r\nhost: second.test:1080\r\n\r\n", "HTTP/1.1 200 OK\r\n\r\n");
  expect("\5\1\0"s, "\5\0"s);
  EXPECT_FALSE(written.isDone());
  expect("\5\1\0\3\x09host.test\0\x50"s, "\5\0\0\1\0\0\0\0\0\0"s);
  EXPECT_EQ(last->connectFuture().get(), channel);
  EXPECT_EQ(peer.receive(5), "hello");
}

TEST_P(ProxySocketTest, AProxyThatCannotBeReachedFailsBothFutures) {
  const RawSocket refusing = RawSocket::refusing();
  const auto handler = make<Socks4ProxyHandler>(refusing.address());
  Bootstrap b = client([&](Channel& ch) { ch.pipeline().addLast(handler); });
  EXPECT_TRUE(b.disableResolver().connect(destination()).await().cause().is<ConnectException>());
  EXPECT_THAT(handler->connectFuture().await().cause().toString(), HasSubstr("cannot reach the proxy"));
}

TEST_P(ProxySocketTest, ADeregisteredTunnelClosesWhenItIsDropped) {
  const RawSocket listener = RawSocket::listen();
  const auto handler = make<Socks4ProxyHandler>(listener.address());
  Bootstrap b = client([&](Channel& ch) { ch.pipeline().addLast(handler); });
  channel = b.disableResolver().connect(destination()).sync().channel();
  peer = listener.accept();
  peer.send("\0\x5a\0\0\0\0\0\0"s);
  const Future<Ref<Channel>> tunnel = handler->connectFuture().sync();
  const ChannelFuture closed = channel->closeFuture();
  channel->deregister().sync();
  channel.reset();
  ASSERT_TRUE(closed.await(kTimeout));
  EXPECT_FALSE(tunnel.get()->isOpen());
}

INSTANTIATE_TEST_SUITE_P(Transports, ProxySocketTest, testing::ValuesIn(Transport::reactors()),
                         testing::PrintToStringParamName());

TEST(HAProxyTest, TheEncoderRefusesWhatAHeaderCannotHold) {
  const auto encode = [](HAProxyProtocolVersion version, HAProxyProxiedProtocol protocol, int32_t tlvBytes) {
    std::vector<Ref<HAProxyTLV>> tlvs;
    if (tlvBytes > 0) tlvs.push_back(make<HAProxyTLV>(0xe0, bytes(std::string(tlvBytes, 'x'))));
    EmbeddedChannel channel(HAProxyMessageEncoder::instance());
    channel.writeOutbound(
        make<HAProxyMessage>(version, HAProxyCommand::kProxy, protocol, "10.0.0.1", "10.0.0.2", 1, 2, tlvs));
    return sentBy(channel);
  };
  using enum HAProxyProtocolVersion;
  using enum HAProxyProxiedProtocol;
  EXPECT_EQ(encode(kV1, kTcp4, 0), "PROXY TCP4 10.0.0.1 10.0.0.2 1 2\r\n");
  EXPECT_EQ(encode(kV2, kUdp4, 1), "\r\n\r\n\0\r\nQUIT\n\x21\x12\0\x10\n\0\0\1\n\0\0\2\0\1\0\2\xe0\0\1x"s);
  EXPECT_EQ(encode(kV2, kTcp4, 65520).size(), 16U + 65535);
  EXPECT_THROW(encode(kV2, kTcp4, 65521), EncoderException);
  EXPECT_THROW(encode(kV1, kTcp4, 1), EncoderException);
  EXPECT_THROW(encode(kV1, kUdp4, 0), EncoderException);
  EXPECT_THROW(encode(kV1, kTcp6, 0), IllegalArgumentException);
}

TEST(HAProxyTest, AHandlerThatIsAddedForTheHeaderGetsTheBytesAfterIt) {
  struct Marker final : ChannelInboundHandlerAdapter {
    void channelRead(Context& ctx, Message msg) override {
      ctx.fireChannelRead(std::string(msg.cast<ByteBuf>().readableView()));
    }
  };
  struct Adder final : SimpleChannelInboundHandler<HAProxyMessage> {
    void channelRead0(Context& ctx, HAProxyMessage& header) override {
      EXPECT_EQ(header.source(), InetSocketAddress("::1", 1));
      ctx.pipeline().addBefore(ctx, "", make<Marker>());
    }
  };
  EmbeddedChannel channel(make<HAProxyMessageDecoder>(), make<Adder>());
  channel.writeInbound(bytes("PROXY TCP6 ::1 ::2 1 2\r\nrest"));
  EXPECT_EQ(channel.readInbound<std::string>(), "rest");
}

}  // namespace

}  // namespace netty::test
