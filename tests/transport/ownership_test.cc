// Who keeps what alive. The sanitizers are half of each test.
#include <atomic>
#include <thread>

#include "netty_cpp/tests/support/on_destroy.h"
#include "netty_cpp/tests/transport/contract/transport_fixture.h"
#include "netty_cpp/transport/embedded/embedded_channel.h"

namespace netty::test {
namespace {

// Stores its own context, as ported handlers do.
class Keeper final : public ChannelInboundHandlerAdapter {
 public:
  explicit Keeper(Events& events) : events_(events) {}
  ~Keeper() override { events_.add("handlerFreed"); }
  void handlerAdded(Context& ctx) override { context = ctx; }
  void ping() { events_.add("ping"); }

  Ref<Context> context;

 private:
  Events& events_;
};

struct Session final : ReferenceCounted {
  Session(Channel& channel, Events& events) : channel(channel), events(events) {}
  ~Session() override { events.add("sessionFreed"); }

  const Ref<Channel> channel;
  Events& events;
};

const auto kSession = AttributeKey<Session>::valueOf("session");

class WatchedChannel final : public NioSocketChannel {
 public:
  explicit WatchedChannel(Events& events) : events_(events) {}
  ~WatchedChannel() override { events_.add("channelFreed"); }

 private:
  Events& events_;
};

class OwnershipTest : public LoopTest {
 protected:
  void connectWatched(const Init& init) {
    const RawSocket listener = RawSocket::listen();
    channel = client(init)
                  .channelFactory([&] { return make<WatchedChannel>(events); })
                  .connect(listener.address())
                  .sync()
                  .channel();
    peer = listener.accept();
  }
};

TEST_F(OwnershipTest, AHandlerMayStoreItsContext) {
  connectWatched([&](Channel& ch) { ch.pipeline().addLast(make<Keeper>(events)); });
  channel.reset();
  peer.close();
  events.await("channelFreed");
  events.await("handlerFreed");
}

TEST_F(OwnershipTest, AnAttributeMayHoldItsChannelAndOutlastsTheHandlers) {
  connectWatched([&](Channel& ch) {
    ch.attr(kSession).set(make<Session>(ch, events));
    recording({{"removed", [](Context& ctx) { EXPECT_TRUE(ctx.channel().attr(kSession).get()); }}})(ch);
  });
  std::exchange(channel, nullptr)->close();
  EXPECT_THAT(events.await("channelFreed"), EndsWith("removed sessionFreed channelFreed"));
}

TEST_F(OwnershipTest, APinnedTimerFiresAfterClose) {
  connectWatched([](Channel&) {});
  onLoop([&] {
    const Ref<Keeper> keeper = make<Keeper>(events);
    channel->pipeline().addLast(keeper);
    Context& ctx = *keeper->context;
    ctx.executor().schedule(ctx.pin([&, self = keeper.get()] {
      self->ping();
      events.add(ctx.isRemoved() ? "write:" + outcomeOf(ctx.writeAndFlush(bytes("late"))) : "early");
    }),
                            20ms);
    std::exchange(channel, nullptr)->close();
  });
  EXPECT_EQ(events.await("channelFreed"), "ping write:ClosedChannelException handlerFreed channelFreed");
}

TEST_F(OwnershipTest, AProgressListenerMayHoldItsPromise) {
  connectWatched([](Channel&) {});
  onLoop([&] {
    const ChannelProgressivePromise promise = channel->newProgressivePromise();
    const auto listener = [this, promise](const ChannelFuture&, int64_t, int64_t) { events.add("progress"); };
    channel->writeAndFlush(bytes("x"), promise.addProgressListener(listener));
    promise.addProgressListener(listener);  // Too late to be called.
    std::exchange(channel, nullptr)->close();
  });
  EXPECT_EQ(events.await("channelFreed"), "progress channelFreed");
}

TEST_F(OwnershipTest, AThreadPoolMayWriteAfterTheGroupIsGone) {
  DefaultEventExecutorGroup pool(1);
  Latch groupGone;
  connectWatched(recording({{"active", [&](Context& ctx) {
                               pool.execute(ctx.pin([&] {
                                 groupGone.await();
                                 events.watch("write", ctx.writeAndFlush(bytes("late")));
                                 events.watch("close", ctx.close());
                                 ctx.flush().read().channel().config().setAutoRead(false);
                                 ctx.pipeline().addLast(make<Keeper>(events));
                               }));
                             }}}));
  channel.reset();
  group.reset();
  groupGone.countDown();
  EXPECT_THAT(events.await("channelFreed"), HasSubstr("removed write:RejectedExecutionException close:ok"));
  EXPECT_EQ(events.count("handlerFreed"), 1);
  expectedLogs = 1;  // The handler that could not be added.
}

TEST_F(OwnershipTest, DroppingAHandleDoesNotCloseARegisteredChannel) {
  connectWatched(echoing());
  channel.reset();
  peer.send("still");
  EXPECT_EQ(peer.receive(5), "still");
  group.reset();
  EXPECT_EQ(events.text(), "channelFreed");
}

TEST_F(OwnershipTest, AChannelThatWasNeverRegisteredEndsToo) {
  make<WatchedChannel>(events)->pipeline().addLast(make<Keeper>(events));
  EXPECT_EQ(events.text(), "handlerFreed channelFreed");
  events.clear();
  channel = make<WatchedChannel>(events);
  channel->attr(kSession).set(make<Session>(*channel, events));
  std::exchange(channel, nullptr)->close();
  events.await("channelFreed");
}

TEST_F(OwnershipTest, ADeregisteredChannelClosesWithItsLastHandle) {
  connectWatched(recording());
  channel->deregister().sync();
  channel.reset();
  EXPECT_EQ(peer.receiveAll(), "");
  EXPECT_THAT(events.await("channelFreed"), EndsWith("unregistered inactive removed channelFreed"));
}

TEST_F(OwnershipTest, AForcedCloseTearsThePipelineDown) {
  connectWatched([&](Channel& ch) {
    ch.pipeline().addLast(make<Keeper>(events));
    ch.attr(kSession).set(make<Session>(ch, events));
  });
  channel->unsafe().closeForcibly(channel->voidPromise());
  channel.reset();
  EXPECT_EQ(events.await("channelFreed"), "handlerFreed sessionFreed channelFreed");
}

TEST_F(OwnershipTest, AHandlerOutlivesTheCallbackThatRemovesItAndCloses) {
  connectWatched([&](Channel& ch) {
    const auto probe = make<OnDestroy>([&] { events.add("handlerFreed"); });
    recording({{"read", [this, probe](Context& ctx) {
                  ctx.pipeline().remove(ctx);
                  ctx.close();
                  events.add("returning");
                }}})(ch);
  });
  channel.reset();
  peer.send("x");
  EXPECT_THAT(events.await("channelFreed"), EndsWith("read:x removed returning handlerFreed channelFreed"));
}

TEST_F(OwnershipTest, AKeptContextForwardsThroughRemovedNeighbours) {
  Ref<Context> kept;
  {
    EmbeddedChannel embedded(make<Keeper>(events), make<Recorder>(events));
    kept = embedded.pipeline().firstContext();
    embedded.pipeline().removeFirst();
    embedded.pipeline().removeFirst();
    EXPECT_EQ(events.count("handlerFreed"), 1);
    EXPECT_EQ(kept->handler(), nullptr);
    kept->fireChannelRead(1).writeAndFlush(2);
    EXPECT_EQ(embedded.readInbound<int>(), 1);
    EXPECT_EQ(embedded.readOutbound<int>(), 2);
  }
  EXPECT_FALSE(kept->channel().isOpen());
  EXPECT_TRUE(kept->executor().isTerminated());
}

TEST_F(OwnershipTest, ATemporaryFutureGivesAnOwner) {
  static_assert(std::is_same_v<decltype(std::declval<ChannelFuture>().channel()), Ref<Channel>>);
  static_assert(std::is_same_v<decltype(std::declval<ChannelFuture&>().channel()), Channel&>);
  channel = make<WatchedChannel>(events)->newSucceededFuture().channel();
  EXPECT_TRUE(channel->isOpen());
  Keeper onStack(events);
  EXPECT_THROW(channel->pipeline().addLast(onStack), IllegalReferenceCountException);
}

TEST_F(OwnershipTest, AGroupMayBeDestroyedByItsOwnHandler) {
  connectWatched(recording({{"read", [&](Context&) { group.reset(); }}}));
  const Future<void> ended = channel->eventLoop().terminationFuture();
  channel.reset();
  peer.send("x");
  ended.sync();
  EXPECT_THAT(events.text(), EndsWith("inactive unregistered removed channelFreed"));
}

TEST_F(OwnershipTest, OtherThreadsMayChangeThePipelineUnderTraffic) {
  class Forwarder final : public ChannelDuplexHandler {
    void channelRead(Context& ctx, Message msg) override { ctx.fireChannelRead(std::move(msg)); }
    void write(Context& ctx, Message msg, const ChannelPromise& promise) override {
      ctx.write(std::move(msg), promise);
    }
  };
  connectWatched(echoing());
  const auto change = [&](const std::string& name) {
    for (int i = 0; i < 300; ++i) {
      channel->pipeline().addFirst(name, make<Forwarder>());
      const Ref<Context> ctx = channel->pipeline().context(name);
      channel->pipeline().replace(name, name, make<Forwarder>());
      channel->pipeline().remove(name);
      ctx->flush().fireChannelReadComplete();
    }
  };
  {
    const std::jthread first(change, "first");
    const std::jthread second(change, "second");
    for (int i = 0; i < 300; ++i) {
      peer.send(std::to_string(1000 + i));
      ASSERT_EQ(peer.receive(4), std::to_string(1000 + i));
    }
  }
  EXPECT_THAT(channel->pipeline().names(), testing::ElementsAre("Echo#0"));
}

TEST_F(OwnershipTest, AHandlerOnAnotherExecutorGetsEverythingThereFromAddedToRemoved) {
  DefaultEventExecutorGroup pool(1);
  Recorder::Hooks hooks;
  for (const char* event : {"added", "registered", "active", "read", "inactive", "unregistered", "removed"}) {
    hooks[event] = [&](Context&) { EXPECT_TRUE(pool.next().inEventLoop()); };
  }
  connectWatched([&](Channel& ch) { ch.pipeline().addLast(pool, make<Recorder>(events, hooks), make<Echo>()); });
  channel.reset();
  peer.send("x");
  EXPECT_EQ(peer.receive(1), "x");
  peer.close();
  const std::string text = events.await("channelFreed");
  EXPECT_THAT(text, StartsWith("added registered active read:x"));
  EXPECT_THAT(text, EndsWith("inactive unregistered removed channelFreed"));
}

TEST_F(OwnershipTest, AHandlersExecutorMayEndBeforeItsChannel) {
  {
    DefaultEventExecutorGroup pool(1);
    connectWatched([&](Channel& ch) { ch.pipeline().addLast(pool, make<Recorder>(events)); });
    events.await("active");
  }
  std::exchange(channel, nullptr)->close();
  EXPECT_THAT(events.await("channelFreed"), EndsWith("removed channelFreed"));
  expectedLogs = logs.count("has shut down");
}

}  // namespace
}  // namespace netty::test
