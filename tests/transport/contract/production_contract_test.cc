// The limits on queued writes and on connections, draining, metrics and the watchdog.
#include <array>
#include <atomic>

#include "netty_cpp/tests/transport/contract/transport_fixture.h"
#include "netty_cpp/transport/bootstrap/server_channel_option.h"
#include "netty_cpp/transport/metrics/prometheus_exporter.h"
#include "netty_cpp/transport/metrics/stall_watchdog.h"

namespace netty::test {
namespace {

TEST_P(StreamContract, AWritePastTheLimitFailsAndClosesTheChannel) {
  connectPeer(recording());
  channel->config().setOption(ChannelOption::kMaxPendingWriteBytes, 1000);
  channel->writeAndFlush(bytes(std::string(904, 'x'))).sync();
  onLoop([&] {
    events.watch("a", channel->write(bytes(std::string(500, 'a'))));
    events.watch("b", channel->write(bytes(std::string(500, 'b'))));
    EXPECT_FALSE(channel->isOpen());
    events.watch("c", channel->writeAndFlush(bytes("c")));
  });
  EXPECT_THAT(events.await("removed"),
              StartsWith("a:ClosedChannelException b:WriteBufferOverflowException c:ClosedChannelException"));
  EXPECT_EQ(peer.receiveAll(), std::string(904, 'x'));
}

TEST_P(StreamContract, WritesFromOtherThreadsCountAndLeaveNoHole) {
  connectPeer([](Channel& ch) { ch.config().setMaxPendingWriteBytes(10'000); });
  Latch release(1);
  channel->eventLoop().execute([&] { release.await(); });
  const ChannelFuture first = channel->writeAndFlush(bytes(std::string(6000, 'a')));
  const ChannelFuture over = channel->writeAndFlush(bytes(std::string(6000, 'b')));
  const ChannelFuture small = channel->writeAndFlush(bytes("c"));
  EXPECT_EQ(outcomeOf(over), "WriteBufferOverflowException");
  EXPECT_EQ(outcomeOf(small), "ClosedChannelException");
  release.countDown();
  EXPECT_EQ(peer.receiveAll(), "");
  EXPECT_EQ(outcomeOf(first), "ClosedChannelException");
}

TEST_P(ChannelContract, AServerAtItsLimitAcceptsOneConnectionForEachThatCloses) {
  constexpr int32_t kLimit = 3, kClients = 8;
  const std::unique_ptr<EventLoopGroup> workers = transport.newGroup(2);
  std::array<Ref<Channel>, kClients> children;
  std::atomic<int32_t> accepted = 0;
  ServerBootstrap b;
  b.group(*group, *workers).channelFactory(transport.newServer).childHandler([&](Channel& ch) {
    children.at(accepted++) = ch;
    recording()(ch);
  });
  EXPECT_THROW(b.option(ServerChannelOption::kMaxConnections, -1).bind(transport.freeAddress()),
               IllegalArgumentException);
  channel = b.option(ServerChannelOption::kMaxConnections, kLimit).bind(transport.freeAddress()).sync().channel();
  ReadPause gathering = channel->pauseReading();
  settle();
  for (int32_t i = 0; i < kClients; ++i) client([](Channel&) {}).connect(channel->localAddress());
  settle();
  gathering.release();

  for (int32_t closed = 0; closed <= 3; ++closed) {
    events.await("active", kLimit + closed);
    settle();
    EXPECT_EQ(accepted, kLimit + closed);
    EXPECT_TRUE(channel->isReadPaused());
    if (closed < 3) children[closed]->close().sync();
  }
  // A drain serves the two that still wait, and does not reset them.
  EXPECT_EQ(drainGracefully(*channel, *workers, 20ms).get(), kClients - 3);
  EXPECT_EQ(accepted, kClients);
  workers->shutdownGracefully(0s, 5s).sync();
}

TEST_P(StreamContract, DrainingTellsEachConnectionAndCutsWhatIsLeftAtTheDeadline) {
  const Init init = recording({{"read", [](Context& ctx) { ctx.close(); }}});
  const Ref<Channel> draining = server(init).bind(transport.freeAddress()).sync().channel();
  const RawSocket finishing = RawSocket::connect(draining->localAddress());
  const RawSocket stubborn = RawSocket::connect(draining->localAddress());
  const RawSocket bystander = RawSocket::connect(listen(init));
  events.await("active", 3);
  finishing.send("done");
  events.await("inactive");

  EXPECT_EQ(drainGracefully(*draining, *group, 20ms).get(), 1);
  EXPECT_FALSE(draining->isOpen());
  EXPECT_EQ(stubborn.receiveAll(), "");
  EXPECT_EQ(events.count("event:ChannelDrainEvent"), 1);
}

TEST_P(StreamContract, DrainingEndsAsSoonAsTheConnectionsHave) {
  const Ref<Channel> draining = server(recording()).bind(transport.freeAddress()).sync().channel();
  peer = RawSocket::connect(draining->localAddress());
  events.await("active");
  const Future<int32_t> drained = drainGracefully(*draining, *group, 1h);
  events.await("event:ChannelDrainEvent");
  EXPECT_FALSE(drained.isDone());
  peer.close();
  ASSERT_TRUE(drained.await(kTimeout));
  EXPECT_EQ(drained.get(), 0);
}

TEST_P(StreamContract, ACloseWhileDrainingLosesNoReplyToUnreadInput) {
  const std::string reply(100'000, 'x');
  const auto answer = [&](Context& ctx) { ctx.writeAndFlush(bytes(reply)).addListener(ChannelFutureListener::kClose); };
  const Ref<Channel> draining = server(recording({{"event", answer}}))
                                    .childOption(ChannelOption::kAutoRead, false)
                                    .bind(transport.freeAddress())
                                    .sync()
                                    .channel();
  peer = RawSocket::connect(draining->localAddress());
  peer.send("never read");
  events.await("active");
  const Future<int32_t> drained = drainGracefully(*draining, *group, 1h);
  EXPECT_TRUE(peer.receiveAll() == reply);  // A reset would make this throw.
  peer.close();
  ASSERT_TRUE(drained.await(kTimeout));
  EXPECT_EQ(drained.get(), 0);
}

TEST_P(StreamContract, MetricsCanBeReadWhileTheLoopIsStuck) {
  connectPeer(echoing());
  EventLoop& loop = channel->eventLoop();
  peer.send("hello");
  EXPECT_EQ(peer.receive(5), "hello");
  channel->writeAndFlush(bytes("!")).sync();

  Latch stuck(1), release(1);
  loop.execute([&] {
    stuck.countDown();
    release.await();
  });
  stuck.await();
  const auto since = std::chrono::steady_clock::now();
  for (int i = 0; i < 3; ++i) loop.execute([] {});
  const auto atLeast = std::chrono::steady_clock::now() - since;
  const EventLoopMetric during = loop.metric();
  const std::string page = PrometheusExporter().add("a \"b\"\n\\", loop).render();
  release.countDown();
  EXPECT_EQ(during.pendingTasks, 3);
  EXPECT_GE(during.lag, atLeast);
  EXPECT_GE(during.channels, 1);
  EXPECT_THAT(page, HasSubstr("# TYPE netty_loop_read_bytes_total counter\n"
                              R"(netty_loop_read_bytes_total{group="a \"b\"\n\\",loop="0"} 5)"
                              "\n"));
  EXPECT_EQ(during.bytesWritten, 6);

  group->shutdownGracefully(0s, 0s).sync();
  const EventLoopMetric after = loop.metric();
  EXPECT_GE(after.busyTime, during.busyTime + during.lag);
  EXPECT_GE(after.maxLag, during.lag);
  EXPECT_EQ(after.lag.count() + after.channels + after.pendingTasks, 0);
}

TEST_P(StreamContract, TheWatchdogNamesAHandlerWhileItIsStuck) {
  Latch release(1);
  connectPeer([&](Channel& ch) {
    const auto stall = [&](Context& ctx) {
      ctx.flush();  // A callback that has returned must not get the blame.
      release.await();
    };
    ch.pipeline().addLast("sleeper", make<Recorder>(events, Recorder::Hooks{{"read", stall}}));
  });
  {
    const StallWatchdog watchdog(channel->eventLoop(), 50ms, "workers");
    peer.send("x");
    logs.await(fmt::format("now in channelRead() of sleeper on {}", *channel));
  }
  release.countDown();
  settle();  // The handler must be done with the latch.
  EXPECT_THAT(logs.text(), HasSubstr("Loop 0 of workers has been stuck for"));
  expectedLogs = logs.count("netty.StallWatchdog");
}

TEST(PrometheusExporterTest, RendersAllocatorsAndRefusesBadNames) {
  UnpooledByteBufAllocator allocator;
  const ByteBuf held = allocator.buffer(100);
  PrometheusExporter exporter;
  EXPECT_THAT(exporter.add("mine", allocator).render(),
              HasSubstr("netty_allocator_live_bytes{allocator=\"mine\"} 100\n"));
  EXPECT_THROW(exporter.add("mine", allocator), IllegalArgumentException);
  EXPECT_THROW(exporter.add("\xff", allocator), IllegalArgumentException);
}

}  // namespace
}  // namespace netty::test
