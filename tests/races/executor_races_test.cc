// Tasks, futures and buffers that cross threads, and groups and processes that end while they do.
#include <array>
#include <cstdlib>
#include <memory>
#include <mutex>

#include "netty_cpp/tests/races/race.h"

namespace netty::test {
namespace {

constexpr int kProducers = 3;

// Each task runs, in its producer's order, or is rejected. Either way it is destroyed.
void raceTasksAgainstStartAndShutdown(EventExecutorGroup& unstarted) {
  EventExecutor& executor = unstarted.next();
  const auto token = std::make_shared<int>();
  std::array<int, kProducers> accepted{}, ran{};
  Completions timers;
  const Part produce = [&](Racer& racer) {
    int& next = accepted[racer.index];
    try {
      for (; next < 100; ++next) {
        racer.dawdle(1);
        if (racer.below(8) == 0) timers.watch(executor.schedule([token] {}, racer.below(2) * 1h));
        executor.execute([token, &count = ran[racer.index], next] { EXPECT_EQ(count++, next); });
      }
    } catch (const RejectedExecutionException&) {
      EXPECT_TRUE(executor.isShuttingDown());
    }
  };
  const Part shutDown = [&](Racer& racer) {
    racer.dawdle(racer.below(2) * 40);
    unstarted.shutdownGracefully(0s, 0s).sync();
  };
  race(kProducers, produce, {shutDown, shutDown});
  timers.expectEachOnce();
  EXPECT_EQ(ran, accepted);
  eventually([&] { return token.use_count() == 1; });
}

TEST(ExecutorRaces, TasksAgainstStartAndShutdown) {
  for (int round = 0; round < 40; ++round) {
    DefaultEventExecutorGroup group(1);
    raceTasksAgainstStartAndShutdown(group);
  }
}

TEST_P(Races, TasksAgainstStartAndShutdown) {
  for (int round = 0; round < 25; ++round) raceTasksAgainstStartAndShutdown(*transport.newGroup(1));
}

struct Uncalled : FutureListener<int> {
  void operationComplete(const Future<int>&) override {}
};

TEST(ExecutorRaces, ListenersAgainstCompletionAndShutdown) {
  constexpr int kPromises = 50;
  for (int round = 0; round < 20; ++round) {
    auto group = std::make_unique<DefaultEventExecutorGroup>(1);
    std::vector<Promise<int>> promises;
    promises.reserve(kPromises);
    for (int i = 0; i < kPromises; ++i) promises.push_back(group->next().newPromise<int>());
    const std::vector<Future<int>> futures(promises.begin(), promises.end());
    std::array<std::atomic<int>, kPromises> winners{};
    std::array<int, kPromises> calls{};  // Plain, since one future's listeners never overlap.

    const Part listen = [&](Racer& racer) {
      const auto removed = make<Uncalled>();
      for (int i = 0; i < kPromises; ++i) {
        racer.dawdle(2);
        futures[i].addListener(removed).addListener([&, i](const Future<int>& done) {
          ++calls[i];
          EXPECT_TRUE(!done.isSuccess() || done.get() == i);
        });
        futures[i].removeListener(*removed);
        if (racer.below(8) == 0 && futures[i].cancel()) ++winners[i];
        if (racer.below(8) == 0) futures[i].await();
      }
    };
    const Part complete = [&](Racer& racer) {
      for (int i = 0; i < kPromises; ++i) {
        racer.dawdle(2);
        const Promise<int> promise = std::move(promises[i]);
        const int way = racer.below(3);  // The third is to drop it.
        if ((way == 0 && promise.trySuccess(i)) || (way == 1 && promise.tryFailure(IOException("no")))) ++winners[i];
      }
    };
    const Part destroy = [&](Racer& racer) {
      futures[racer.below(kPromises)].await();
      group.reset();
    };
    race(kProducers, listen, {complete, destroy});
    for (int i = 0; i < kPromises; ++i) {
      EXPECT_EQ(winners[i] + futures[i].cause().is<BrokenPromiseException>(), 1);
      EXPECT_EQ(calls[i], kProducers);
    }
  }
}

TEST(BufferRaces, BuffersAreSharedAndFreedOnOtherThreadsEvenAfterTheirOwnHasEnded) {
  const std::string pattern = randomBytes(300'000);
  PooledByteBufAllocator counted;
  for (ByteBufAllocator* allocator :
       {&ByteBufAllocator::defaultAllocator(), static_cast<ByteBufAllocator*>(&counted)}) {
    const int64_t before = allocator->metric().liveBuffers;
    std::array<std::pair<std::mutex, ByteBuf>, 16> shelves;
    for (int round = 0; round < 8; ++round) {
      const ByteBuf common = allocator->buffer().writeBytes(std::string_view(pattern).substr(0, 100));
      race(4, [&](Racer& racer) {
        for (int i = 0; i < 150; ++i) {
          const std::string_view content = std::string_view(pattern).substr(0, 1 + racer.below(4 << racer.below(17)));
          const ByteBuf own = racer.below(4) == 0 ? common.retain() : allocator->buffer(1).writeBytes(content);
          ByteBuf other = own.retain();
          {
            auto& [mutex, shelved] = shelves[racer.below(shelves.size())];
            const std::lock_guard lock(mutex);
            std::swap(other, shelved);
          }
          racer.dawdle(1);
          if (other.isValid() && racer.below(4) == 0) other.capacity(other.capacity() + 1);
          EXPECT_TRUE(pattern.starts_with(own.readableView()));
          EXPECT_TRUE(!other.isValid() || pattern.starts_with(other.readableView()));
          if (racer.below(50) == 0) PooledByteBufAllocator::trimCurrentThreadCache();
          if (racer.below(50) == 0) allocator->metric();
        }
      });
    }
    for (auto& [mutex, shelved] : shelves) shelved = ByteBuf();
    EXPECT_EQ(allocator->metric().liveBuffers, before);
  }
}

// Sends back what it reads, and counts. Two of them keep a connection busy until it ends.
class Rally final : public ChannelInboundHandlerAdapter {
 public:
  explicit Rally(std::atomic<int64_t>& reads) : reads_(reads) {}

  void channelActive(Context& ctx) override { ctx.writeAndFlush(ctx.alloc().buffer().writeBytes("ball")); }
  void channelRead(Context& ctx, Message msg) override {
    reads_.fetch_add(1, std::memory_order_relaxed);
    ctx.writeAndFlush(std::move(msg));
  }
  void exceptionCaught(Context& ctx, const Throwable& cause) override { EXPECT_TRUE(cause.is<IOException>()) << cause; }

 private:
  std::atomic<int64_t>& reads_;
};

// Gives the clients of a few rallies that have begun.
std::vector<Ref<Channel>> startRallies(const Transport& transport, EventLoopGroup& group, std::atomic<int64_t>& reads) {
  const auto init = [&reads](Channel& ch) { ch.pipeline().addLast(make<Rally>(reads)); };
  const Ref<Channel> server = ServerBootstrap()
                                  .group(group)
                                  .channelFactory(transport.newServer)
                                  .childHandler(init)
                                  .bind(transport.freeAddress())
                                  .sync()
                                  .channel();
  std::vector<Ref<Channel>> clients(kProducers);
  for (Ref<Channel>& client : clients) {
    client = Bootstrap()
                 .group(group)
                 .channelFactory(transport.newClient)
                 .handler(init)
                 .connect(server->localAddress())
                 .sync()
                 .channel();
  }
  eventually([&] { return reads > 20; });
  return clients;
}

TEST_P(Races, HandlesAreUsedWhileTheirBusyGroupIsDestroyedAndAfterwards) {
  for (int round = 0; round < 12; ++round) {
    std::atomic<int64_t> reads = 0;
    std::unique_ptr<EventLoopGroup> doomed = transport.newGroup(2);
    std::vector<Ref<Channel>> clients = startRallies(transport, *doomed, reads);
    const Future<void> terminated = doomed->terminationFuture();
    const Ref<EventLoop> loop = doomed->next();
    Completions completions;
    Latch destroyed;

    const Part use = [&](Racer& racer) {
      const Ref<Channel> client = std::move(clients[racer.index]);  // So the last handle goes on this thread.
      const Ref<Context> ctx = client->pipeline().firstContext();
      for (int afterwards = 0, steps = 0; afterwards < 10; afterwards += terminated.isDone() ? 1 : 0) {
        if (++steps == 200) terminated.await();
        racer.dawdle(2);
        completions.watch(racer.below(2) == 0 || !ctx ? client->writeAndFlush(bytes("x")) : ctx->write(bytes("y")));
        if (racer.below(8) == 0) completions.watch(client->closeFuture());
        if (racer.below(8) == 0) client->config().setAutoRead(racer.below(2) == 0);
        EXPECT_THAT(client->toString(), HasSubstr("127.0.0.1"));
        EXPECT_GE(client->eventLoop().metric().channels, 0);
      }
      EXPECT_FALSE(client->isOpen());
      completions.watch(client->close());
    };
    const Part destroy = [&](Racer& racer) {
      racer.dawdle(20);
      const auto reset = [&] {
        doomed.reset();
        destroyed.countDown();
      };
      round % 2 == 0 ? reset() : loop->execute(reset);
    };
    race(kProducers, use, {destroy});
    destroyed.await();
    completions.expectEachOnce();
  }
}

enum class Exit : uint8_t { kGroupLeftRunning, kStaticGroup, kFromALoop };

[[noreturn]] void exitWhileBusy(const Transport& transport, Exit how) {
  static std::atomic<int64_t> reads = 0;
  if (how == Exit::kGroupLeftRunning) {
    // This runs after the destructors of what the library makes from here on, and the loops must still work.
    std::atexit([] {
      if (!eventually([enough = reads + 100] { return reads > enough; })) std::_Exit(1);
    });
  }
  static std::unique_ptr<EventLoopGroup> owner = transport.newGroup(2);
  static EventLoopGroup* const group = how == Exit::kGroupLeftRunning ? owner.release() : owner.get();
  startRallies(transport, *group, reads);
  GlobalEventExecutor::instance().scheduleAtFixedRate([] { bytes("tick"); }, 0ms, 1ms);
  if (how != Exit::kFromALoop) std::exit(0);
  group->next().execute([] { std::exit(0); });
  Latch().await();
  std::_Exit(1);
}

TEST_P(Races, TheProcessExitsWhileLoopsAreBusy) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  for (const Exit how : {Exit::kGroupLeftRunning, Exit::kStaticGroup, Exit::kFromALoop}) {
    EXPECT_EXIT(exitWhileBusy(transport, how), testing::ExitedWithCode(0), testing::Eq(""));
  }
}

}  // namespace
}  // namespace netty::test
