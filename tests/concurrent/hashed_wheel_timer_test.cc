#include "netty_cpp/concurrent/hashed_wheel_timer.h"

#include <atomic>
#include <memory>
#include <thread>

#include "gtest/gtest.h"
#include "netty_cpp/tests/support/latch.h"
#include "netty_cpp/tests/support/log_capture.h"
#include "netty_cpp/tests/support/on_destroy.h"
#include "netty_cpp/util/exceptions.h"

namespace netty::test {
namespace {

using namespace std::chrono_literals;

TEST(HashedWheelTimerTest, NoTaskRunsEarlyHoweverOftenTheWheelTurns) {
  HashedWheelTimer timer(2ms, 4);
  Latch ran(50);
  for (int i = 0; i < 50; ++i) {
    const auto due = std::chrono::steady_clock::now() + 1ms * i;
    timer.newTimeout(
        [&, due](Timeout& timeout) {
          EXPECT_GE(std::chrono::steady_clock::now(), due);
          EXPECT_TRUE(timeout.isExpired() && !timeout.cancel());
          ran.countDown();
        },
        1ms * i);
  }
  ran.await();
  EXPECT_EQ(timer.pendingTimeouts(), 0);
}

TEST(HashedWheelTimerTest, CancellingFreesTheTaskAndItsPlace) {
  HashedWheelTimer timer(10ms, 8, 1);
  bool freed = false;
  const Ref<Timeout> timeout = timer.newTimeout([probe = make<OnDestroy>([&] { freed = true; })](Timeout&) {}, 1h);
  EXPECT_THROW(timer.newTimeout([](Timeout&) {}, 1h), RejectedExecutionException);
  EXPECT_TRUE(timeout->cancel() && timeout->isCancelled() && freed);
  EXPECT_FALSE(timeout->cancel());

  const Ref<Timeout> never = timer.newTimeout([](Timeout&) {}, std::chrono::hours::max());
  EXPECT_EQ(timer.stop(), std::vector{never});
  EXPECT_TRUE(never->isCancelled());
  EXPECT_THROW(timer.newTimeout([](Timeout&) {}, 0s), IllegalStateException);
}

TEST(HashedWheelTimerTest, EachTimeoutRunsOrIsCancelledButNotBoth) {
  HashedWheelTimer timer(1ms);
  Latch settled(2000);
  std::atomic<int> outcomes = 0;
  const auto race = [&] {
    std::vector<Ref<Timeout>> timeouts;
    timeouts.reserve(1000);
    for (int i = 0; i < 1000; ++i)
      timeouts.push_back(timer.newTimeout([&](Timeout&) { ++outcomes, settled.countDown(); }, 0s));
    for (const Ref<Timeout>& timeout : timeouts) {
      if (timeout->cancel()) ++outcomes, settled.countDown();
    }
  };
  {
    const std::jthread other(race);
    race();
  }
  settled.await();
  timer.stop();
  EXPECT_EQ(outcomes, 2000);
}

TEST(HashedWheelTimerTest, ATaskMayThrowScheduleAndDestroyItsTimer) {
  const LogCapture logs;
  auto timer = std::make_unique<HashedWheelTimer>(1ms);
  Latch scheduled;
  Latch destroyed;
  timer->newTimeout(
      [&](Timeout& first) {
        scheduled.await();
        first.timer().newTimeout([&](Timeout&) { timer.reset(), destroyed.countDown(); }, 1ms);
        throw IllegalStateException("on purpose");
      },
      0s);
  scheduled.countDown();
  destroyed.await();
  EXPECT_EQ(logs.count("on purpose"), 1);
}

}  // namespace
}  // namespace netty::test
