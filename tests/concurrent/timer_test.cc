// Timers, on a virtual clock and on real threads, and the two shared executors.
#include <algorithm>
#include <random>
#include <vector>

#include "gtest/gtest.h"
#include "netty_cpp/concurrent/abstract_scheduled_event_executor.h"
#include "netty_cpp/concurrent/global_event_executor.h"
#include "netty_cpp/concurrent/immediate_event_executor.h"
#include "netty_cpp/concurrent/internal/dispatch_scope.h"
#include "netty_cpp/tests/concurrent/executor_fixture.h"
#include "netty_cpp/tests/support/on_destroy.h"
#include "netty_cpp/util/exceptions.h"

namespace netty::test {
namespace {

using namespace std::chrono_literals;
using Times = std::vector<int64_t>;

class ManualExecutor final : public AbstractScheduledEventExecutor {
 public:
  using AbstractScheduledEventExecutor::cancelScheduledTasks;
  using AbstractScheduledEventExecutor::hasScheduledTasks;

  ManualExecutor() { setRunsOnCaller(); }
  void execute(AnyRunnable task) override { executeCleanup(std::move(task)); }
  void executeCleanup(AnyRunnable task) noexcept override { safeExecute(std::move(task)); }
  TimePoint now() const override { return TimePoint(std::chrono::seconds(seconds)); }

  void runUntil(int64_t end) {
    for (; seconds <= end; ++seconds) {
      while (AnyRunnable timer = pollScheduledTask(now())) timer();
    }
    seconds = end;
  }

  int64_t seconds = 1;
};

class VirtualTimerTest : public testing::Test {
 protected:
  void TearDown() override {
    clock_->cancelScheduledTasks();
    EXPECT_EQ(clock_->refCnt(), 1);
  }

  // Notes the time of each run. The first run takes 25 seconds.
  AnyRunnable slowAtFirst() {
    return [this] {
      runs_.push_back(clock_->seconds);
      if (runs_.size() == 1) clock_->seconds += 25;
    };
  }

  const Ref<ManualExecutor> clock_ = make<ManualExecutor>();
  Times runs_;
};

TEST_F(VirtualTimerTest, FiresAtItsDeadlineAndNotBefore) {
  const ScheduledFuture timer = clock_->schedule([] {}, 10s);
  clock_->runUntil(10);
  EXPECT_EQ(timer.getDelay().count(), 1'000'000'000);
  EXPECT_FALSE(timer.isDone());
  clock_->runUntil(12);
  EXPECT_TRUE(timer.isSuccess());
  EXPECT_EQ(timer.getDelay().count(), 0);
}

TEST_F(VirtualTimerTest, FixedRateCatchesUp) {
  clock_->scheduleAtFixedRate(slowAtFirst(), 9s, 10s);
  clock_->runUntil(55);
  EXPECT_EQ(runs_, (Times{10, 35, 35, 40, 50}));
}

TEST_F(VirtualTimerTest, FixedDelayCountsFromTheEndOfARun) {
  clock_->scheduleWithFixedDelay(slowAtFirst(), 9s, 10s);
  clock_->runUntil(55);
  EXPECT_EQ(runs_, (Times{10, 45, 55}));
}

TEST_F(VirtualTimerTest, RunsByDeadlineThenByOrderWhateverWasCancelled) {
  std::mt19937 random(1);
  std::vector<ScheduledFuture> timers;
  Times delays, expected;
  for (int64_t id = 0; id < 3000; ++id) {
    delays.push_back(static_cast<int64_t>(random() % 50));
    timers.push_back(clock_->schedule([this, id] { runs_.push_back(id); }, std::chrono::seconds(delays.back())));
    if (id % 2 == 1) timers[random() % timers.size()].cancel();
  }
  for (int64_t delay = 0; delay < 50; ++delay) {
    for (int64_t id = 0; id < 3000; ++id) {
      if (delays[id] == delay && !timers[id].isCancelled()) expected.push_back(id);
    }
  }
  clock_->runUntil(60);
  EXPECT_EQ(runs_, expected);
}

TEST_F(VirtualTimerTest, ExtremeDelaysSaturate) {
  const ScheduledFuture never = clock_->schedule([] {}, std::chrono::hours::max());
  const ScheduledFuture atOnce = clock_->schedule([] {}, std::chrono::hours::min());
  clock_->scheduleAtFixedRate(slowAtFirst(), 0s, std::chrono::hours::max());
  clock_->runUntil(100);
  EXPECT_FALSE(never.isDone());
  EXPECT_TRUE(atOnce.isSuccess());
  EXPECT_EQ(runs_, Times{1});
}

TEST_F(VirtualTimerTest, RefusesBadArguments) {
  EXPECT_THROW(clock_->schedule({}, 1s), NullPointerException);
  EXPECT_THROW(clock_->scheduleAtFixedRate(slowAtFirst(), 0s, 0s), IllegalArgumentException);
  EXPECT_THROW(clock_->scheduleWithFixedDelay(slowAtFirst(), -1s, 1s), IllegalArgumentException);
  EXPECT_FALSE(clock_->hasScheduledTasks());
}

TEST_F(VirtualTimerTest, EveryEndLetsGoOfTheCallableWhileTheFutureIsKept) {
  const Ref<OnDestroy> probe = make<OnDestroy>([] {});
  const ScheduledFuture cancelled = clock_->schedule([probe] {}, 1s);
  cancelled.cancel();
  EXPECT_EQ(probe->refCnt(), 1);
  EXPECT_FALSE(clock_->hasScheduledTasks());

  const ScheduledFuture finished = clock_->schedule([probe] {}, 1s);
  const ScheduledFuture failed = clock_->scheduleAtFixedRate([probe] { throw TimeoutException(); }, 1s, 1s);
  ScheduledFuture cancelsItself;
  cancelsItself = clock_->scheduleAtFixedRate(
      [&, probe] {
        cancelsItself.cancel();
        runs_.push_back(probe->refCnt());
      },
      1s, 1s);
  clock_->runUntil(5);
  EXPECT_TRUE(finished.isSuccess() && failed.cause().is<TimeoutException>() && cancelsItself.isCancelled());
  EXPECT_EQ(runs_, Times{2});
  EXPECT_EQ(probe->refCnt(), 1);
  EXPECT_FALSE(clock_->hasScheduledTasks());
}

TEST_F(VirtualTimerTest, ACallableCancelledDuringDispatchGoesWhenThatUnwinds) {
  bool destroyed = false;
  const ScheduledFuture timer = clock_->schedule([probe = make<OnDestroy>([&] { destroyed = true; })] {}, 1s);
  {
    const internal::DispatchScope outer;
    {
      const internal::DispatchScope inner;
      timer.cancel();
    }
    EXPECT_FALSE(destroyed);
  }
  EXPECT_TRUE(destroyed);
}

using TimerTest = ExecutorFixture;

TEST_F(TimerTest, ANearerTimerWakesTheThreadAndIsNeverEarly) {
  const ScheduledFuture far = executor_.schedule([] {}, 1h);
  runAndWait();
  const auto due = executor_.now() + 20ms;
  EXPECT_TRUE(executor_.schedule([&] { EXPECT_TRUE(executor_.now() >= due); }, 20ms).await(kTimeout));
  stop();
  EXPECT_TRUE(far.isCancelled());
  EXPECT_THROW(executor_.schedule([] {}, 1s), RejectedExecutionException);
}

TEST_F(TimerTest, AnotherThreadMayCancelAtAnyMoment) {
  constexpr int kTimers = 2000;
  Latch freed(kTimers);
  std::vector<ScheduledFuture> timers;
  for (int i = 0; i < kTimers; ++i) {
    AnyRunnable task = [probe = make<OnDestroy>([&] {
                          EXPECT_TRUE(executor_.inEventLoop());
                          freed.countDown();
                        })] {};
    timers.push_back(i % 2 == 0 ? executor_.schedule(std::move(task), i % 4 == 0 ? 0h : 1h)
                                : executor_.scheduleWithFixedDelay(std::move(task), 0s, 1us));
    if (i >= 3) timers[i - 3].cancel();
  }
  for (const ScheduledFuture& timer : timers) timer.cancel();
  freed.await();
  stop();
}

TEST_F(TimerTest, AFloodOfTasksDoesNotStarveTimers) {
  bool fired = false;
  std::function<void()> flood = [&] {
    if (!fired && !executor_.isShuttingDown()) executor_.execute(flood);
  };
  executor_.execute(flood);
  EXPECT_TRUE(executor_.schedule([&] { fired = true; }, 5ms).await(kTimeout));
  stop();
}

using SharedExecutorTest = ExecutorFixture;

TEST_F(SharedExecutorTest, ImmediateQueuesNestedTasks) {
  EventExecutor& immediate = ImmediateEventExecutor::instance();
  immediate.execute([&] {
    immediate.execute([&] { order_ += 'b'; });
    immediate.execute([&] { order_ += 'c'; });
    order_ += 'a';
    throw IllegalStateException("oops");
  });
  EXPECT_EQ(order_, "abc");
  expectLogged("A task threw IllegalStateException: oops");
  EXPECT_THROW(immediate.schedule([] {}, 1s), UnsupportedOperationException);
  EXPECT_THROW(immediate.shutdownGracefully().sync(), UnsupportedOperationException);
}

TEST_F(SharedExecutorTest, GlobalTakesTasksWhileItWaitsForTheFarthestDeadline) {
  GlobalEventExecutor& global = GlobalEventExecutor::instance();
  const ScheduledFuture never = global.schedule([] {}, std::chrono::hours::max());
  for (int i = 0; i < 100; ++i) ASSERT_TRUE(global.submit([] {}).await(kTimeout));
  never.cancel();
  EXPECT_TRUE(global.awaitInactivity(std::chrono::hours::max()));
}

TEST_F(SharedExecutorTest, GlobalStopsWhenIdleAndStartsAgain) {
  GlobalEventExecutor& global = GlobalEventExecutor::instance();
  const ScheduledFuture timer = global.schedule([] {}, 1h);
  EXPECT_FALSE(global.inEventLoop() || global.awaitInactivity(10ms));
  timer.cancel();
  EXPECT_TRUE(global.awaitInactivity(kTimeout));
  // The thread is left running, so that the process exits beside it.
  EXPECT_TRUE(global.schedule([&] { EXPECT_TRUE(global.inEventLoop()); }, 1ms).await(kTimeout));
}

}  // namespace
}  // namespace netty::test
