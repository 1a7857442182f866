// How one-thread executors and their groups start, run tasks and stop.
#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <functional>
#include <memory>
#include <thread>
#include <vector>

#include "gtest/gtest.h"
#include "netty_cpp/concurrent/default_event_executor.h"
#include "netty_cpp/concurrent/default_thread_factory.h"
#include "netty_cpp/concurrent/internal/dispatch_scope.h"
#include "netty_cpp/concurrent/thread_per_task_executor.h"
#include "netty_cpp/tests/concurrent/executor_fixture.h"
#include "netty_cpp/tests/support/on_destroy.h"
#include "netty_cpp/tests/support/thrown.h"
#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/fast_thread_local.h"
#include "netty_cpp/util/internal/cpu_quota.h"

namespace netty::test {
namespace {

using namespace std::chrono_literals;

class CountingFactory final : public ThreadFactory {
 public:
  std::thread newThread(AnyRunnable task) override {
    if (failing) throw IllegalStateException("no threads left");
    ++started;
    return std::thread(std::move(task));
  }

  std::atomic<bool> failing = false;
  std::atomic<int> started = 0;
};

// An executor whose hooks a test can fill in.
class ScriptedExecutor final : public SingleThreadEventExecutor {
 public:
  using SingleThreadEventExecutor::awaitTasks;
  using SingleThreadEventExecutor::hasTasks;
  using SingleThreadEventExecutor::runAllTasks;

  ScriptedExecutor() : SingleThreadEventExecutor(nullptr) {}

  std::function<void()> beforeLoop = [] {};
  std::function<void()> onCleanup = [] {};
  std::atomic<bool> tasksWake = true;
  std::atomic<int> wakeups = 0;

 private:
  void run() override {
    beforeLoop();
    while (!confirmShutdown()) {
      awaitTasks();
      runAllTasks(1ms);
    }
  }
  void cleanup() override { onCleanup(); }
  bool wakesUpForTask(const AnyRunnable&) override { return tasksWake; }
  void wakeup(bool inEventLoop) override {
    if (!inEventLoop) ++wakeups;
    SingleThreadEventExecutor::wakeup(inEventLoop);
  }
};

class ExecutorTest : public ExecutorFixture {
 protected:
  static void shutDown(EventExecutorGroup& group) {
    EXPECT_TRUE(group.shutdownGracefully(0s, kTimeout).await(kTimeout));
  }

  // Runs `work` on four threads that start together.
  static void race(const std::function<void(int)>& work) {
    Latch ready(4);
    std::thread threads[4];
    for (int id = 0; id < 4; ++id) {
      threads[id] = std::thread([&, id] {
        ready.countDown();
        ready.await();
        work(id);
      });
    }
    for (std::thread& thread : threads) thread.join();
  }

  AnyRunnable append(char mark) {
    return [this, mark] { order_ += mark; };
  }

  const Ref<CountingFactory> factory_ = make<CountingFactory>();
  const Ref<ScriptedExecutor> scripted_ = make<ScriptedExecutor>();
};

TEST_F(ExecutorTest, AnUnusedGroupStartsNoThread) {
  Future<void> termination;
  {
    DefaultEventExecutorGroup group(3, factory_);
    termination = group.terminationFuture();
    EXPECT_FALSE(group.isShuttingDown() || termination.isDone() || termination.cancel());
  }
  EXPECT_TRUE(termination.isSuccess());
  EXPECT_EQ(factory_->started, 0);
}

TEST_F(ExecutorTest, RacingCallersStartOneThread) {
  for (int round = 1; round <= 50; ++round) {
    Latch ran(4);
    DefaultEventExecutorGroup group(1, factory_);
    race([&](int) { group.execute([&] { ran.countDown(); }); });
    ran.await();
    ASSERT_EQ(factory_->started, round);
  }
}

TEST_F(ExecutorTest, AFailedStartReachesTheCallerAndRollsBack) {
  DefaultEventExecutorGroup group(1, factory_);
  factory_->failing = true;
  EXPECT_EQ(thrownBy([&] { group.execute(append('x')); }), "IllegalStateException: no threads left");
  EXPECT_THROW(group.schedule(append('x'), 0s), IllegalStateException);
  group.next().executeCleanup(append('a'));
  expectLogged("clean-up runs on the caller");
  factory_->failing = false;
  group.submit(append('b')).sync();
  EXPECT_EQ(order_, "ab");
}

TEST_F(ExecutorTest, AnExecutorThatCannotStartStillTerminates) {
  DefaultEventExecutorGroup group(1, factory_);
  factory_->failing = true;
  EXPECT_TRUE(group.shutdownGracefully().isSuccess());
  expectLogged("skips its quiet period");
}

TEST_F(ExecutorTest, ThreadsAreNamedAndBlockSigpipe) {
  const auto check = [](std::string_view start, std::string_view end) {
    char name[16];
    pthread_getname_np(pthread_self(), name, sizeof name);
    EXPECT_TRUE(std::string_view(name).starts_with(start) && std::string_view(name).ends_with(end)) << name;
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
    EXPECT_EQ(sigismember(&blocked, SIGPIPE), 1);
  };
  runAndWait([&] { check("executor-", "-1"); });
  DefaultThreadFactory factory("aVeryLongNameForAPool");
  factory.newThread([&] { check("aVeryLong", "-1"); }).join();
  factory.newThread([&] { check("aVeryLong", "-2"); }).join();
  DefaultEventExecutorGroup(1, factory_).execute([&] { check("", ""); });
}

TEST_F(ExecutorTest, ThreadLocalsAreGoneBeforeTermination) {
  FastThreadLocal<Ref<OnDestroy>> variable;
  executor_.execute([&] { variable.set(make<OnDestroy>([&] { order_ += "removed"; })); });
  stop();
  EXPECT_EQ(order_, "removed");
}

TEST_F(ExecutorTest, RunsOnAnyExecutorsThread) {
  struct Forwarding : Executor {
    void execute(AnyRunnable task) override { threads.execute(std::move(task)); }
    ThreadPerTaskExecutor threads{make<DefaultThreadFactory>("own")};
  };
  DefaultEventExecutorGroup(2, make<Forwarding>()).execute(append('a'));
  EXPECT_EQ(order_, "a");
}

TEST_F(ExecutorTest, EachProducersTasksRunInOrder) {
  int next[4] = {};
  race([&](int id) {
    for (int i = 0; i < 5000; ++i) executor_.execute([&, id, i] { next[id] += next[id] == i ? 1 : 0; });
  });
  runAndWait();
  for (const int count : next) EXPECT_EQ(count, 5000);
}

TEST_F(ExecutorTest, TheOwnThreadsTaskQueuesBehindAnEarlierOneFromOutside) {
  runAndWait([&] {
    executor_.execute(append('a'));
    std::thread([&] { executor_.execute(append('b')); }).join();
    executor_.execute(append('c'));
  });
  runAndWait();
  EXPECT_EQ(order_, "abc");
}

TEST_F(ExecutorTest, DeferredWorkRunsBetweenTasksEvenIfOneThrows) {
  EXPECT_THROW(executor_.execute({}), NullPointerException);
  executor_.execute([&] {
    internal::DispatchScope::defer(append('b'));
    order_ += 'a';
    throw TimeoutException("oops");
  });
  runAndWait(append('c'));
  EXPECT_EQ(order_, "abc");
  expectLogged("A task threw TimeoutException: oops");
}

TEST_F(ExecutorTest, NoWakeUpIsLost) {
  for (EventExecutor* executor : {&executor_, static_cast<EventExecutor*>(scripted_.get())}) {
    for (int i = 0; i < 2000; ++i) ASSERT_TRUE(executor->submit(AnyRunnable([] {})).await(kTimeout));
  }
  shutDown(*scripted_);
}

TEST_F(ExecutorTest, ABacklogIsCountedExactlyAndWakesTheThreadRarely) {
  Latch stuck, freed;
  scripted_->execute([&] {
    stuck.countDown();
    freed.await();
  });
  stuck.await();
  scripted_->wakeups = 0;
  for (int queued = 1; queued <= 1000; ++queued) {
    scripted_->execute(append('x'));
    ASSERT_EQ(scripted_->pendingTasks(), queued);
  }
  EXPECT_GE(scripted_->wakeups, 1);
  EXPECT_LE(scripted_->wakeups, 4);
  freed.countDown();
  EXPECT_EQ(scripted_->submit([&] { return scripted_->pendingTasks(); }).get(), 0);
  EXPECT_EQ(order_, std::string(1000, 'x'));
  shutDown(*scripted_);
}

TEST_F(ExecutorTest, LazyTasksDoNotWake) {
  scripted_->lazyExecute(append('a'));
  scripted_->tasksWake = false;
  scripted_->execute(append('b'));
  EXPECT_EQ(scripted_->wakeups, 0);
  scripted_->tasksWake = true;
  scripted_->submit(append('c')).sync();
  EXPECT_EQ(scripted_->wakeups, 1);
  EXPECT_EQ(order_, "abc");
  shutDown(*scripted_);
}

TEST_F(ExecutorTest, RunAllTasksStopsAtItsTimeout) {
  Latch checked;
  scripted_->beforeLoop = [&] {
    for (int i = 0; i < 1000; ++i) scripted_->execute(append('a'));
    EXPECT_TRUE(scripted_->runAllTasks(0s) && scripted_->hasTasks());
    EXPECT_LE(order_.size(), 64U);
    EXPECT_TRUE(scripted_->runAllTasks());
    EXPECT_EQ(order_.size(), 1000U);
    checked.countDown();
  };
  scripted_->execute([] {});
  checked.await();
  shutDown(*scripted_);
}

TEST_F(ExecutorTest, ATaskRacingShutdownRunsOrIsRejected) {
  for (int round = 0; round < 100; ++round) {
    std::atomic<int> accepted = 0, ran = 0, cleanupsLeft = 0;
    {
      DefaultEventExecutorGroup group(1);
      EventExecutor& executor = group.next();
      race([&](int id) {
        for (int i = 0; i < 200; ++i) {
          if (id == 0 && i == round) executor.shutdownGracefully(0s, 0s);
          try {
            executor.execute([&] { ++ran; });
            ++accepted;
          } catch (const RejectedExecutionException&) {
            ++cleanupsLeft;
            executor.executeCleanup([&] { --cleanupsLeft; });
          }
        }
      });
    }
    ASSERT_EQ(ran, accepted);
    ASSERT_EQ(cleanupsLeft, 0);
  }
}

TEST_F(ExecutorTest, StatesAdvanceThroughHooksAndCleanup) {
  const auto state = [&] {
    return int{scripted_->isShuttingDown()} + int{scripted_->isShutdown()} + int{scripted_->isTerminated()};
  };
  const auto note = [&](const char* step) { order_ += step + std::to_string(state()) + " "; };
  struct Removed : Runnable {
    void run() override { ADD_FAILURE(); }
  };
  const Ref<Removed> removed = make<Removed>();
  scripted_->onCleanup = [&] {
    note("cleanup");
    EXPECT_THROW(scripted_->execute([] {}), RejectedExecutionException);
    scripted_->executeCleanup([&] { note(scripted_->inEventLoop() ? "last" : "elsewhere"); });
  };
  scripted_->addShutdownHook(removed);
  scripted_->addShutdownHook([&] {
    note("hook");
    scripted_->execute([&] { note("followUp"); });
  });
  scripted_->removeShutdownHook(removed);
  scripted_->submit(AnyRunnable([&] { note("task"); })).sync();
  shutDown(*scripted_);
  note("end");
  EXPECT_EQ(order_, "task0 hook1 followUp1 cleanup2 last2 end3 ");
  EXPECT_THROW(scripted_->addShutdownHook([] {}), RejectedExecutionException);
}

TEST_F(ExecutorTest, AnExecutorThatNeverStartedIsCleanedUp) {
  scripted_->onCleanup = [&] { order_ += scripted_->inEventLoop() ? "cleanup" : "elsewhere"; };
  EXPECT_TRUE(scripted_->shutdownGracefully(0s, 0s).isSuccess());
  EXPECT_EQ(order_, "cleanup");
  EXPECT_FALSE(scripted_->inEventLoop());
  EXPECT_THROW(scripted_->execute([] {}), RejectedExecutionException);
}

TEST_F(ExecutorTest, WhenRunThrowsTheRestStillRuns) {
  Latch queued;
  scripted_->beforeLoop = [&] {
    queued.await();
    throw IllegalStateException("broken loop");
  };
  scripted_->onCleanup = [&] { order_ += 'c'; };
  scripted_->addShutdownHook(append('b'));
  scripted_->execute(append('a'));
  const ScheduledFuture timer = scripted_->schedule(append('x'), 1h);
  queued.countDown();
  ASSERT_TRUE(scripted_->awaitTermination(kTimeout));
  EXPECT_EQ(order_, "abc");
  EXPECT_TRUE(timer.isCancelled());
  expectLogged("run() threw IllegalStateException: broken loop");
}

TEST_F(ExecutorTest, ATaskRestartsTheQuietPeriod) {
  static_assert(EventExecutorGroup::kDefaultShutdownTimeout == 15s);
  EXPECT_THROW(group_.shutdownGracefully(2s, 1s), IllegalArgumentException);
  EXPECT_THROW(group_.shutdownGracefully(-1s, 1s), IllegalArgumentException);
  EXPECT_FALSE(group_.isShuttingDown());

  const Future<void> termination = group_.shutdownGracefully();
  EXPECT_TRUE(group_.isShuttingDown());
  EXPECT_FALSE(termination.await(50ms) || group_.isShutdown());
  const auto lastTask = executor_.now();
  runAndWait();
  ASSERT_TRUE(termination.await(kTimeout));
  EXPECT_TRUE(executor_.now() - lastTask >= 2s);
  EXPECT_TRUE(group_.isShutdown() && group_.isTerminated());
}

TEST_F(ExecutorTest, TasksThatKeepComingCannotOutlastTheTimeout) {
  // With a quiet period the timeout ends it; with none, it must not even wait for that.
  for (const bool quiet : {true, false}) {
    const Ref<DefaultEventExecutor> executor = make<DefaultEventExecutor>();
    std::function<void()> again = [&] {
      if (!executor->isShutdown()) executor->execute(again);
    };
    executor->execute(again);
    const auto start = executor->now();
    ASSERT_TRUE(executor->shutdownGracefully(quiet ? 50ms : 0ms, quiet ? 100ms : 1h).await(kTimeout));
    EXPECT_TRUE(!quiet || executor->now() - start >= 100ms);
  }
}

TEST_F(ExecutorTest, AGroupHandsOutItsExecutorsInTurn) {
  DefaultEventExecutorGroup group(3);
  for (int round = 0; round < 2; ++round) {
    for (const Ref<EventExecutor>& executor : group) EXPECT_EQ(&group.next(), executor.get());
  }
  EXPECT_EQ(group.executorCount(), 3);
  EXPECT_THROW(DefaultEventExecutorGroup(-1), IllegalArgumentException);
}

TEST_F(ExecutorTest, TheDefaultSizeIsTwiceTheUsableProcessors) {
  runAndWait([] {
    cpu_set_t processors;
    ASSERT_EQ(sched_getaffinity(0, sizeof processors, &processors), 0);
    const int64_t count = CPU_COUNT(&processors);
    EXPECT_EQ(DefaultEventExecutorGroup().executorCount(), 2 * std::min(count, internal::cpuQuota().value_or(count)));
    CPU_ZERO(&processors);
    CPU_SET(sched_getcpu(), &processors);
    ASSERT_EQ(sched_setaffinity(0, sizeof processors, &processors), 0);
    EXPECT_EQ(DefaultEventExecutorGroup().executorCount(), 2);
  });
}

TEST_F(ExecutorTest, AGroupThatFailsToMakeAChildShutsDownTheOthers) {
  struct Failing : MultithreadEventExecutorGroup {
    explicit Failing(Ref<ScriptedExecutor> only)
        : MultithreadEventExecutorGroup(2, nullptr, "failing", [&](const Ref<Executor>&) {
            if (!only) throw IOException("no descriptors left");
            return std::move(only);
          }) {}
  };
  EXPECT_THROW(Failing{scripted_}, IOException);
  EXPECT_TRUE(scripted_->isTerminated());
}

TEST_F(ExecutorTest, TheDestructorRunsWhatIsQueuedAndJoins) {
  DefaultEventExecutorGroup(1).execute([&] {
    thread_local const OnDestroy atThreadEnd([&] { order_ += 'b'; });
    order_ += 'a';
  });
  EXPECT_EQ(order_, "ab");
}

TEST_F(ExecutorTest, TheDestructorWaitsOutAGracefulShutdown) {
  const auto start = executor_.now();
  DefaultEventExecutorGroup(2).shutdownGracefully(50ms, 1h);
  EXPECT_TRUE(executor_.now() - start >= 50ms);
}

TEST_F(ExecutorTest, AGroupMayBeDestroyedOnItsOwnThread) {
  auto group = std::make_unique<DefaultEventExecutorGroup>(2);
  const Ref<EventExecutor> own = group->next(), other = group->next();
  const Future<void> termination = group->terminationFuture();
  other->execute([] {});
  own->execute([&] {
    group.reset();
    EXPECT_TRUE(other->isTerminated() && own->isShuttingDown() && !own->isShutdown());
  });
  EXPECT_TRUE(termination.await(kTimeout));
}

TEST_F(ExecutorTest, AGroupMayBeDestroyedByItsTerminationListener) {
  for (const bool started : {false, true}) {
    Latch destroyed;
    auto* group = new DefaultEventExecutorGroup(2);
    for (int i = 0; started && i < 2; ++i) group->execute([] {});
    group->terminationFuture().addListener([&](const Future<void>&) {
      delete group;
      destroyed.countDown();
    });
    group->shutdownGracefully(0s, 0s);
    destroyed.await();
  }
}

TEST_F(ExecutorTest, HandlesOutliveTheirGroup) {
  Ref<EventExecutorChooser> chooser;
  ScheduledFuture timer;
  {
    DefaultEventExecutorGroup group(2);
    chooser = group.chooser();
    timer = group.schedule(append('x'), 1h);
  }
  EXPECT_TRUE(timer.isCancelled() && timer.getDelay() > 0s);
  for (const Ref<EventExecutor>& executor : chooser->executors()) {
    EXPECT_TRUE(executor->isTerminated());
    EXPECT_THROW(executor->submit(append('x')), RejectedExecutionException);
    executor->executeCleanup(append('a'));
  }
  EXPECT_EQ(order_, "aa");
}

}  // namespace
}  // namespace netty::test
