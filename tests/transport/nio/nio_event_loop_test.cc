// One turn of the loop, watched and steered through its Selector.
#include "netty_cpp/transport/nio/nio_event_loop.h"

#include <pthread.h>
#include <sys/eventfd.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "netty_cpp/tests/transport/contract/transport_fixture.h"

namespace netty::test {
namespace {

// Opens the system's selectors, and counts and alters what they do.
struct Spy final : SelectorProvider {
  using Script = std::function<Selector::Selection(Selector& real, Duration timeout)>;

  class Wrapper final : public Selector {
   public:
    explicit Wrapper(Spy& spy) : spy_(spy) { ++spy_.opened; }
    ~Wrapper() override { ++spy_.closed; }
    void add(int fd, uint8_t interest, SelectionKey& key) override {
      spy_.lastAdded = &key;
      real_->add(fd, interest, key);
    }
    void modify(int fd, uint8_t interest, SelectionKey& key) override {
      ++spy_.modifications;
      real_->modify(fd, interest, key);
    }
    void remove(int fd) noexcept override { real_->remove(fd); }
    Selection select(Duration timeout) override {
      ++spy_.selects;
      const Script script = spy_.script;
      return script ? script(*real_, timeout) : real_->select(timeout);
    }
    void wakeup() noexcept override {
      ++spy_.wakeups;
      real_->wakeup();
    }

   private:
    Spy& spy_;
    const std::unique_ptr<Selector> real_ = SelectorProvider::provider()->openSelector();
  };

  std::unique_ptr<Selector> openSelector() override { return std::make_unique<Wrapper>(*this); }

  std::atomic<int> opened = 0, closed = 0, selects = 0, wakeups = 0, modifications = 0;
  Script script;  // These two are for the loop's thread.
  SelectionKey* lastAdded = nullptr;
};

struct Task final : NioTask {
  Task(Events& events, std::function<void(SelectionKey&)> ready) : events(events), ready(std::move(ready)) {}
  void channelReady(SelectionKey& key) override { ready(key); }
  void channelUnregistered(SelectionKey&, const Throwable& cause) override {
    events.add(cause ? "unregistered:" + nameOf(cause) : "unregistered");
  }

  Events& events;
  const std::function<void(SelectionKey&)> ready;
};

class NioEventLoopTest : public LoopTest {
 protected:
  void SetUp() override { group = std::make_unique<NioEventLoopGroup>(1, Ref<Executor>(), spy); }
  NioEventLoop& loop() { return *group->next().as<NioEventLoop>(); }
  void run(const std::function<void()>& step) { loop().submit(step).sync(); }
  void script(const Spy::Script& next) {
    run([&] { spy->script = next; });
  }
  Ref<SelectionKey> watch(const FileDescriptor& fd, std::function<void(SelectionKey&)> ready) {
    return loop().registerChannel(fd.intValue(), SelectionKey::kOpRead, make<Task>(events, std::move(ready))).get();
  }
  static FileDescriptor alwaysReady() { return FileDescriptor(eventfd(1, EFD_CLOEXEC)); }
  void expectEcho() {
    peer.send("ping");
    EXPECT_EQ(peer.receive(4), "ping");
  }

  const Ref<Spy> spy = make<Spy>();
};

TEST_F(NioEventLoopTest, AnIdleLoopBlocksUntilItsNearestTimer) {
  std::vector<Duration> timeouts;
  Latch fired;
  const auto start = std::chrono::steady_clock::now();
  run([&] {
    loop().schedule([] {}, 1h);
    loop().schedule([&] { spy->script = nullptr, fired.countDown(); }, 50ms);
    spy->script = [&](Selector& real, Duration timeout) { return real.select(timeouts.emplace_back(timeout)); };
  });
  fired.await();
  EXPECT_GE(std::chrono::steady_clock::now() - start, 50ms);
  EXPECT_LE(timeouts.size(), 2);
  EXPECT_THAT(timeouts, testing::Each(testing::Le(Duration(50ms))));
}

TEST_F(NioEventLoopTest, WithTasksWaitingItDoesNotBlockOrWakeItself) {
  std::vector<Duration> timeouts;
  Latch done;
  int wakeups = 0;
  // How many tasks fit in a turn depends on the processor, so the chain goes on until it has seen enough turns. It
  // gives up on a loop that never selects.
  int left = 1'000'000;
  std::function<void()> chain = [&] {
    if (timeouts.size() < 10 && --left > 0) return loop().execute(chain);
    spy->script = nullptr;
    wakeups = spy->wakeups - wakeups;
    done.countDown();
  };
  loop().execute([&] {
    spy->script = [&](Selector& real, Duration timeout) { return real.select(timeouts.emplace_back(timeout)); };
    wakeups = spy->wakeups;
    chain();
  });
  done.await();
  EXPECT_GE(timeouts.size(), 10);
  EXPECT_THAT(timeouts, testing::Each(Duration()));
  EXPECT_LE(wakeups, 1);  // This thread's, if it came late.
}

TEST_F(NioEventLoopTest, ABlockingSelectIsWokenOnceAndNeverByALazyTask) {
  Latch asleep;
  Latch resume;
  script([&](Selector& real, Duration timeout) {
    if (timeout == Duration::max()) {
      spy->script = nullptr;
      asleep.countDown();
      resume.await();
    }
    return real.select(timeout);
  });
  asleep.await();
  const int before = spy->wakeups;
  Latch ran(101);
  loop().lazyExecute([&] { ran.countDown(); });
  EXPECT_EQ(spy->wakeups, before);
  for (int i = 0; i < 100; ++i) loop().execute([&] { ran.countDown(); });
  EXPECT_EQ(spy->wakeups, before + 1);
  resume.countDown();
  ran.await();
}

TEST_F(NioEventLoopTest, NoWakeUpIsLostEvenWhileTheSelectorIsReplaced) {
  for (int i = 0; i < 5000; ++i) {
    if (i % 50 == 0) loop().rebuildSelector();
    ASSERT_TRUE(loop().submit([] {}).await(kTimeout));
  }
}

TEST_F(NioEventLoopTest, AnEchoChangesNoInterestAndWakesNothing) {
  connectPeer(echoing());
  expectEcho();
  const int modifications = spy->modifications;
  const int wakeups = spy->wakeups;
  for (int i = 0; i < 100; ++i) expectEcho();
  EXPECT_EQ(spy->modifications, modifications);
  EXPECT_EQ(spy->wakeups, wakeups);
}

TEST_F(NioEventLoopTest, EarlyReturnsRebuildTheSelectorAndTrafficGoesOn) {
  connectPeer(echoing());
  const auto returnEarly = [&](int times, bool interrupted) {
    Latch done;
    script([&, interrupted](Selector&, Duration) {
      if (--times == 0) {
        spy->script = nullptr;
        done.countDown();
      }
      return Selector::Selection{.events = {}, .interrupted = interrupted};
    });
    done.await();
    expectEcho();
    return spy->opened - 1;
  };
  EXPECT_EQ(returnEarly(511, false), 0);
  EXPECT_EQ(returnEarly(2000, true), 0);
  EXPECT_EQ(returnEarly(512, false), 1);
  EXPECT_EQ(spy->closed, 1);
  loop().setSelectorAutoRebuildThreshold(0);
  EXPECT_EQ(returnEarly(2000, false), 1);
  loop().setSelectorAutoRebuildThreshold(10);
  EXPECT_EQ(returnEarly(10, false), 2);
  expectedLogs = 2;
}

TEST_F(NioEventLoopTest, ASignalIsReportedAsAnInterruption) {
  const auto previous = std::signal(SIGUSR1, [](int) {});
  std::atomic<bool> interrupted = false;
  pthread_t thread{};
  run([&] { thread = pthread_self(); });
  script([&](Selector& real, Duration timeout) {
    const Selector::Selection selection = real.select(timeout);
    if (selection.interrupted) interrupted = true;
    return selection;
  });
  while (!interrupted) pthread_kill(thread, SIGUSR1), std::this_thread::yield();
  group.reset();
  std::signal(SIGUSR1, previous);
  EXPECT_EQ(spy->opened, 1);
}

TEST_F(NioEventLoopTest, ASelectThatThrowsDoesNotEndTheLoop) {
  connectPeer(echoing());
  script([&](Selector&, Duration) -> Selector::Selection {
    spy->script = nullptr;
    throw IOException("scripted");
  });
  expectEcho();
  EXPECT_EQ(spy->opened, 2);
  expectedLogs = 1;
}

TEST_F(NioEventLoopTest, TasksAndIoDoNotStarveEachOther) {
  connectPeer(echoing());
  std::atomic<bool> flooding = true;
  std::function<void()> flood = [&] { flooding ? loop().execute(flood) : events.add("flooded"); };
  loop().execute(flood);
  for (int i = 0; i < 20; ++i) expectEcho();
  flooding = false;
  events.await("flooded");

  const FileDescriptor busy = alwaysReady();
  const Ref<SelectionKey> key = watch(busy, [](SelectionKey&) {});
  EXPECT_TRUE(loop().schedule([] {}, 1ms).await(kTimeout));
  key->cancel();
  events.await("unregistered");
}

TEST_F(NioEventLoopTest, IoRatioSharesATurn) {
  // A clock on which the I/O of a turn takes 6,400 ticks and a task takes one.
  class TickingLoop final : public NioEventLoop {
   public:
    TimePoint now() const override { return TimePoint(std::chrono::microseconds(ticks.load())); }
    std::atomic<int64_t> ticks = 1;
  };
  const auto tasksInOneTurn = [&](int32_t ioRatio) {
    const Ref<TickingLoop> ticking = make<TickingLoop>();
    ticking->setIoRatio(ioRatio);
    const FileDescriptor fd = alwaysReady();
    int turns = 0;
    int ran = 0;
    int ranInFirstTurn = 0;
    events.clear();
    ticking->registerChannel(fd.intValue(), SelectionKey::kOpRead, make<Task>(events, [&](SelectionKey& key) {
                               ticking->ticks += 6400;
                               ranInFirstTurn = ran;
                               if (++turns == 2) return key.cancel();
                               for (int i = 0; i < 30'000; ++i) ticking->execute([&] { ++ran, ++ticking->ticks; });
                             }));
    events.await("unregistered");
    ticking->shutdownGracefully(0s, 0s).sync();
    return ranInFirstTurn;
  };
  EXPECT_EQ(loop().getIoRatio(), 50);
  EXPECT_EQ(tasksInOneTurn(50), 6400);
  EXPECT_EQ(tasksInOneTurn(80), 1600);
  EXPECT_EQ(tasksInOneTurn(100), 30'000);
  EXPECT_THAT(thrownBy([&] { loop().setIoRatio(0); }), StartsWith("IllegalArgumentException"));
}

TEST_F(NioEventLoopTest, AKeyCancelledDuringTheWalkGetsNoStaleEventThoughItsNumberIsReused) {
  FileDescriptor fds[] = {alwaysReady(), alwaysReady()};
  Ref<SelectionKey> keys[2];
  run([&] {
    for (const int i : {0, 1}) {
      keys[i] = watch(fds[i], [&, other = 1 - i](SelectionKey& key) {
        events.add("ready");
        key.cancel();
        std::exchange(keys[other], nullptr)->cancel();
        const int number = fds[other].intValue();
        fds[other].close();
        fds[other] = FileDescriptor(eventfd(0, EFD_CLOEXEC));
        EXPECT_EQ(fds[other].intValue(), number);
        watch(fds[other], [&](SelectionKey&) { events.add("stale"); });
      });
    }
  });
  events.await("unregistered", 2);
  group.reset();
  EXPECT_EQ(events.text(), "ready unregistered unregistered unregistered");
}

TEST_F(NioEventLoopTest, ATaskThatThrowsIsUnregisteredWithTheCause) {
  const FileDescriptor fd = alwaysReady();
  const Ref<SelectionKey> key = watch(fd, [](SelectionKey& ready) {
    EXPECT_TRUE(ready.isReadable() && !ready.isWritable());
    throw IllegalStateException("broken");
  });
  events.await("unregistered:IllegalStateException");
  EXPECT_FALSE(key->isValid());
  EXPECT_THAT(thrownBy([&] { watch(FileDescriptor(), nullptr); }), HasSubstr("Bad file descriptor"));
  group.reset();
  key->interestOps(0);
  key->cancel();
}

TEST_F(NioEventLoopTest, AChannelIsFlushedBeforeItIsRead) {
  connectPeer(recording());
  onLoop([&] {
    channel->config().setWriteSpinCount(1).setWriteBufferWaterMark({1 << 30, 1 << 30});
    // One write takes 1,024 pieces, so the last waits for the socket to be reported writable.
    for (int i = 0; i < 1024; ++i)
      channel->write(bytes(std::string(257, 'x'))).addListener([](const ChannelFuture&) {});
    events.watch("write", channel->writeAndFlush(bytes(std::string(257, 'x'))));
    peer.receive(size_t{1024} * 257);
    peer.send("in");
  });
  EXPECT_EQ(events.await("readComplete"), "write:ok read:in readComplete");
}

TEST_F(NioEventLoopTest, AnEmptyReadySetReadsAndAnInvalidKeyCloses) {
  connectPeer(recording());
  Selector::Event event{};
  const auto report = [&](bool cancelFirst) {
    script([&, cancelFirst](Selector&, Duration) {
      spy->script = nullptr;
      event = {spy->lastAdded, 0};
      if (cancelFirst) event.key->cancel();
      return Selector::Selection{.events = {&event, 1}};
    });
  };
  report(false);
  EXPECT_EQ(events.await("readComplete"), "readComplete");
  report(true);
  EXPECT_EQ(events.await("removed"), "readComplete inactive unregistered removed");
}

TEST_F(NioEventLoopTest, AStaleKeyDoesNotCloseAChannelThatHasMoved) {
  NioEventLoopGroup other(1);
  connectPeer(echoing());
  Ref<SelectionKey> old;
  run([&] { old = Ref(spy->lastAdded); });
  channel->deregister().sync();
  other.registerChannel(channel).sync();
  const Selector::Event event{old.get(), Selector::kReadable};
  script([&](Selector&, Duration) {
    spy->script = nullptr;
    loop().execute([&] { events.add("walked"); });
    return Selector::Selection{.events = {&event, 1}};
  });
  events.await("walked");
  expectEcho();
}

TEST_F(NioEventLoopTest, AGracefulShutdownClosesChannelsAndTheSelector) {
  connectPeer(recording());
  group->shutdownGracefully(10ms, 10s).sync();
  EXPECT_EQ(events.text(), "inactive unregistered removed");
  EXPECT_EQ(peer.receiveAll(), "");
  EXPECT_EQ(spy->closed, 1);
}

}  // namespace
}  // namespace netty::test
