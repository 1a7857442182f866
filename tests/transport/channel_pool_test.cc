#include <atomic>
#include <thread>

#include "netty_cpp/tests/transport/contract/transport_fixture.h"
#include "netty_cpp/transport/pool/channel_pool_map.h"
#include "netty_cpp/transport/pool/fixed_channel_pool.h"

namespace netty::test {
namespace {

using Action = FixedChannelPool::AcquireTimeoutAction;

struct PoolLog final : ChannelPoolHandler {
  explicit PoolLog(Events& events) : events(events) {}
  void channelCreated(Channel&) override { events.add("created"); }
  void channelAcquired(Channel& ch) override { events.add(ch.eventLoop().inEventLoop() ? "acquired" : "elsewhere"); }
  void channelReleased(Channel& ch) override { events.add(ch.eventLoop().inEventLoop() ? "released" : "elsewhere"); }

  Events& events;
};

class ChannelPoolTest : public LoopTest {
 protected:
  template <class Pool, class... Args>
  Ref<Pool> pool(Args... args) {
    return make<Pool>(client(nullptr).remoteAddress(listen(echoing())), make<PoolLog>(events), args...);
  }
  static std::string failureOf(const Future<Ref<Channel>>& future) {
    return future.await(kTimeout) ? nameOf(future.cause()) : "pending";
  }
};

TEST_F(ChannelPoolTest, ReusesTheLastReleasedAndReplacesTheClosed) {
  const auto simple = pool<SimpleChannelPool>();
  const Ref<Channel> a = simple->acquire().get();
  const Ref<Channel> b = simple->acquire().get();
  simple->release(*a).sync();
  simple->release(*b).sync();
  EXPECT_EQ(simple->acquire().get(), b);
  a->close().sync();
  EXPECT_NE(simple->acquire().get(), a);
  EXPECT_EQ(events.text(), "created acquired created acquired released released acquired created acquired");
  EXPECT_EQ(outcomeOf(simple->release(*a)), "IllegalArgumentException");
}

TEST_F(ChannelPoolTest, ClosesWhatHasBeenIdleForTooLongButNoLoan) {
  const auto simple = pool<SimpleChannelPool>();
  simple->setEviction({.maxIdleTime = 40ms});
  const Ref<Channel> idle = simple->acquire().get();
  const Ref<Channel> lent = simple->acquire().get();
  const auto released = std::chrono::steady_clock::now();
  simple->release(*idle).sync();
  EXPECT_EQ(outcomeOf(idle->closeFuture()), "ok");
  EXPECT_GE(std::chrono::steady_clock::now() - released, 40ms);
  EXPECT_EQ(simple->idleChannelCount(), 0);
  EXPECT_TRUE(lent->isActive());
  simple->release(*lent).sync();
  EXPECT_EQ(outcomeOf(lent->closeFuture()), "ok") << "the sweeps begin again";
}

TEST_F(ChannelPoolTest, ReplacesAChannelThatIsTooOldHoweverBusyItIs) {
  const auto fixed = pool<FixedChannelPool>(1);
  fixed->setEviction({.maxLifeTime = 30ms});
  const auto start = std::chrono::steady_clock::now();
  const Ref<Channel> first = channel = fixed->acquire().get();
  while (channel == first && std::chrono::steady_clock::now() - start < kTimeout) {
    fixed->release(*channel).sync();
    channel = fixed->acquire().get();
  }
  EXPECT_GE(std::chrono::steady_clock::now() - start, 30ms);
  EXPECT_EQ(outcomeOf(first->closeFuture()), "ok");
  EXPECT_EQ(fixed->acquiredChannelCount(), 1);
}

TEST_F(ChannelPoolTest, KeepsOnlyTheNewestIdleChannelsPastALimit) {
  const auto simple = pool<SimpleChannelPool>();
  simple->setEviction({.maxIdleChannels = 2});
  const Ref<Channel> all[] = {simple->acquire().get(), simple->acquire().get(), simple->acquire().get()};
  for (const Ref<Channel>& each : all) simple->release(*each).sync();
  EXPECT_EQ(outcomeOf(all[0]->closeFuture()), "ok");
  simple->setEviction({.maxIdleChannels = 1});
  EXPECT_EQ(outcomeOf(all[1]->closeFuture()), "ok");
  EXPECT_EQ(simple->acquire().get(), all[2]);
  EXPECT_THROW(simple->setEviction({.maxIdleTime = 0ms}), IllegalArgumentException);
}

TEST_F(ChannelPoolTest, AMapKeepsOnePoolForEachKeyAndClosesTheRest) {
  struct Pools final : AbstractChannelPoolMap<std::string, SimpleChannelPool> {
    Ref<SimpleChannelPool> newPool(const std::string& key) override { return maker(key); }
    std::function<Ref<SimpleChannelPool>(const std::string&)> maker;
  };
  const auto pools = make<Pools>();
  Ref<SimpleChannelPool> loser, winner;
  pools->maker = [&](const std::string& key) {
    if (loser) return pool<SimpleChannelPool>();
    loser = pool<SimpleChannelPool>();
    winner = pools->get(key);  // As another thread might meanwhile.
    return loser;
  };
  const Ref<SimpleChannelPool> chosen = pools->get("a");
  EXPECT_EQ(chosen, winner);
  EXPECT_EQ(failureOf(loser->acquire()), "IllegalStateException");
  const Ref<SimpleChannelPool> other = pools->get("b");
  EXPECT_NE(other, winner);
  EXPECT_EQ(pools->entries().size(), 2);

  EXPECT_TRUE(pools->remove("a"));
  EXPECT_FALSE(pools->remove("a") || pools->contains("a"));
  EXPECT_EQ(failureOf(winner->acquire()), "IllegalStateException");
  pools->close();
  EXPECT_TRUE(pools->isEmpty());
  EXPECT_EQ(failureOf(other->acquire()), "IllegalStateException");
}

TEST_F(ChannelPoolTest, AHealthCheckMayAnswerFromAnotherThread) {
  DefaultEventExecutorGroup checker(1);
  std::atomic<bool> healthy = true;
  const auto simple = pool<SimpleChannelPool>([&](Channel&) { return checker.submit([&] { return healthy.load(); }); });
  const Ref<Channel> first = simple->acquire().get();
  simple->release(*first).sync();
  healthy = false;
  const Ref<Channel> second = simple->acquire().get();
  simple->release(*second).sync();
  EXPECT_FALSE(first == second || first->isOpen() || second->isOpen());
  EXPECT_EQ(events.count("elsewhere"), 0);
}

TEST_F(ChannelPoolTest, CallersWaitInABoundedQueueAndMayCancel) {
  const auto fixed = pool<FixedChannelPool>(1, 2);
  channel = fixed->acquire().get();
  const Future<Ref<Channel>> cancelled = fixed->acquire();
  const Future<Ref<Channel>> next = fixed->acquire();
  EXPECT_EQ(failureOf(fixed->acquire()), "IllegalStateException");
  cancelled.cancel();
  settle();
  const Future<Ref<Channel>> last = fixed->acquire();
  fixed->release(*channel);
  EXPECT_EQ(next.get(), channel);
  EXPECT_FALSE(last.isDone());

  fixed->close();
  EXPECT_EQ(failureOf(last), "IllegalStateException");
  EXPECT_EQ(failureOf(fixed->acquire()), "IllegalStateException");
  fixed->release(*channel).sync();
  EXPECT_FALSE(channel->isOpen());
  EXPECT_EQ(fixed->acquiredChannelCount(), 0);
}

TEST_F(ChannelPoolTest, ClosingWaitsForABusyLoop) {
  const auto fixed = pool<FixedChannelPool>(2);
  const Ref<Channel> idle = fixed->acquire().get();
  const Ref<Channel> returning = fixed->acquire().get();
  fixed->release(*idle).sync();
  Latch mayGoOn;
  idle->eventLoop().execute([&] { mayGoOn.await(); });
  fixed->release(*returning);
  const Future<void> closed = fixed->closeAsync();
  EXPECT_FALSE(closed.isDone());
  std::jthread closer([&] {
    fixed->close();
    EXPECT_FALSE(idle->isOpen() || returning->isOpen());
  });
  EXPECT_FALSE(closed.await(20ms));
  mayGoOn.countDown();
  closer.join();
  EXPECT_TRUE(closed.isSuccess());
}

TEST_F(ChannelPoolTest, ClosingNeverWaitsOnALoop) {
  DefaultEventExecutorGroup other(1);
  const auto simple = pool<SimpleChannelPool>();
  channel = simple->acquire().get();
  simple->release(*channel).sync();
  Latch returned;
  channel->eventLoop().execute([&] { returned.await(); });
  other.submit([&] { simple->close(); }).sync();
  EXPECT_TRUE(channel->isOpen());
  returned.countDown();
  simple->closeAsync().sync();
  EXPECT_FALSE(channel->isOpen());
}

TEST_F(ChannelPoolTest, AWaitThatIsTooLongFailsOrConnects) {
  const auto failing = pool<FixedChannelPool>(nullptr, Action::kFail, 10ms, 1, 9);
  failing->acquire().sync();
  EXPECT_EQ(failureOf(failing->acquire()), "TimeoutException");
  const auto growing = pool<FixedChannelPool>(nullptr, Action::kNew, 10ms, 1, 9);
  EXPECT_NE(growing->acquire().get(), growing->acquire().get());
  EXPECT_EQ(growing->acquiredChannelCount(), 2);
}

TEST_F(ChannelPoolTest, AFailedConnectFreesItsTurn) {
  const RawSocket refusing = RawSocket::refusing();
  const auto fixed =
      make<FixedChannelPool>(client(nullptr).remoteAddress(refusing.address()), make<PoolLog>(events), 1);
  for (const auto& future : {fixed->acquire(), fixed->acquire(), fixed->acquire()}) {
    EXPECT_EQ(failureOf(future), "ConnectException");
  }
  EXPECT_EQ(fixed->acquiredChannelCount(), 0);
}

TEST_F(ChannelPoolTest, ManyThreadsNeverExceedTheLimit) {
  group = transport.newGroup(2);
  const auto fixed = pool<FixedChannelPool>(3);
  std::atomic<int> held = 0;
  std::vector<std::jthread> users(6);
  for (std::jthread& user : users) {
    user = std::jthread([&] {
      for (int i = 0; i < 200; ++i) {
        const Ref<Channel> lent = fixed->acquire().get();
        EXPECT_LE(++held, 3);
        --held;
        fixed->release(*lent);
      }
    });
  }
  users.clear();
  EXPECT_LE(events.count("created"), 3);
}

TEST_F(ChannelPoolTest, DroppingThePoolClosesItsIdleChannelsAndAShutdownEndsAWait) {
  Ref<ChannelPool> simple = pool<SimpleChannelPool>();
  channel = simple->acquire().get();
  std::exchange(simple, nullptr)->release(*channel);
  EXPECT_EQ(outcomeOf(channel->closeFuture()), "ok");

  const auto fixed = pool<FixedChannelPool>(1);
  fixed->acquire().sync();
  const Future<Ref<Channel>> waiting = fixed->acquire();
  group.reset();
  EXPECT_EQ(failureOf(waiting), "RejectedExecutionException");
}

}  // namespace
}  // namespace netty::test
