// What holds for UDP on every reactor.
#include <netinet/in.h>

#include <algorithm>

#include "netty_cpp/tests/transport/contract/transport_fixture.h"
#include "netty_cpp/transport/nio/nio_channel_option.h"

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

// Collects the packets up to each "end", for the test to take once it has awaited that event.
class PacketStore final : public SimpleChannelInboundHandler<DatagramPacket> {
 public:
  explicit PacketStore(Events& events) : events_(events) {}
  void channelRead0(Context&, DatagramPacket& packet) override {
    if (packet.content().readableView() == "end") return events_.add("end");
    packets_.emplace_back(packet);
  }
  std::vector<Ref<DatagramPacket>> take() {
    events_.await("end");
    events_.clear();
    return std::exchange(packets_, {});
  }
  bool isSharable() const override { return true; }

 private:
  Events& events_;
  std::vector<Ref<DatagramPacket>> packets_;
};

class UdpExtensionsContract : public DatagramContract {
 protected:
  using Option = DatagramChannelOption;

  Bootstrap storing() {
    return client([this](Channel& ch) { ch.pipeline().addLast(store); })
        .channelFactory(transport.newDatagram)
        .option(ChannelOption::kSoRcvbuf, 1 << 20);
  }
  static InetSocketAddress at(std::string_view host, const Ref<Channel>& of) {
    return {host, of->localAddress().as<InetSocketAddress>()->getPort()};
  }
  // Sends a packet from `channel`, and gives what has arrived of it.
  std::vector<Ref<DatagramPacket>> transfer(const Ref<DatagramPacket>& sent) {
    channel->writeAndFlush(sent).sync();
    channel->writeAndFlush(packet("end", sent->recipient())).sync();
    return store->take();
  }
  void expectCutRight(int32_t size, int32_t segmentSize, const SocketAddress& to) {
    SCOPED_TRACE(fmt::format("{} bytes in segments of {} to {}", size, segmentSize, to));
    const std::string all = randomBytes(size);
    const auto sent = make<SegmentedDatagramPacket>(bytes(all), segmentSize, to);
    const std::vector<Ref<DatagramPacket>> packets = transfer(sent);
    ASSERT_EQ(std::ssize(packets), std::max(1, (size + segmentSize - 1) / segmentSize));
    for (size_t i = 0; i < packets.size(); ++i) {
      ASSERT_TRUE(packets[i]->content().readableView() == all.substr(i * segmentSize, segmentSize)) << i;
      ASSERT_EQ(packets[i]->segmentSize(), 0);
    }
    EXPECT_EQ(sent->content().readableBytes(), size);
  }

  const Ref<PacketStore> store = make<PacketStore>(events);
};

TEST_P(UdpExtensionsContract, ASegmentedPacketArrivesAsItsDatagrams) {
  for (const bool gro : {false, true}) {
    const Ref<Channel> server = bound(storing().option(Option::kUdpGro, gro), "::");
    channel = bound(udp(), "::");
    for (const char* host : {"127.0.0.1", "::1"}) {
      // These pass the kernel's limits on segments and on bytes, and the last is too long to be cut at all.
      for (const auto& [size, segmentSize] :
           {std::pair{0, 5}, {4, 5}, {10, 5}, {11, 5}, {641, 5}, {70'000, 1200}, {70'000, 40'000}}) {
        expectCutRight(size, segmentSize, at(host, server));
      }
    }
  }
  EXPECT_THROW(make<SegmentedDatagramPacket>(bytes("x"), 0, SocketAddress()), IllegalArgumentException);
}

TEST_P(UdpExtensionsContract, ASegmentThatIsTooLongFailsItsWriteAlone) {
  const SocketAddress to = bound(storing())->localAddress();
  channel = bound(udp());
  const auto tooLong = make<SegmentedDatagramPacket>(bytes(std::string(140'000, 'x')), 70'000, to);
  EXPECT_THAT(channel->writeAndFlush(tooLong).await().cause().what(), HasSubstr("too long"));
  expectCutRight(10, 4, to);
}

#ifdef __linux__

// The buffer of a socket that has not read holds few datagrams unless they are joined, so this passes only if the
// kernel has done the cutting, and has joined what it had cut.
TEST_P(UdpExtensionsContract, OffloadCarriesMoreSegmentsThanOneCallTakes) {
  const Ref<Channel> server = bound(storing().option(Option::kUdpGro, true).option(ChannelOption::kSoRcvbuf, 100'000));
  channel = bound(udp());
  expectCutRight(64 * 20 * 4 + 1, 4, server->localAddress());
  EXPECT_THROW(server->config().setOption(Option::kUdpGro, false), IllegalStateException);
  EXPECT_EQ(server->config().getOption(Option::kUdpGro), true);
}

TEST_P(UdpExtensionsContract, TheChannelCutsWhatTheKernelRefusesToCut) {
  const Ref<Channel> server = bound(storing(), "::");
  // Linux answers the first with EINVAL, and the second, whose segments need fragments, with that or EMSGSIZE.
  channel =
      bound(udp().option(NioChannelOption::of<SOL_SOCKET, SO_NO_CHECK>(), 1).option(ChannelOption::kWriteSpinCount, 1));
  expectCutRight(401, 10, at("127.0.0.1", server));
  channel = bound(udp().option(NioChannelOption::of<IPPROTO_IPV6, IPV6_MTU>(), 1280), "::1");
  expectCutRight(5000, 2000, at("::1", server));
}

TEST_P(UdpExtensionsContract, JoinedDatagramsAreReadAndMeasuredOneByOne) {
  channel = bound(udp()
                      .option(Option::kUdpGro, true)
                      .option(ChannelOption::kAutoRead, false)
                      .option(ChannelOption::kRcvbufAllocator, make<FixedRecvByteBufAllocator>(2)));
  bound(udp())->writeAndFlush(make<SegmentedDatagramPacket>(bytes("aabbc"), 2, channel->localAddress())).sync();
  channel->read();
  events.await("'aa'");
  settle();
  EXPECT_EQ(events.text(), "'aa'");
  channel->config().setAutoRead(true);
  EXPECT_EQ(events.await("'c'"), "'aa' 'bb' 'c'");
}

TEST_P(UdpExtensionsContract, EcnMarksTravelInBothVersionsOfIp) {
  const Ref<Channel> server = bound(storing().option(Option::kIpRecvEcn, true).option(Option::kUdpGro, true), "::");
  for (const char* host : {"127.0.0.1", "::1"}) {
    channel = udp().connect(at(host, server)).sync().channel();
    for (const Ecn ecn : {Ecn::kEct0, Ecn::kEct1, Ecn::kCe, Ecn::kNotEct}) {
      EXPECT_EQ(transfer(make<DatagramPacket>(bytes("x"), SocketAddress(), SocketAddress(), ecn)).at(0)->ecn(), ecn);
      const auto segmented = make<SegmentedDatagramPacket>(bytes("xyz"), 2, at(host, server), SocketAddress(), ecn);
      EXPECT_EQ(transfer(Ref(segmented->duplicate()->cast<DatagramPacket>())).at(1)->ecn(), ecn);
    }
  }
  ASSERT_TRUE(server->config().setOption(Option::kIpRecvEcn, false));
  EXPECT_EQ(transfer(make<DatagramPacket>(bytes("x"), SocketAddress(), SocketAddress(), Ecn::kCe)).at(0)->ecn(),
            Ecn::kNotEct);
}

TEST_P(UdpExtensionsContract, AnEcnMarkKeepsTheRestOfTheTrafficClass) {
  channel = bound(udp().option(ChannelOption::kIpTos, 0xb9));
  peer = RawSocket::connect(channel->localAddress(), SOCK_DGRAM);
  const int on = 1;
  ASSERT_EQ(::setsockopt(peer.fd(), IPPROTO_IP, IP_RECVTOS, &on, sizeof on), 0);
  channel->writeAndFlush(make<DatagramPacket>(bytes("x"), peer.address(), SocketAddress(), Ecn::kEct0)).sync();
  alignas(cmsghdr) std::byte room[64];
  char payload = 0;
  iovec content{&payload, 1};
  msghdr header{};
  header.msg_iov = &content;
  header.msg_iovlen = 1;
  header.msg_control = room;
  header.msg_controllen = sizeof room;
  ASSERT_EQ(::recvmsg(peer.fd(), &header, 0), 1);
  ASSERT_GT(header.msg_controllen, 0U);
  EXPECT_EQ(*CMSG_DATA(CMSG_FIRSTHDR(&header)), 0xba);
}

TEST_P(UdpExtensionsContract, AReplyComesFromTheAddressThatWasAsked) {
  const Ref<Channel> server = bound(storing().option(Option::kIpPktinfo, true), "0.0.0.0");
  const Ref<Channel> asker = bound(storing(), "::");
  for (const char* host : {"127.0.0.2", "127.0.0.1", "::1"}) {
    channel = asker;
    const Ref<DatagramPacket> request = transfer(packet("x", at(host, server))).at(0);
    EXPECT_EQ(request->recipient(), at(host, server));
    channel = server;
    const auto replies =
        transfer(make<SegmentedDatagramPacket>(bytes("abc"), 2, request->sender(), request->recipient()));
    EXPECT_EQ(replies.at(1)->sender(), at(host, server));
    EXPECT_EQ(replies.at(1)->recipient(), asker->localAddress());
  }

  const auto from = [&](std::string_view host) {
    return make<DatagramPacket>(bytes("x"), at("127.0.0.1", asker), InetSocketAddress(host, 1));
  };
  for (const char* none : {"0.0.0.0", "::", "239.255.0.7"}) {
    EXPECT_EQ(transfer(from(none)).at(0)->sender(), at("127.0.0.1", server));
  }
  EXPECT_EQ(outcomeOf(server->writeAndFlush(from("::1"))), "IllegalArgumentException");
  EXPECT_EQ(outcomeOf(server->writeAndFlush(from("name.test"))), "UnresolvedAddressException");
  ASSERT_TRUE(server->config().setOption(Option::kIpPktinfo, false));
  EXPECT_EQ(transfer(from("127.0.0.2")).at(0)->sender(), at("127.0.0.1", server));
}

TEST_P(UdpExtensionsContract, ADatagramThatMustNotBeFragmentedFailsIfItIsTooLong) {
  const SocketAddress to = bound(storing(), "::1")->localAddress();
  channel = bound(
      udp().option(Option::kIpDontFragment, true).option(NioChannelOption::of<IPPROTO_IPV6, IPV6_MTU>(), 1280), "::1");
  const auto ipv4Mode = NioChannelOption::of<IPPROTO_IP, IP_MTU_DISCOVER>();
  const std::string text(2000, 'x');
  EXPECT_THAT(channel->writeAndFlush(packet(text, to)).await().cause().what(), HasSubstr("too long"));
  EXPECT_EQ(channel->config().getOption(ipv4Mode), IP_PMTUDISC_PROBE);
  ASSERT_TRUE(channel->config().setOption(Option::kIpDontFragment, false));
  EXPECT_EQ(transfer(packet(text, to)).at(0)->content().readableView(), text);
  EXPECT_EQ(channel->config().getOption(ipv4Mode), IP_PMTUDISC_WANT);
}

#endif

TEST_P(UdpExtensionsContract, ANumberedOptionGoesToTheSystem) {
  channel = bound(udp().option(NioChannelOption::of<SOL_SOCKET, SO_BROADCAST>(), 1));
  EXPECT_EQ(channel->config().getOption(ChannelOption::kSoBroadcast), true);
  EXPECT_THROW(channel->config().setOption(NioChannelOption::of<SOL_SOCKET, 30'000>(), 1), ChannelException);
  EXPECT_FALSE(channel->config().setOption(ChannelOptionKey<int32_t>("SOCKET_OPTION:1"), 1));
}

INSTANTIATE_TEST_SUITE_P(, UdpExtensionsContract, testing::ValuesIn(Transport::reactors()),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(, DatagramContract, testing::ValuesIn(Transport::reactors()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace netty::test
