// What every TCP transport does: resets, slow connects, options and addresses.
#include <sys/resource.h>

#include <thread>

#include "netty_cpp/tests/transport/contract/transport_fixture.h"
#include "netty_cpp/transport/resolver/address_resolver.h"

namespace netty::test {
namespace {

// A listener whose queue is full, so that Linux drops each further SYN.
struct Unanswering {
  const RawSocket listener = RawSocket::listen(InetSocketAddress("127.0.0.1", 0), 0);
  const RawSocket filler = RawSocket::connect(listener.address());
};

struct FixedResolver final : AddressResolver {
  explicit FixedResolver(const std::vector<SocketAddress>& all) {
    for (const SocketAddress& address : all) addresses.push_back(*address.as<InetSocketAddress>());
  }
  void resolveAll(const InetSocketAddress&, const Promise<Addresses>& promise) override {
    promise.setSuccess(addresses);
  }

  Addresses addresses;
};

TEST_P(TcpContract, EachAddressOfANameIsTriedWithTheSameOptions) {
  const RawSocket refusing = RawSocket::refusing();
  const Unanswering silent;
  Bootstrap b = client(recording());
  b.option(ChannelOption::kConnectTimeoutMillis, 300).option(ChannelOption::kSoKeepalive, true);
  const SocketAddress good = listen(echoing());
  b.resolver(make<FixedResolver>(std::vector{refusing.address(), silent.listener.address(), good}));
  channel = b.connect("service.test", 1).sync().channel();
  channel->writeAndFlush(bytes("third"));
  EXPECT_EQ(events.await("readComplete"), "added registered active read:third readComplete");
  EXPECT_EQ(channel->remoteAddress(), good);
  EXPECT_TRUE(channel.as<SocketChannel>()->config().isKeepAlive() &&
              channel.as<SocketChannel>()->config().isTcpNoDelay());

  b.resolver(make<FixedResolver>(std::vector{refusing.address(), silent.listener.address()}));
  EXPECT_EQ(outcomeOf(b.connect("service.test", 1)), "ConnectException");
}

TEST_P(TcpContract, EachAttemptToConnectPassesTheHandlers) {
  struct Filter final : ChannelOutboundHandlerAdapter {
    explicit Filter(SocketAddress forbidden) : forbidden(std::move(forbidden)) {}
    void connect(Context& ctx, const SocketAddress& remote, const SocketAddress& local,
                 const ChannelPromise& promise) override {
      if (remote == forbidden) throw IllegalArgumentException("forbidden");
      ctx.connect(remote, local, promise);
    }
    const SocketAddress forbidden;
  };
  const RawSocket refusing = RawSocket::refusing();
  const SocketAddress forbidden = listen(recording());
  const SocketAddress allowed = listen(echoing());
  Bootstrap b = client([&](Channel& ch) { ch.pipeline().addLast(make<Filter>(forbidden)); });

  const ChannelFuture refused =
      b.resolver(make<FixedResolver>(std::vector{refusing.address(), forbidden})).connect("service.test", 1);
  EXPECT_EQ(outcomeOf(refused), "ConnectException");
  EXPECT_EQ(outcomeOf(refused.channel().closeFuture()), "ok");
  b.resolver(make<FixedResolver>(std::vector{forbidden, refusing.address(), allowed}));
  channel = b.connect("service.test", 1).sync().channel();
  EXPECT_EQ(channel->remoteAddress(), allowed);
  settle();
  EXPECT_EQ(events.text(), "");
}

TEST_P(TcpContract, ANameConnectsWhicheverVersionOfIpTheServerHas) {
  const ChannelFuture six = server(echoing()).bind("::1", 0).await();
  if (!six.isSuccess()) GTEST_SKIP() << six.cause();
  const RawSocket noFour = RawSocket::refusing();
  const RawSocket noSix = RawSocket::refusing(InetSocketAddress("::1", 0));
  for (const std::vector<SocketAddress>& addresses :
       {std::vector{noFour.address(), six.channel().localAddress()}, std::vector{noSix.address(), listen(echoing())}}) {
    channel = client([](Channel&) {}).resolver(make<FixedResolver>(addresses)).connect("localhost", 1).sync().channel();
    EXPECT_EQ(channel->remoteAddress(), addresses[1]);
  }
}

TEST_P(TcpContract, AConnectMovesToAnotherLoop) {
  const std::unique_ptr<EventLoopGroup> other = transport.newGroup(1);
  const RawSocket listener = RawSocket::listen();
  channel = client(recording()).registerChannel().sync().channel();
  ChannelFuture connected;
  ChannelFuture left;
  onLoop([&] {
    connected = channel->connect(listener.address());
    left = channel->deregister();
  });
  left.sync();
  other->registerChannel(channel).sync();
  EXPECT_EQ(outcomeOf(connected), "ok");
}

TEST_P(TcpContract, APeerThatClosesWithoutWaitingForItsReplyIsNoError) {
  connectPeer([&](Channel& ch) {
    recording()(ch);
    echoing()(ch);
  });
  onLoop([&] {
    peer.send("x");
    peer.close();
  });
  EXPECT_THAT(events.await("removed"), testing::AllOf(StartsWith("read:x"), Not(HasSubstr("exception"))));
}

TEST_P(TcpContract, AResetClosesThatChannelOnly) {
  const RawSocket bystander = RawSocket::connect(listen(echoing()));
  connectPeer(recording());
  peer.reset();
  EXPECT_EQ(events.await("removed"), "readComplete exception:SocketException inactive unregistered removed");
  bystander.send("alive");
  EXPECT_EQ(bystander.receive(5), "alive");
}

TEST_P(TcpContract, AHalfClosedChannelThatIsResetCloses) {
  for (const bool autoRead : {true, false}) {
    connectPeer(recording({{"event", [=](Context& ctx) { ctx.channel().config().setAutoRead(autoRead); }}}));
    duplex().config().setAllowHalfClosure(true);
    peer.shutdownOutput();
    events.await("event:ChannelInputShutdownEvent");
    settle();
    peer.reset();
    EXPECT_THAT(events.await("removed"), EndsWith("exception:SocketException inactive unregistered removed"));
  }
}

TEST_P(TcpContract, DataBeforeAResetWaitsToBeRead) {
  connectPeer(recording({{"added", [](Context& ctx) { ctx.channel().config().setAutoRead(false); }}}));
  peer.send("kept");
  peer.reset();
  EXPECT_LT(idleCpuTime(), 20ms);
  channel->config().setAutoRead(true);
  EXPECT_THAT(events.await("inactive"), StartsWith("read:kept"));
}

TEST_P(TcpContract, AConnectThatTimesOutClosesWithNoActiveEvent) {
  const Unanswering server;
  EXPECT_EQ(transport.newClient()->config().getConnectTimeoutMillis(), 30'000);
  const ChannelFuture future =
      client(recording()).option(ChannelOption::kConnectTimeoutMillis, 30).connect(server.listener.address());
  EXPECT_EQ(outcomeOf(future), "ConnectTimeoutException");
  EXPECT_EQ(events.await("removed"), "added registered unregistered removed");
}

TEST_P(TcpContract, ACancelledConnectClosesWithNoActiveEvent) {
  const Unanswering server;
  const ChannelFuture future = client(recording()).connect(server.listener.address());
  channel = future.channel();
  settle();
  EXPECT_EQ(outcomeOf(channel->connect(server.listener.address())), "ConnectionPendingException");
  EXPECT_TRUE(future.cancel());
  EXPECT_EQ(events.await("removed"), "added registered unregistered removed");
}

TEST_P(TcpContract, ClosingFailsAPendingConnect) {
  const Unanswering server;
  const ChannelFuture future = client(recording()).connect(server.listener.address());
  channel = future.channel();
  settle();
  channel->close();
  EXPECT_EQ(outcomeOf(future), "ClosedChannelException");
}

TEST_P(TcpContract, AReadBeforeConnectingWaitsForTheConnection) {
  const RawSocket listener = RawSocket::listen();
  channel = client(recording()).option(ChannelOption::kAutoRead, false).registerChannel().sync().channel();
  channel->read();
  EXPECT_LT(idleCpuTime(), 20ms);
  channel->connect(listener.address()).sync();
  peer = listener.accept();
  peer.send("hello");
  EXPECT_EQ(events.await("readComplete"), "added registered active read:hello readComplete");
}

TEST_P(TcpContract, OptionsReachTheSocket) {
  connectPeer([](Channel&) {});
  SocketChannelConfig& config = channel.as<SocketChannel>()->config();
  EXPECT_TRUE(config.isTcpNoDelay());
  EXPECT_FALSE(config.isKeepAlive());
  config.setTcpNoDelay(false).setKeepAlive(true).setTrafficClass(0x10).setSendBufferSize(50'000);
  EXPECT_EQ(config.getOption(ChannelOption::kTcpNodelay), false);
  EXPECT_EQ(config.getOption(ChannelOption::kSoKeepalive), true);
  EXPECT_EQ(config.getTrafficClass(), 0x10);
  EXPECT_EQ(config.getSendBufferSize(), 100'000);
  EXPECT_FALSE(config.setOption(ChannelOption::kSoBacklog, 1));
  EXPECT_EQ(thrownBy([&] { config.setReceiveBufferSize(0); }),
            "IllegalArgumentException: SO_RCVBUF must be at least 1, not 0");
  channel->close().sync();
  EXPECT_THAT(thrownBy([&] { config.setKeepAlive(false); }), HasSubstr("the channel is closed"));
}

TEST_P(TcpContract, LingerZeroResetsThePeer) {
  connectPeer([](Channel& ch) { ch.config().setOption(ChannelOption::kSoLinger, 0); });
  channel->close().sync();
  EXPECT_THAT(thrownBy([&] { peer.receiveAll(); }), HasSubstr("reset"));
}

TEST_P(TcpContract, ALingeringCloseDoesNotBlockTheLoop) {
  connectPeer([](Channel& ch) { ch.config().setOption(ChannelOption::kSoLinger, 60); });
  channel->writeAndFlush(std::move(Unpooled::buffer().writeZero(32 * 1024 * 1024)));
  settle();
  const ChannelFuture closed = channel->close();
  settle();
  EXPECT_FALSE(channel->isOpen());
  peer.receiveAll();
  EXPECT_EQ(outcomeOf(closed), "ok");
}

TEST_P(TcpContract, AGracefulCloseLosesNoReplyToAPeerThatIsStillSending) {
  connectPeer([](Channel& ch) { ch.config().setAutoRead(false); });
  peer.send("never read");
  const std::string reply = randomBytes(1 << 20);
  channel->writeAndFlush(bytes(reply)).addListener(kCloseGracefully);
  EXPECT_TRUE(peer.receiveAll() == reply);
  peer.send(std::string(8 << 20, 'x'));  // More than the kernel would hold, and it fails after a reset.
  peer.close();
  EXPECT_EQ(outcomeOf(channel->closeFuture()), "ok");

  connectPeer([](Channel&) {});
  EXPECT_EQ(outcomeOf(closeGracefully(*channel, 1ms)), "ok");
  EXPECT_EQ(outcomeOf(closeGracefully(*channel)), "ok");
}

TEST_P(TcpContract, AResetThatEndsAGracefulCloseIsNoError) {
  connectPeer(recording());
  closeGracefully(*channel, 1min);
  EXPECT_EQ(peer.receiveAll(), "");
  peer.reset();
  EXPECT_EQ(events.await("removed"), "inactive unregistered removed");
}

class GracefulCloseTest : public LoopTest {};

TEST_F(GracefulCloseTest, TheQuietPeriodCountsFromTheLastInput) {
  connectPeer([](Channel&) {});
  const ChannelFuture closed = closeGracefully(*channel, 1min);
  std::chrono::steady_clock::time_point sent;
  channel->eventLoop()
      .schedule(
          [&] {
            sent = std::chrono::steady_clock::now();
            peer.send("x");
          },
          100ms)
      .sync();
  EXPECT_EQ(outcomeOf(closed), "ok");
  EXPECT_GE(std::chrono::steady_clock::now() - sent, 2s);
}

TEST_P(TcpContract, AGracefulCloseGoesOnReadingWhateverBecomesOfAutoRead) {
  connectPeer([](Channel&) {});
  closeGracefully(*channel, 1min);
  for (const bool autoRead : {false, true, false}) onLoop([&] { channel->config().setAutoRead(autoRead); });
  peer.send(std::string(8 << 20, 'x'));
  peer.close();
  EXPECT_EQ(outcomeOf(channel->closeFuture()), "ok");
}

TEST_P(TcpContract, AGracefulCloseLingersThoughAnotherThreadHasJustBegunOne) {
  connectPeer([](Channel&) {});
  const auto lingers = channel->eventLoop().submit([&] {
    std::thread([&] { closeGracefully(*channel); }).join();
    closeGracefully(*channel);
    return channel->isOpen();
  });
  EXPECT_TRUE(lingers.get());
}

TEST_P(TcpContract, AGracefulCloseDoesNotWaitForInputThatHasEnded) {
  connectPeer(recording());
  duplex().config().setAllowHalfClosure(true);
  peer.shutdownOutput();
  events.await("event:ChannelInputShutdownReadComplete");
  EXPECT_TRUE(channel->eventLoop().submit([&] { return closeGracefully(*channel).isDone(); }).get());
}

TEST_P(TcpContract, AClientCanChooseItsLocalAddress) {
  const RawSocket listener = RawSocket::listen();
  channel = client([](Channel&) {}).connect(listener.address(), InetSocketAddress("127.0.0.2", 0)).sync().channel();
  EXPECT_THAT(channel->toString(), HasSubstr("L:127.0.0.2:"));
}

TEST_P(TcpContract, Ipv6Works) {
  const ChannelFuture bound = server(echoing()).bind("::1", 0).await();
  if (!bound.isSuccess()) GTEST_SKIP() << bound.cause();
  channel = client(recording()).connect(bound.channel().localAddress()).sync().channel();
  EXPECT_THAT(channel->localAddress().toString(), StartsWith("[::1]:"));
  channel->writeAndFlush(bytes("six"));
  events.await("read:six");
}

TEST_P(TcpContract, WithNoDescriptorsLeftAcceptingPausesForASecond) {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit none{.rlim_cur = 0, .rlim_max = limit.rlim_max};
  // UBSan needs descriptors to check a class that it has not met. So they are gone only from the read to its exception,
  // and that path is rehearsed.
  const Recorder::Hooks restore = {{"exception", [&](Context&) { setrlimit(RLIMIT_NOFILE, &limit); }}};
  const auto execute = [&](const std::function<void()>& task) { channel->eventLoop().execute(task); };
  // With autoRead, the acceptor pauses. Without, it can do nothing, and the read that was asked for must still stand.
  for (const bool autoRead : {true, false}) {
    channel = server(echoing()).option(ChannelOption::kAutoRead, false).bind(transport.freeAddress()).sync().channel();
    onLoop([&] {
      channel->pipeline().addFirst(make<Recorder>(events, restore, "first:"));
      recording()(*channel);
    });
    const RawSocket early = RawSocket::connect(channel->localAddress());
    channel->read();
    early.send("warm");
    EXPECT_EQ(early.receive(4), "warm");
    execute([&] { channel->pipeline().fireExceptionCaught(SocketException("rehearsal")); });
    settle();
    events.clear();

    const RawSocket late = RawSocket::connect(channel->localAddress());
    const auto start = std::chrono::steady_clock::now();
    execute([&] {
      autoRead ? static_cast<void>(channel->config().setAutoRead(true)) : static_cast<void>(channel->read());
      setrlimit(RLIMIT_NOFILE, &none);
    });
    late.send("back");
    EXPECT_EQ(late.receive(4), "back");
    EXPECT_GE(std::chrono::steady_clock::now() - start, 1s);
    EXPECT_EQ(events.count("exception:SocketException"), 1);
    channel->close().sync();
  }
}

INSTANTIATE_TEST_SUITE_P(, TcpContract, testing::ValuesIn(Transport::all(Transport::Reach::kTcp)),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace netty::test
