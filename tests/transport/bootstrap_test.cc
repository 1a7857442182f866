#include "netty_cpp/tests/transport/contract/transport_fixture.h"
#include "netty_cpp/transport/embedded/embedded_channel.h"
#include "netty_cpp/transport/resolver/address_resolver.h"

namespace netty::test {
namespace {

using BootstrapTest = LoopTest;

struct ScriptedResolver final : AddressResolver {
  explicit ScriptedResolver(std::function<void(const Promise<Addresses>&)> answer) : answer(std::move(answer)) {}
  void resolveAll(const InetSocketAddress&, const Promise<Addresses>& promise) override { answer(promise); }

  const std::function<void(const Promise<Addresses>&)> answer;
};

int32_t portOf(const SocketAddress& address) { return address.as<InetSocketAddress>()->getPort(); }

TEST_F(BootstrapTest, WhatIsMissingIsNamed) {
  ServerBootstrap s;
  EXPECT_THAT(thrownBy([&] { s.bind("127.0.0.1", 0); }), HasSubstr("call group()"));
  EXPECT_THAT(thrownBy([&] { s.group(*group).bind("127.0.0.1", 0); }), HasSubstr("call channel<T>()"));
  EXPECT_THAT(thrownBy([&] { s.channel<NioServerSocketChannel>().bind("127.0.0.1", 0); }),
              HasSubstr("call childHandler()"));
  EXPECT_THAT(thrownBy([&] { s.bind(); }), HasSubstr("call localAddress()"));
  EXPECT_THAT(thrownBy([&] { s.group(*group); }), HasSubstr("has a group already"));
  Bootstrap c;
  c.group(*group).channel<NioSocketChannel>();
  EXPECT_THAT(thrownBy([&] { c.registerChannel(); }), HasSubstr("call handler()"));
  EXPECT_THAT(thrownBy([&] { c.connect(); }), HasSubstr("call remoteAddress()"));
}

TEST_F(BootstrapTest, TheBossAcceptsABatchAndTheWorkersServeInTurn) {
  NioEventLoopGroup workers(2);
  const Recorder::Hooks hooks = {{"active", [&](Context& ctx) {
                                    EXPECT_FALSE(group->next().inEventLoop());
                                    events.add(workers.begin()->get() == &ctx.executor() ? "first" : "second");
                                  }}};
  Events childEvents;
  channel = ServerBootstrap()
                .group(*group, workers)
                .channel<NioServerSocketChannel>()
                .handler(make<Recorder>(childEvents))
                .childHandler(recording(hooks))
                .bind("127.0.0.1", 0)
                .sync()
                .channel();
  std::vector<RawSocket> peers;
  onLoop([&] {
    for (int i = 0; i < 4; ++i) peers.push_back(RawSocket::connect(channel->localAddress()));
  });
  EXPECT_EQ(childEvents.await("readComplete"),
            "added registered active read:child read:child read:child read:child readComplete");
  events.await("first", 2);
  events.await("second", 2);
  group.reset();
}

TEST_F(BootstrapTest, ChildrenGetOptionsAndAttributesAndARefusedOptionIsLoggedOnce) {
  const auto kTag = AttributeKey<std::string>::valueOf("tag");
  channel =
      server([&](Channel& ch) {
        events.add(fmt::format("{}:{}", *ch.attr(kTag).get(), *ch.config().getOption(ChannelOption::kSoKeepalive)));
      })
          .attr(kTag, "server")
          .childAttr(kTag, "child")
          .childOption(ChannelOption::kSoBacklog, 5)
          .childOption(ChannelOption::kSoSndbuf, -1)
          .childOption(ChannelOption::kSoKeepalive, true)
          .bind("127.0.0.1", 0)
          .sync()
          .channel();
  for (int i = 0; i < 3; ++i) RawSocket::connect(channel->localAddress());
  events.await("child:true", 3);
  EXPECT_EQ(channel->attr(kTag).get(), "server");
  EXPECT_EQ(logs.count("SO_BACKLOG") + logs.count("SO_SNDBUF must be"), 2);
  expectedLogs = 2;
}

TEST_F(BootstrapTest, AChildThatCannotBeRegisteredIsClosed) {
  ServerBootstrap b;
  {
    NioEventLoopGroup workers(1);
    b.group(*group, workers).channel<NioServerSocketChannel>().childHandler(recording());
  }
  peer = RawSocket::connect(b.bind("127.0.0.1", 0).sync().channel()->localAddress());
  EXPECT_EQ(peer.receiveAll(), "");
  logs.await("RejectedExecutionException");
  expectedLogs = 1;
}

TEST_F(BootstrapTest, AChildHandlerThatIsNotSharableServesOneChild) {
  const SocketAddress address =
      server(nullptr).childHandler(make<Echo>()).bind("127.0.0.1", 0).sync().channel()->localAddress();
  peer = RawSocket::connect(address);
  EXPECT_EQ(RawSocket::connect(address).receiveAll(), "");
  logs.await("is not sharable");
  expectedLogs = 1;
}

TEST_F(BootstrapTest, RegistrationRunsInNettysOrder) {
  channel = make<NioSocketChannel>();
  channel->pipeline().addLast(makeInitializer(recording()));
  const ChannelPromise promise = channel->newPromise();
  channel->pipeline().addLast(makeInitializer([&](Channel&) { EXPECT_FALSE(promise.isCancellable()); }));
  events.watch("promise", promise);
  group->registerChannel(promise);
  EXPECT_EQ(events.await("registered"), "added promise:ok registered");
  EXPECT_THAT(channel->pipeline().names(), testing::ElementsAre("Recorder#0"));

  const Ref<Channel> closed = make<NioSocketChannel>();
  closed->close();
  EXPECT_EQ(outcomeOf(group->registerChannel(closed)), "ClosedChannelException");
}

TEST_F(BootstrapTest, AChannelOnTheWrongKindOfLoopNamesBoth) {
  EmbeddedChannel embedded;
  const ChannelFuture future = client(recording()).clone(embedded.eventLoop()).registerChannel().await();
  EXPECT_STREQ(future.cause().what(), "this NioSocketChannel cannot be registered with that EmbeddedEventLoop");
  EXPECT_EQ(outcomeOf(future.channel().closeFuture()), "ok");
}

TEST_F(BootstrapTest, AFactoryOrAnInitializerThatThrowsFailsTheFuture) {
  const RawSocket listener = RawSocket::listen();
  Bootstrap b = client([](Channel&) { throw std::runtime_error("no handlers today"); });
  EXPECT_EQ(outcomeOf(b.connect(listener.address())), "ClosedChannelException");
  expectedLogs = 1;
  b.channelFactory([]() -> Ref<Channel> { throw ChannelException("no sockets today"); });
  const ChannelFuture future = b.connect(listener.address());
  EXPECT_EQ(outcomeOf(future), "ChannelException");
  EXPECT_FALSE(future.channel().isOpen());
}

TEST_F(BootstrapTest, AFailureThatNobodyLooksAtIsLogged) {
  const RawSocket refusing = RawSocket::refusing();
  client([](Channel&) {}).connect(refusing.address());
  logs.await("Connection refused");
  expectedLogs = 1;
}

TEST_F(BootstrapTest, NamesAreLookedUpForBindAndConnect) {
  const int32_t port = portOf(server(echoing()).bind("localhost", 0).sync().channel()->localAddress());
  channel = client(recording()).connect("LocalHost", port).sync().channel();
  EXPECT_EQ(channel->remoteAddress().as<InetSocketAddress>()->getHostString(), "LocalHost");
  EXPECT_EQ(outcomeOf(client(recording()).disableResolver().connect("localhost", port)), "UnresolvedAddressException");
}

TEST_F(BootstrapTest, ASlowResolverBlocksNeitherTheLoopNorAClose) {
  Promise<AddressResolver::Addresses> asked;
  Bootstrap b = client(recording());
  const ChannelFuture future =
      b.resolver(make<ScriptedResolver>([&](const auto& promise) { asked = promise; })).connect("slow.test", 1);
  channel = future.channel();
  events.await("registered");
  channel->close();
  EXPECT_EQ(outcomeOf(future), "ClosedChannelException");
  EXPECT_TRUE(asked.isCancelled());

  b.resolver(make<ScriptedResolver>([](const auto& promise) { promise.setSuccess(AddressResolver::Addresses()); }));
  EXPECT_EQ(outcomeOf(b.connect("empty.test", 1)), "UnknownHostException");
}

TEST_F(BootstrapTest, ConfigGivesWhatWasSet) {
  NioEventLoopGroup workers(2);
  const auto handler = make<ChannelInboundHandlerAdapter>();
  ServerBootstrap s;
  EXPECT_THAT(thrownBy([&] { s.config().group(); }), HasSubstr("call group()"));
  s.group(*group, workers).channel<NioServerSocketChannel>().localAddress("127.0.0.1", 80);
  EXPECT_THAT(thrownBy([&] { s.validate(); }), HasSubstr("call childHandler()"));
  const ServerBootstrapConfig config =
      s.childHandler(handler).childOption(ChannelOption::kSoRcvbuf, 7).validate().config();
  EXPECT_EQ(&config.group().next(), &group->next());
  EXPECT_EQ(config.childGroup().executorCount(), 2);
  EXPECT_EQ(config.childHandler().get(), handler.get());
  EXPECT_EQ(config.childOption(ChannelOption::kSoRcvbuf), 7);
  EXPECT_EQ(config.option(ChannelOption::kSoRcvbuf), std::nullopt);
  EXPECT_EQ(s.toString(), "ServerBootstrap(localAddress: 127.0.0.1:80, childHandler: ChannelInboundHandlerAdapter)");
  config.childGroup().shutdownGracefully(0s, 0s).sync();
  EXPECT_TRUE(workers.isTerminated());

  Bootstrap c;
  EXPECT_TRUE(c.remoteAddress("127.0.0.1", 81).config().resolver());
  EXPECT_FALSE(c.disableResolver().config().resolver());
  EXPECT_EQ(portOf(c.config().remoteAddress()), 81);
  EXPECT_EQ(c.toString(), "Bootstrap(remoteAddress: 127.0.0.1:81)");
}

TEST_F(BootstrapTest, ALoopsParentIsItsGroupUntilThatIsDestroyed) {
  auto loops = std::make_unique<NioEventLoopGroup>(2);
  const Ref<EventLoop> loop = loops->next();
  EventLoopGroupView parent = loop->parent();
  EXPECT_NE(&parent.next(), &parent.next());
  loop->execute([loop] { loop->parent().shutdownGracefully(0s, 0s); });
  loops->terminationFuture().sync();
  loops.reset();
  EXPECT_TRUE(parent.isTerminated());
  EXPECT_EQ(parent.executorCount(), 2);
  EXPECT_EQ(loop->parent().executorCount(), 1);
}

TEST_F(BootstrapTest, AnEmbeddedChannelAnswersAsItsChannelDoes) {
  EmbeddedChannel embedded;
  EXPECT_TRUE(embedded.setOption(ChannelOption::kWriteBufferWaterMark, WriteBufferWaterMark(5, 9)));
  EXPECT_EQ(embedded.getOption(ChannelOption::kWriteBufferWaterMark)->high(), 9);
  EXPECT_EQ(embedded.bytesBeforeUnwritable(), 10);
  EXPECT_EQ(embedded.toString(), embedded.channel().toString());
  EXPECT_EQ(outcomeOf(embedded.newFailedFuture(IOException("bang"))), "IOException");
}

}  // namespace
}  // namespace netty::test
