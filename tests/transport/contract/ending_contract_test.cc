// How a channel ends or moves without losing anything: the end of input, draining, being dropped, and changing loops.
#include <sstream>

#include "netty_cpp/concurrent/default_event_executor_group.h"
#include "netty_cpp/handler/stream/chunked_stream.h"
#include "netty_cpp/handler/stream/chunked_write_handler.h"
#include "netty_cpp/handler/timeout/read_timeout_handler.h"
#include "netty_cpp/handler/traffic/channel_traffic_shaping_handler.h"
#include "netty_cpp/tests/transport/contract/transport_fixture.h"

namespace netty::test {
namespace {

// More than the buffers of both sockets take.
constexpr size_t kLarge = 16 << 20;

TEST_P(StreamContract, TheEndOfInputWaitsForFlushedWrites) {
  const std::string reply = randomBytes(kLarge);
  connectPeer(recording({{"read", [&](Context& ctx) { ctx.writeAndFlush(bytes(reply)); }}}));
  peer.send("a");
  peer.shutdownOutput();
  events.await("readComplete", 2);
  EXPECT_LT(idleCpuTime(), 50ms);
  EXPECT_TRUE(peer.receiveAll() == reply);
  EXPECT_THAT(events.await("removed"), Not(HasSubstr("event:")));
}

TEST_P(StreamContract, TheEndOfInputWaitsForWritesThatHandlersHold) {
  const std::string reply = randomBytes(kLarge);
  const auto answer = [&](Context& ctx) {
    ctx.write(make<ChunkedStream>(std::make_unique<std::istringstream>(reply)));
    ctx.writeAndFlush(bytes("tail"));
  };
  connectPeer([&](Channel& ch) {
    ch.pipeline().addLast(make<ChannelTrafficShapingHandler>(100 << 20, 0), make<ChunkedWriteHandler>());
    recording({{"read", answer}})(ch);
  });
  peer.send("a");
  peer.shutdownOutput();
  EXPECT_TRUE(peer.receiveAll() == reply + "tail");
  events.await("removed");
}

TEST_P(StreamContract, TheEndOfInputWaitsForRepliesFromAnotherExecutor) {
  DefaultEventExecutorGroup pool(1);
  Latch release(1);
  connectPeer([&](Channel& ch) {
    ch.pipeline().addLast(make<Recorder>(events, Recorder::Hooks(), "loop-")).addLast(pool, make<Echo>());
  });
  channel->setOption(ChannelOption::kCloseFlushTimeoutMillis, 200);
  pool.execute([&] { release.await(); });
  peer.send("late");
  peer.shutdownOutput();
  events.await("loop-readComplete", 2);
  channel->eventLoop().schedule([] {}, 300ms).sync();  // The timeout is not for the handler's own time.
  release.countDown();
  EXPECT_EQ(peer.receiveAll(), "late");
  events.await("loop-removed");
}

TEST_P(StreamContract, TheEndOfInputWaitsForWritesOnTheirWayToAnotherExecutor) {
  struct Encoder final : ChannelOutboundHandlerAdapter {
    void write(Context& ctx, Message msg, const ChannelPromise& promise) override {
      ctx.write(std::move(msg), promise);
    }
  };
  DefaultEventExecutorGroup pool(1);
  Latch release(1);
  connectPeer([&](Channel& ch) {
    ch.pipeline().addLast(pool, make<Encoder>());
    recording({{"read", [](Context& ctx) { ctx.writeAndFlush(bytes("reply")); }}})(ch);
  });
  // The pool holds read() back too, but autoRead goes on without it.
  pool.submit([] {}).sync();
  settle();
  pool.execute([&] { release.await(); });
  peer.send("a");
  peer.shutdownOutput();
  events.await("readComplete", 2);
  release.countDown();
  EXPECT_EQ(peer.receiveAll(), "reply");
  events.await("removed");
}

TEST_P(StreamContract, TheEndOfInputDoesNotWaitForUnflushedWrites) {
  connectPeer(recording());
  const ChannelFuture unflushed = channel->write(bytes("a"));
  settle();
  peer.shutdownOutput();
  EXPECT_EQ(outcomeOf(unflushed), "ClosedChannelException");
}

TEST_P(StreamContract, TheEndOfInputGivesUpOnWritesThatMakeNoProgress) {
  connectPeer(recording());
  EXPECT_EQ(channel->getOption(ChannelOption::kCloseFlushTimeoutMillis), 30'000);
  channel->setOption(ChannelOption::kCloseFlushTimeoutMillis, 50);
  const ChannelFuture stuck = channel->writeAndFlush(bytes(std::string(kLarge, 'x')));
  events.await("unwritable");
  peer.shutdownOutput();
  EXPECT_EQ(outcomeOf(stuck), "ClosedChannelException");
  events.await("removed");
}

TEST_P(StreamContract, AResetEndsTheWaitForFlushedWrites) {
  connectPeer(recording());
  channel->setOption(ChannelOption::kCloseFlushTimeoutMillis, 3'600'000);
  channel->writeAndFlush(bytes(std::string(kLarge, 'x')));
  events.await("unwritable");
  peer.shutdownOutput();
  events.await("readComplete");
  peer.reset();
  EXPECT_EQ(outcomeOf(channel->closeFuture()), "ok");
}

TEST_P(ChannelContract, EachHandlerHearsOfADrainOnceEvenIfItIsAddedLater) {
  channel = client([](Channel&) {}).connect(listen(echoing())).sync().channel();
  const auto recorder = [&](const char* prefix) { return make<Recorder>(events, Recorder::Hooks(), prefix); };
  channel->pipeline().addLast(recorder("early-"));
  EXPECT_FALSE(channel->isDraining());
  channel->drain();
  channel->drain();
  events.await("early-event:ChannelDrainEvent");
  events.clear();
  onLoop([&] { channel->pipeline().addFirst(recorder("first-")).addLast(recorder("last-")); });
  settle();
  EXPECT_EQ(events.text(), "first-added last-added first-event:ChannelDrainEvent last-event:ChannelDrainEvent");
  EXPECT_TRUE(channel->isDraining());
}

TEST_P(StreamContract, ADrainServesTheConnectionsInTheBacklog) {
  for (const bool autoRead : {false, true}) {
    channel =
        server(echoing()).option(ChannelOption::kAutoRead, autoRead).bind(transport.freeAddress()).sync().channel();
    settle();
    std::vector<RawSocket> waiting;
    Future<int32_t> drained;
    onLoop([&] {
      for (int i = 0; i < 40; ++i) waiting.push_back(RawSocket::connect(channel->localAddress()));
      drained = drainGracefully(*channel, *group, 1h);
    });
    channel->closeFuture().sync();
    for (RawSocket& each : waiting) {
      each.send("a");
      EXPECT_EQ(each.receive(1), "a");
      each.close();
    }
    ASSERT_TRUE(drained.await(kTimeout));
    EXPECT_EQ(drained.get(), 0);
  }
}

TEST_P(StreamContract, AConnectionFromTheBacklogReadsBeforeItHearsOfTheDrain) {
  channel = server(recording()).option(ChannelOption::kAutoRead, false).bind(transport.freeAddress()).sync().channel();
  peer = RawSocket::connect(channel->localAddress());
  peer.send("request");
  drainGracefully(*channel, *group, 1h);
  EXPECT_THAT(events.await("event:ChannelDrainEvent"), EndsWith("read:request readComplete event:ChannelDrainEvent"));
}

TEST_P(StreamContract, AGracefulCloseDiscardsInputThroughAPause) {
  connectPeer(recording());
  const ReadPause pause = channel->pauseReading();
  settle();
  const ChannelFuture closed = closeGracefully(*channel, 1h);
  peer.send(std::string(kLarge, 'x'));
  peer.shutdownOutput();
  EXPECT_EQ(outcomeOf(closed), "ok");
  EXPECT_EQ(events.count("read:many"), 0);
  EXPECT_TRUE(channel->config().isAutoRead());
}

TEST_P(StreamContract, ADeregisteredChannelClosesWhenItIsDropped) {
  connectPeer([](Channel& ch) { ch.pipeline().addLast(make<ChunkedWriteHandler>()); });
  const ChannelFuture closed = channel->closeFuture();
  channel->deregister().sync();
  channel.reset();
  EXPECT_EQ(peer.receiveAll(), "");
  EXPECT_EQ(outcomeOf(closed), "ok");
  EXPECT_FALSE(closed.channel().isOpen());
}

TEST_P(ChannelContract, AChannelThatWasNeverRegisteredClosesWhenItIsDropped) {
  const int64_t before = openDescriptors();
  transport.newClient()->closeFuture().addListener(
      [&](const ChannelFuture& closed) { events.add(closed.channel().isOpen() ? "open" : "closed"); });
  EXPECT_EQ(openDescriptors(), before);
  events.await("closed");
}

TEST_P(StreamContract, ATimeoutFollowsItsChannelWhenTheOldLoopShutsDown) {
  for (const bool shutDownFirst : {false, true}) {
    std::unique_ptr<EventLoopGroup> next = transport.newGroup(1);
    connectPeer(recording());
    ChannelFuture left;
    onLoop([&] {
      channel->pipeline().addFirst(make<ReadTimeoutHandler>(200ms));
      left = channel->deregister();
    });
    left.sync();
    if (shutDownFirst) group->shutdownGracefully(0s, 0s).sync();
    // On a slow machine the time can run out before the move, which closes the channel as well.
    next->registerChannel(*channel).await();
    group->shutdownGracefully(0s, 0s).sync();
    EXPECT_THAT(events.await("removed"), HasSubstr("exception:ReadTimeoutException"));
    group = std::move(next);
  }
}

TEST_P(StreamContract, AHandlerThatIsAddedDuringAMoveIsToldOnTheNewLoop) {
  const std::unique_ptr<EventLoopGroup> next = transport.newGroup(1);
  connectPeer([](Channel&) {});
  channel->deregister().sync();
  Latch release(1);
  channel->eventLoop().execute([&] { release.await(); });
  const ChannelFuture moved = next->registerChannel(*channel);
  const auto checkThread = [&](Context& ctx) { events.add(ctx.executor().inEventLoop() ? "right" : "wrong"); };
  recording({{"added", checkThread}})(*channel);
  release.countDown();
  moved.sync();
  EXPECT_THAT(events.await("right"), Not(HasSubstr("wrong")));
}

}  // namespace
}  // namespace netty::test
