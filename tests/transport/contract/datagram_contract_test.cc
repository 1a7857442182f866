// What holds for UDP on every reactor.
#include "netty_cpp/tests/transport/contract/transport_fixture.h"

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

class DatagramContract : public ContractTest {
 protected:
  Bootstrap udp() {
    return client([&](Channel& ch) { ch.pipeline().addLast(make<PacketLog>(events)); })
        .channelFactory(transport.newDatagram);
  }
  static Ref<Channel> bound(const Bootstrap& b, std::string_view host = "127.0.0.1") {
    return b.bind(host, 0).sync().channel();
  }
  static Ref<DatagramPacket> packet(std::string_view text, const SocketAddress& to) {
    return make<DatagramPacket>(bytes(text), to);
  }
};

TEST_P(DatagramContract, BatchesKeepOrderAndBoundariesAndOneBadWriteFailsAlone) {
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

TEST_P(DatagramContract, ADatagramThatDoesNotFitIsReportedInItsPlace) {
  channel = bound(udp().option(ChannelOption::kRcvbufAllocator, make<FixedRecvByteBufAllocator>(4)));
  peer = RawSocket::connect(channel->localAddress(), SOCK_DGRAM);
  onLoop([&] {
    for (const char* text : {"four", "five!", "end"}) peer.send(text);
  });
  EXPECT_EQ(events.await("'end'"), "'four' SocketException 'end'");
}

TEST_P(DatagramContract, AutoReadStopsInTheMiddleOfABatch) {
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

TEST_P(DatagramContract, AReadGoesOnPastADatagramOfItsBatchThatDidNotFit) {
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

TEST_P(DatagramContract, AConnectedChannelHearsOfAClosedPortAndKeepsItsOwnOnDisconnect) {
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
TEST_P(DatagramContract, MulticastReachesMembersUntilTheyLeave) {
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

TEST_P(DatagramContract, ADatagramToTheIpv4WildcardGoesToIpv4Loopback) {
  channel = bound(udp(), "0.0.0.0");
  const int32_t port = bound(udp())->localAddress().as<InetSocketAddress>()->getPort();
  channel->writeAndFlush(packet("ping", InetSocketAddress("0.0.0.0", port)));
  events.await("'pong'");
}

TEST_P(DatagramContract, AConnectedChannelCanNameItsPeer) {
  channel = udp().connect(bound(udp())->localAddress()).sync().channel();
  channel->writeAndFlush(packet("ping", channel->remoteAddress()));
  EXPECT_EQ(events.await("'pong'"), "'ping' 'pong'");
}

TEST_P(DatagramContract, AChannelThatIsNotReadingKeepsItsErrorAndCostsNoTime) {
  const Ref<Channel> gone = bound(udp());
  channel = udp().option(ChannelOption::kAutoRead, false).connect(gone->localAddress()).sync().channel();
  gone->close().sync();
  channel->writeAndFlush(bytes("lost")).sync();
  EXPECT_LT(idleCpuTime(), 50ms);
  EXPECT_EQ(events.text(), "");
  channel->read();
  events.await("PortUnreachableException");
}

TEST_P(DatagramContract, TheRestOfABatchFollowsItsChannelToAnotherLoop) {
  channel = bound(udp());
  peer = RawSocket::connect(channel->localAddress(), SOCK_DGRAM);
  onLoop([&] {
    for (const char* text : {"pause", "a"}) peer.send(text);
  });
  events.await("'pause'");
  channel->deregister().sync();
  channel->read();
  settle();
  EXPECT_EQ(events.text(), "'pause'");
  const std::unique_ptr<EventLoopGroup> other = transport.newGroup(1);
  other->registerChannel(*channel).sync();
  events.await("'a'");
  channel->config().setAutoRead(true);
  peer.send("b");
  events.await("'b'");
}

INSTANTIATE_TEST_SUITE_P(, DatagramContract, testing::ValuesIn(Transport::reactors()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace netty::test
