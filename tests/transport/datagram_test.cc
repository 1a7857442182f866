#include <netinet/in.h>

#include "netty_cpp/tests/transport/contract/transport_fixture.h"
#include "netty_cpp/transport/epoll/epoll_datagram_channel.h"

namespace netty::test {
namespace {

// Records each packet as its text, or its size if that is long.
class PacketLog final : public SimpleChannelInboundHandler<DatagramPacket> {
 public:
  explicit PacketLog(Events& events) : events_(events) {}
  void channelRead0(Context& ctx, DatagramPacket& packet) override {
    const std::string text(packet.content().readableView());
    if (text == "pause") ctx.channel().config().setAutoRead(false);
    if (text == "ping") ctx.writeAndFlush(make<DatagramPacket>(bytes("pong"), packet.sender()));
    events_.add(text.size() > 10 ? std::to_string(text.size()) + "B" : "'" + text + "'");
  }
  void exceptionCaught(Context&, const Throwable& cause) override { events_.add(nameOf(cause)); }

 private:
  Events& events_;
};

class DatagramTest : public LoopTest {
 protected:
  Bootstrap udp() {
    return client([&](Channel& ch) { ch.pipeline().addLast(make<PacketLog>(events)); }).channel<NioDatagramChannel>();
  }
  static Ref<Channel> bound(const Bootstrap& b, std::string_view host = "127.0.0.1") {
    return b.bind(host, 0).sync().channel();
  }
  static Ref<DatagramPacket> packet(std::string_view text, const SocketAddress& to) {
    return make<DatagramPacket>(bytes(text), to);
  }
};

TEST_F(DatagramTest, BatchesKeepOrderAndBoundariesAndOneBadWriteFailsAlone) {
  const SocketAddress to = bound(udp())->localAddress();
  channel = bound(udp());
  std::string expected;
  onLoop([&] {
    for (int i = 0; i < 50; ++i) {
      channel->write(packet(std::to_string(i), to));
      expected += fmt::format("'{}' ", i);
    }
    const ChannelFuture tooLong = channel->write(packet(std::string(70'000, 'x'), to));
    EXPECT_EQ(outcomeOf(channel->write(packet("x", InetSocketAddress("name.test", 1)))), "UnresolvedAddressException");
    EXPECT_EQ(outcomeOf(channel->write(bytes("to nobody"))), "NotYetConnectedException");
    EXPECT_EQ(outcomeOf(channel->write(1)), "UnsupportedOperationException");
    for (const size_t size : {0, 65'507}) channel->write(packet(std::string(size, 'x'), to));
    channel->writeAndFlush(packet("ping", to));
    EXPECT_THAT(tooLong.cause().what(), HasSubstr("too long"));
  });
  EXPECT_EQ(events.await("'pong'"), expected + "'' 65507B 'ping' 'pong'");
}

TEST_F(DatagramTest, ADatagramThatDoesNotFitIsReportedInItsPlace) {
  channel = bound(udp().option(ChannelOption::kRcvbufAllocator, make<FixedRecvByteBufAllocator>(4)));
  peer = RawSocket::connect(channel->localAddress(), SOCK_DGRAM);
  onLoop([&] {
    for (const char* text : {"four", "five!", "end"}) peer.send(text);
  });
  EXPECT_EQ(events.await("'end'"), "'four' SocketException 'end'");
}

TEST_F(DatagramTest, AutoReadStopsInTheMiddleOfABatch) {
  channel = bound(udp());
  peer = RawSocket::connect(channel->localAddress(), SOCK_DGRAM);
  onLoop([&] {
    for (const char* text : {"pause", "a", "b"}) peer.send(text);
  });
  settle();
  EXPECT_EQ(events.text(), "'pause'");
  channel->read();
  settle();
  EXPECT_EQ(events.text(), "'pause' 'a'");
  channel->config().setAutoRead(true);
  events.await("'b'");
}

TEST_F(DatagramTest, AReadGoesOnPastADatagramOfItsBatchThatDidNotFit) {
  channel = bound(udp().option(ChannelOption::kRcvbufAllocator, make<FixedRecvByteBufAllocator>(5)));
  peer = RawSocket::connect(channel->localAddress(), SOCK_DGRAM);
  onLoop([&] {
    for (const char* text : {"pause", "too long", "a", "b"}) peer.send(text);
  });
  events.await("'pause'");
  channel->read();
  settle();
  EXPECT_EQ(events.text(), "'pause' SocketException 'a'");
}

TEST_F(DatagramTest, AConnectedChannelHearsOfAClosedPortAndKeepsItsOwnOnDisconnect) {
  const Ref<Channel> server = bound(udp());
  channel = udp().connect(server->localAddress()).sync().channel();
  const int32_t port = channel->localAddress().as<InetSocketAddress>()->getPort();
  channel->writeAndFlush(bytes("ping"));
  events.await("'pong'");
  server->close().sync();
  channel->writeAndFlush(bytes("lost"));
  events.await("PortUnreachableException");

  channel->disconnect().sync();
  EXPECT_TRUE(channel->isActive() && !channel.as<DatagramChannel>()->isConnected());
  RawSocket::connect(InetSocketAddress("127.0.0.1", port), SOCK_DGRAM).send("stranger");
  events.await("'stranger'");
}

// On the loopback interface only.
TEST_F(DatagramTest, MulticastReachesMembersUntilTheyLeave) {
  const InetAddress multicast = InetAddress::parseLiteral("239.255.0.7").value();
  Bootstrap b = udp();
  b.option(ChannelOption::kIpMulticastIf, "lo").option(ChannelOption::kIpMulticastTtl, 0);
  const Ref<Channel> member = bound(b, "0.0.0.0");
  DatagramChannel& datagram = *member.as<DatagramChannel>();
  const int32_t port = member->localAddress().as<InetSocketAddress>()->getPort();
  channel = bound(b);
  ASSERT_EQ(channel->config().getOption(ChannelOption::kIpMulticastIf), "lo");
  const auto send = [&](std::string_view text) {
    channel->writeAndFlush(packet(text, InetSocketAddress(multicast, port))).sync();
    settle();
  };
  datagram.joinGroup(multicast).sync();
  send("joined");
  datagram.leaveGroup(multicast).sync();
  send("left");
  datagram.joinGroup(multicast, "lo", InetAddress::parseLiteral("127.0.0.2")).sync();
  send("other");
  datagram.joinGroup(multicast, "lo", InetAddress::getLoopbackAddress()).sync();
  send("source");
  EXPECT_EQ(events.await("'source'"), "'joined' 'source'");
  EXPECT_EQ(outcomeOf(datagram.joinGroup(InetAddress::getLoopbackAddress())), "IllegalArgumentException");
  EXPECT_THAT(datagram.joinGroup(multicast, "nosuch0").cause().what(), HasSubstr("nosuch0"));
}

// The loopback interface carries no IPv6 multicast, so this asks the kernel.
TEST_F(DatagramTest, AChannelDoesNotListenToTheGroupsOfOtherSockets) {
  struct Exposed : NioDatagramChannel {
    using NioDatagramChannel::socket;
  };
  const auto datagram = make<Exposed>();
  const auto& socket = datagram->socket();
  EXPECT_EQ(socket.getOption<int>(IPPROTO_IP, IP_MULTICAST_ALL, ""), 0);
  if (socket.family() != AF_INET6) GTEST_SKIP() << "this system has no IPv6";
  EXPECT_EQ(socket.getOption<int>(IPPROTO_IPV6, IPV6_MULTICAST_ALL, ""), 0);
}

TEST_F(DatagramTest, ADatagramToTheIpv4WildcardGoesToIpv4Loopback) {
  channel = bound(udp(), "0.0.0.0");
  const int32_t port = bound(udp())->localAddress().as<InetSocketAddress>()->getPort();
  channel->writeAndFlush(packet("ping", InetSocketAddress("0.0.0.0", port)));
  events.await("'pong'");
}

TEST_F(DatagramTest, EpollChannelsCanShareAPort) {
  Bootstrap b = udp();
  b.channel<EpollDatagramChannel>().option(EpollChannelOption::kSoReuseport, true);
  EXPECT_EQ(outcomeOf(b.bind(bound(b)->localAddress())), "ok");
}

}  // namespace
}  // namespace netty::test
