// Many threads at one channel.
#include <algorithm>
#include <array>
#include <numeric>
#include <string>
#include <thread>

#include "netty_cpp/handler/timeout/idle_state_handler.h"
#include "netty_cpp/handler/timeout/write_timeout_handler.h"
#include "netty_cpp/handler/traffic/global_traffic_shaping_handler.h"
#include "netty_cpp/tests/races/race.h"
#include "netty_cpp/transport/group/channel_group.h"

namespace netty::test {
namespace {

constexpr int kWriters = 3;
constexpr int kRecords = 100;
constexpr int64_t kRecordSize = 100;
constexpr int64_t kAllBytes = kRecordSize * kWriters * kRecords;

ByteBuf record(int writer, int number) {
  return ByteBufAllocator::defaultAllocator().buffer().writeBytes(
      fmt::format("{}{:{}}", writer, number, kRecordSize - 1));
}

// The numbers of each writer's whole records, as they came.
std::array<std::vector<int>, kWriters> numbersIn(std::string_view stream) {
  std::array<std::vector<int>, kWriters> numbers;
  for (; stream.size() >= kRecordSize; stream.remove_prefix(kRecordSize)) {
    numbers.at(stream[0] - '0').push_back(std::stoi(std::string(stream.substr(1, kRecordSize - 1))));
  }
  return numbers;
}

void expectCountsFromZero(const std::vector<int>& numbers) {
  std::vector<int> expected(numbers.size());
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(numbers, expected);
}

void expectEachWriterInOrder(std::string_view stream) {
  for (const std::vector<int>& numbers : numbersIn(stream)) expectCountsFromZero(numbers);
}

// Writes kRecords in every way that there is.
Part writing(Channel& channel, Completions& completions) {
  return [&](Racer& racer) {
    for (int i = 0; i < kRecords; ++i) {
      racer.dawdle(1);
      ByteBuf next = record(racer.index, i);
      const int way = racer.below(4);
      if (way == 0)
        completions.watch(channel.write(std::move(next)));
      else if (way == 1)
        completions.watch(channel.writeAndFlush(std::move(next)));
      else if (way == 2)
        completions.watch(channel.write(std::move(next), channel.newPromise()));
      else
        channel.write(std::move(next));
    }
    channel.flush();
  };
}

// Passes everything on, and checks that it is called on its executor, and only between being added and removed.
class Witness final : public ChannelDuplexHandler {
 public:
  explicit Witness(std::atomic<int>& alive) : alive_(alive) { alive_.fetch_add(1, std::memory_order_relaxed); }
  ~Witness() override {
    EXPECT_FALSE(added_);
    alive_.fetch_sub(1, std::memory_order_release);
  }

  void handlerAdded(Context& ctx) override { EXPECT_FALSE(std::exchange(added_, true)); }
  void handlerRemoved(Context& ctx) override { added_ = false; }
  void channelRead(Context& ctx, Message msg) override { checked(ctx).fireChannelRead(std::move(msg)); }
  void write(Context& ctx, Message msg, const ChannelPromise& promise) override {
    checked(ctx).write(std::move(msg), promise);
  }
  void flush(Context& ctx) override { checked(ctx).flush(); }
  void close(Context& ctx, const ChannelPromise& promise) override { checked(ctx).close(promise); }

 private:
  Context& checked(Context& ctx) const {
    EXPECT_TRUE(added_ && ctx.executor().inEventLoop());
    return ctx;
  }

  std::atomic<int>& alive_;
  bool added_ = false;
};

TEST_P(Races, ManyThreadsWriteToAChannelAndCloseIt) {
  DefaultEventExecutorGroup pool(2);
  std::atomic<int> witnesses = 0;
  for (int round = 0; round < 16; ++round) {
    connectPeer([&](Channel& ch) {
      if (round % 2 == 1) ch.pipeline().addLast(pool, make<Witness>(witnesses));
      recording()(ch);
    });
    Completions writes, closes;
    std::string stream;
    const Part close = [&](Racer& racer) {
      racer.dawdle(kRecords);
      closes.watch(channel->closeFuture());
      closes.watch(channel->close());
    };
    race(kWriters, writing(*channel, writes), {close, close, [&](Racer&) { stream = peer.receiveAll(); }});
    writes.expectEachOnce();
    closes.expectEachOnce();
    EXPECT_EQ(closes.successes(), 4);
    expectEachWriterInOrder(stream);
    EXPECT_GE(std::ssize(stream), writes.successes() * kRecordSize);
    EXPECT_THAT(events.await("removed"), EndsWith("inactive unregistered removed"));
    EXPECT_EQ(events.count("inactive"), 1);
    eventually([&] { return witnesses == 0; });
  }
}

TEST_P(Races, WritersThatWaitForWritabilityAreNeverLeftWaiting) {
  DefaultEventExecutorGroup pool(1);
  std::atomic<int> witnesses = 0;
  for (int round = 0; round < 6; ++round) {
    connectPeer([&](Channel& ch) {
      ch.config().setWriteBufferWaterMark(WriteBufferWaterMark(kRecordSize, 3 * kRecordSize));
      if (round % 2 == 1) ch.pipeline().addLast(pool, make<Witness>(witnesses));
    });
    const Part write = [&](Racer& racer) {
      for (int i = 0; i < kRecords && eventually([&] { return channel->isWritable(); }); ++i) {
        channel->writeAndFlush(record(racer.index, i), channel->voidPromise());
      }
    };
    race(kWriters, write, {[&](Racer&) { expectEachWriterInOrder(peer.receive(kAllBytes)); }});
    eventually([&] { return channel->bytesBeforeUnwritable() == 3 * kRecordSize + 1; });
    channel->close().sync();
    eventually([&] { return witnesses == 0; });
  }
}

// The writing thread counts a promise's handles by itself until write() returns, and here others have some by then.
TEST_P(Races, APromiseIsFinishedOrDroppedElsewhereWhileItsWriteIsUnderWay) {
  struct Courier : ChannelOutboundHandlerAdapter {
    void write(Context&, Message msg, const ChannelPromise& promise) override {
      const int way = msg.take<int>();
      const Future<void> handled = pool.submit([promise, way] {
        if (way % 2 == 0) promise.trySuccess();
      });
      if (way % 4 < 2) eventually([&] { return ChannelPromise(promise) == promise && handled.isDone(); });
    }
    DefaultEventExecutorGroup pool{2};
  };
  constexpr int kWrites = 600;
  const auto courier = make<Courier>();
  connectPeer([&](Channel& ch) { ch.pipeline().addLast(courier); });
  Completions writes;
  onLoop([&] {
    for (int i = 0; i < kWrites; ++i) {
      writes.watch(i % 3 == 0 ? Future<void>(channel->write(i)) : channel->write(i, channel->newPromise()));
    }
  });
  writes.expectEachOnce();
  EXPECT_EQ(writes.successes(), kWrites / 2);
  channel->close().sync();
}

TEST_P(Races, ThePipelineAndTheSettingsChangeUnderTraffic) {
  std::atomic<int> witnesses = 0;
  const auto key = AttributeKey<int>::valueOf("races");
  const std::string data = randomBytes(200'000);
  for (int round = 0; round < 4; ++round) {
    connectPeer(echoing());
    const Part rearrange = [&](Racer& racer) {
      ChannelPipeline& pipeline = channel->pipeline();
      for (int i = 0; i < 60; ++i) {
        const auto first = make<Witness>(witnesses), second = make<Witness>(witnesses);
        racer.below(2) == 0 ? pipeline.addFirst(first) : pipeline.addLast(first);
        racer.dawdle(3);
        EXPECT_EQ(pipeline.replace(first, "", second), first);
        EXPECT_GE(pipeline.names().size(), 2);
        racer.dawdle(3);
        EXPECT_EQ(pipeline.remove(second), second);
      }
    };
    const Part configure = [&](Racer& racer) {
      ChannelConfig& config = channel->config();
      for (int i = 0; i < 60; ++i) {
        config.setAutoRead(false).setMaxMessagesPerRead(1 + racer.below(4)).setWriteSpinCount(1 + racer.below(4));
        config.setRecvByteBufAllocator(make<FixedRecvByteBufAllocator>(512 + racer.below(512)));
        config.setOption(ChannelOption::kTcpNodelay, true);
        channel->attr(key).set(i);
        racer.dawdle(3);
        config.setAutoRead(true);
      }
    };
    const Part talk = [&](Racer&) {
      for (std::string_view rest = data; !rest.empty(); rest.remove_prefix(2000)) {
        peer.send(rest.substr(0, 2000));
        ASSERT_TRUE(peer.receive(2000) == rest.substr(0, 2000));
      }
    };
    race(2, rearrange, {configure, configure, talk});
    channel->close().sync();
    eventually([&] { return witnesses == 0; });
  }
}

TEST_P(Races, HandlersAreAddedOnOtherExecutorsWhileTheChannelCloses) {
  DefaultEventExecutorGroup pool(2);
  std::atomic<int> witnesses = 0;
  for (int round = 0; round < 20; ++round) {
    connectPeer([](Channel&) {});
    Completions completions;
    const Part add = [&](Racer& racer) {
      for (int i = 0; i < 10; ++i) {
        const auto witness = make<Witness>(witnesses);
        racer.below(2) == 0 ? channel->pipeline().addFirst(pool, witness) : channel->pipeline().addLast(witness);
        completions.watch(channel->writeAndFlush(record(0, i)));
        racer.dawdle(3);
        if (racer.below(2) == 0) channel->pipeline().removeIfExists(witness);
      }
    };
    const Part close = [&](Racer& racer) {
      racer.dawdle(20);
      completions.watch(channel->close());
    };
    race(3, add, {close});
    completions.expectEachOnce();
    eventually([&] { return witnesses == 0; });
  }
}

// Moves the channel between two loops, with the next step taken on either of them or on this thread.
Part moving(Channel& channel, EventLoopGroup& loops) {
  return [&](Racer& racer) {
    for (int i = 0; i < 20; ++i) {
      racer.dawdle(10);
      const ChannelPromise moved = channel.newPromise();
      const auto join = [&, moved](const ChannelFuture&) { loops.next().registerChannel(moved); };
      racer.below(2) == 0 ? join(channel.deregister().sync())
                          : static_cast<void>(channel.deregister().addListener(join));
      ASSERT_EQ(outcomeOf(moved), "ok");
    }
  };
}

TEST_P(Races, AnEchoWithTimersMovesBetweenLoops) {
  struct Patient : WriteTimeoutHandler {
    Patient() : WriteTimeoutHandler(1ms) {}
    void writeTimedOut(Context& ctx) override { EXPECT_TRUE(ctx.executor().inEventLoop()); }
  };
  struct Idle : IdleStateHandler {
    Idle() : IdleStateHandler(true, 1ms, 1ms, 1ms) {}
    void channelIdle(Context& ctx, const IdleStateEvent&) override { EXPECT_TRUE(ctx.executor().inEventLoop()); }
  };
  group = transport.newGroup(2);
  const auto shaper = make<GlobalTrafficShapingHandler>(group->next(), 400'000, 400'000, 1ms);
  const std::string data = randomBytes(40'000);
  for (int round = 0; round < 3; ++round) {
    connectPeer([&](Channel& ch) { ch.pipeline().addLast(shaper, make<Patient>(), make<Idle>(), make<Echo>()); });
    const Part talk = [&](Racer&) {
      for (std::string_view rest = data; !rest.empty(); rest.remove_prefix(5000)) {
        peer.send(rest.substr(0, 5000));
        ASSERT_TRUE(peer.receive(5000) == rest.substr(0, 5000));
      }
    };
    race(1, talk, {moving(*channel, *group)});
    channel->close().sync();
  }
}

TEST_P(Races, AWriteTimesOutOnTheLoopThatItsChannelHasMovedTo) {
  group = transport.newGroup(2);
  connectPeer([&](Channel& ch) {
    struct Timeout : WriteTimeoutHandler {
      Timeout() : WriteTimeoutHandler(50ms) {}
      void writeTimedOut(Context& ctx) override {
        EXPECT_TRUE(ctx.executor().inEventLoop());
        ctx.close();
      }
    };
    ch.pipeline().addLast(make<Timeout>());
  });
  EventLoop* other = &group->next();
  if (other == &channel->eventLoop()) other = &group->next();
  onLoop([&] {
    channel->write(bytes("never flushed"));
    channel->deregister().addListener([other](const ChannelFuture& left) { other->registerChannel(left.channel()); });
  });
  EXPECT_EQ(outcomeOf(channel->closeFuture()), "ok");
}

TEST_P(Races, WritesFromOtherThreadsArriveOnceWhileTheChannelMoves) {
  group = transport.newGroup(2);
  for (int round = 0; round < 5; ++round) {
    connectPeer([](Channel&) {});
    Completions writes;
    std::string stream;
    race(kWriters, writing(*channel, writes), {moving(*channel, *group)});
    // A write that waits on the old loop can be overtaken, even by its flush.
    for (int i = 0; i < 2 * 20; ++i) group->next().submit([] {}).sync();
    channel->flush();
    stream = peer.receive(kAllBytes);
    writes.expectEachOnce();
    for (std::vector<int>& numbers : numbersIn(stream)) {
      std::ranges::sort(numbers);
      expectCountsFromZero(numbers);
    }
    channel->close().sync();
  }
}

TEST_P(Races, AChannelGroupIsWrittenToWhileItsMembersComeAndGo) {
  group = transport.newGroup(2);
  const DefaultChannelGroup members(group->next());
  const Ref<Channel> listener = server([members](Channel& ch) {
                                  struct Quiet : ChannelInboundHandlerAdapter {
                                    void exceptionCaught(Context&, const Throwable& cause) override {
                                      EXPECT_TRUE(cause.is<IOException>());
                                    }
                                  };
                                  ch.pipeline().addLast(make<Quiet>());
                                  members.add(ch);
                                  ch.writeAndFlush(bytes("x"));
                                })
                                    .bind(transport.freeAddress())
                                    .sync()
                                    .channel();
  Completions completions;
  const Part visit = [&](Racer& racer) {
    for (int i = 0; i < 30; ++i) {
      RawSocket visitor = RawSocket::connect(listener->localAddress());
      EXPECT_THAT(visitor.receive(1), testing::AnyOf("x", ""));
      if (racer.below(2) == 0) visitor.reset();
    }
  };
  const Part broadcast = [&](Racer& racer) {
    for (int i = 0; i < 100; ++i) {
      racer.dawdle(5);
      completions.watch(racer.below(10) == 0 ? members.close() : members.writeAndFlush(bytes("x")));
    }
  };
  race(2, visit, {broadcast, broadcast});
  completions.expectEachOnce();
  eventually([&] { return members.size() == 0; });
}

}  // namespace
}  // namespace netty::test
