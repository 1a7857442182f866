// Futures, promises, and what combines them.
#include <atomic>
#include <memory>
#include <thread>
#include <vector>

#include "gtest/gtest.h"
#include "netty_cpp/concurrent/immediate_event_executor.h"
#include "netty_cpp/concurrent/progressive_promise.h"
#include "netty_cpp/concurrent/promise_combiner.h"
#include "netty_cpp/concurrent/promise_notifier.h"
#include "netty_cpp/tests/concurrent/executor_fixture.h"
#include "netty_cpp/tests/support/thrown.h"
#include "netty_cpp/util/exceptions.h"

namespace netty::test {
namespace {

using namespace std::chrono_literals;

class FutureTest : public ExecutorFixture {
 protected:
  auto append(char mark) {
    return [this, mark](const Future<void>&) { order_ += mark; };
  }

  EventExecutor& immediate_ = ImmediateEventExecutor::instance();
};

TEST_F(FutureTest, CompletesOnce) {
  const Promise<int> promise = executor_.newPromise<int>();
  const Future<int> future = promise;
  EXPECT_FALSE(future.isDone() || future.await(1ms) || future.cause());
  EXPECT_EQ(future.getNow(), nullptr);
  EXPECT_THROW(promise.tryFailure({}), NullPointerException);
  promise.setSuccess(1);
  EXPECT_FALSE(promise.trySuccess(2) || promise.tryFailure(TimeoutException()) || future.cancel());
  EXPECT_THROW(promise.setSuccess(3), IllegalStateException);
  EXPECT_THROW(promise.setFailure(TimeoutException()), IllegalStateException);
  EXPECT_EQ(future.get(), 1);
  EXPECT_THROW(Future<int>().isDone(), NullPointerException);
}

TEST_F(FutureTest, SubmitCarriesAValueOrAnException) {
  EXPECT_EQ(*executor_.submit([value = std::make_unique<int>(7)]() mutable { return std::move(value); }).get(), 7);
  const Future<void> failed = executor_.submit(AnyRunnable([] { throw TimeoutException("late"); }));
  EXPECT_EQ(thrownBy([&] { failed.sync(); }), "TimeoutException: late");
  EXPECT_TRUE(failed.await(std::chrono::hours::max()));
}

TEST_F(FutureTest, CancellingStopsATaskThatHasNotStarted) {
  runAndWait([&] {
    const Future<void> future = executor_.submit(AnyRunnable([&] { order_ += "ran"; }));
    EXPECT_TRUE(future.cancel());
    EXPECT_TRUE(future.isCancelled());
    EXPECT_THROW(future.sync(), CancellationException);
  });
  runAndWait();
  EXPECT_EQ(order_, "");

  const Promise<void> promise = executor_.newPromise();
  EXPECT_TRUE(promise.setUncancellable());
  EXPECT_FALSE(promise.isCancellable() || promise.cancel());
  EXPECT_TRUE(promise.trySuccess());
}

TEST_F(FutureTest, ListenersRunOnTheExecutorInTheOrderAdded) {
  const Promise<void> promise = executor_.newPromise();
  promise.addListener([&](const Future<void>& future) {
    EXPECT_TRUE(executor_.inEventLoop());
    future.addListener(append('c'));
    order_ += 'a';
  });
  promise.addListener(append('b')).setSuccess();
  runAndWait();
  promise.addListener(append('d'));
  runAndWait([&] {
    promise.addListener(append('e'));
    order_ += 'f';
  });
  EXPECT_EQ(order_, "abcdef");
}

TEST_F(FutureTest, ALateListenerDoesNotOvertakeWaitingOnes) {
  const Promise<void> promise = executor_.newPromise().addListener(append('a'));
  runAndWait([&] {
    std::thread([&] { promise.setSuccess(); }).join();
    promise.addListener(append('b'));
  });
  EXPECT_EQ(order_, "ab");
}

TEST_F(FutureTest, AListenerMayThrowOrBeRemoved) {
  struct Counting : FutureListener<void> {
    void operationComplete(const Future<void>&) override { ++calls; }
    int calls = 0;
  };
  const Ref<Counting> listener = make<Counting>();
  const Promise<void> promise = immediate_.newPromise();
  promise.addListener([](const Future<void>&) { throw IllegalStateException("oops"); });
  promise.addListener(listener).addListener(listener).removeListener(*listener).setSuccess();
  EXPECT_EQ(listener->calls, 1);
  expectLogged("A listener threw IllegalStateException: oops");
}

TEST_F(FutureTest, LongChainsDoNotOverflowTheStack) {
  for (EventExecutor* executor : {&executor_, &immediate_}) {
    for (const bool breakIt : {false, true}) {
      Promise<void> head = executor->newPromise();
      const Future<void> tail = head;
      for (int i = 0; i < 30000; ++i) {
        head = executor->newPromise().addListener([next = head](const Future<void>& future) {
          if (future.isSuccess()) next.setSuccess();
        });
      }
      if (!breakIt) head.setSuccess();
      head = {};
      ASSERT_TRUE(tail.await(kTimeout));
      EXPECT_EQ(tail.cause().is<BrokenPromiseException>(), breakIt);
    }
  }
}

TEST_F(FutureTest, ADroppedPromiseBreaksAndNotifiesInALaterTask) {
  Future<void> future;
  runAndWait([&] {
    future = executor_.newPromise().addListener(append('b'));
    EXPECT_TRUE(future.isDone());
    order_ += 'a';
  });
  runAndWait();
  EXPECT_EQ(order_, "ab");
  EXPECT_THROW(future.sync(), BrokenPromiseException);
}

TEST_F(FutureTest, OnlyAFailureThatNobodyLookedAtIsLogged) {
  executor_.newFailedFuture(TimeoutException("asked")).cause();
  executor_.newFailedFuture(TimeoutException("listened")).addListener(append('a'));
  executor_.newPromise().cancel();
  executor_.newFailedFuture(TimeoutException("ignored")).isDone();
  expectLogged("nobody looked at it: TimeoutException: ignored");
}

TEST_F(FutureTest, WaitingOnTheOwnExecutorThrows) {
  runAndWait([&] {
    const Promise<void> promise = executor_.newPromise();
    EXPECT_THROW(promise.sync(), BlockingOperationException);
    EXPECT_THROW(promise.await(1ms), BlockingOperationException);
    EXPECT_THROW(executor_.terminationFuture().await(), BlockingOperationException);
    EXPECT_THROW(group_.awaitTermination(1s), BlockingOperationException);
    EXPECT_TRUE(promise.setSuccess().sync().isSuccess());
  });
}

TEST_F(FutureTest, ListenersRunOnTheCallerOnceTheExecutorHasEnded) {
  const Promise<void> promise = executor_.newPromise().addListener(append('a'));
  runAndWait();
  stop();
  promise.setSuccess().addListener(append('b'));
  EXPECT_EQ(order_, "ab");
}

TEST_F(FutureTest, RacingCompletersHaveOneWinnerAndEveryListenerRunsOnce) {
  constexpr int kPromises = 2000;
  std::vector<Promise<int>> promises(kPromises);
  for (Promise<int>& promise : promises) promise = immediate_.newPromise<int>();
  std::atomic<int> wins = 0, notified = 0;
  const auto race = [&](int role) {
    for (const Promise<int>& promise : promises) {
      promise.addListener([&](const Future<int>&) { ++notified; });
      wins += role == 0 ? promise.trySuccess(1) : role == 1 ? promise.cancel() : promise.tryFailure(TimeoutException());
    }
  };
  std::thread threads[] = {std::thread(race, 0), std::thread(race, 1), std::thread(race, 2)};
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(wins, kPromises);
  EXPECT_EQ(notified, 3 * kPromises);
}

TEST_F(FutureTest, CombinerWaitsForAllAndKeepsTheFirstFailure) {
  const Promise<void> a = immediate_.newPromise(), b = immediate_.newPromise(), all = immediate_.newPromise();
  const Promise<int> c = immediate_.newPromise<int>();
  {
    PromiseCombiner combiner(immediate_);
    combiner.addAll(a, Future<void>(b), c, immediate_.newSucceededFuture());
    combiner.finish(all);
    EXPECT_THROW(combiner.add(a), IllegalStateException);
    EXPECT_THROW(combiner.finish(all), IllegalStateException);
  }
  b.setFailure(TimeoutException("first"));
  a.setFailure(TimeoutException("second"));
  EXPECT_FALSE(all.isDone());
  c.setSuccess(1);
  EXPECT_STREQ(all.cause().what(), "first");
}

TEST_F(FutureTest, CombinerChecksItsUse) {
  const Promise<void> all = immediate_.newPromise();
  EXPECT_THROW(PromiseCombiner(executor_).add(all), IllegalStateException);
  EXPECT_THROW(PromiseCombiner(immediate_).add(Future<void>()), NullPointerException);
  EXPECT_THROW(PromiseCombiner(immediate_).finish({}), NullPointerException);
  PromiseCombiner(immediate_).finish(all);
  EXPECT_TRUE(all.isSuccess());
  PromiseCombiner(immediate_).add(immediate_.newFailedFuture(TimeoutException("lost")));
  expectLogged("finish() was never called: TimeoutException: lost");
}

TEST_F(FutureTest, NotifierPassesOnEachOutcome) {
  const Promise<int> a = immediate_.newPromise<int>(), b = immediate_.newPromise<int>();
  immediate_.newSucceededFuture(5).addListener(make<PromiseNotifier<int>>(a, b));
  EXPECT_EQ(a.get() + b.get(), 10);

  const Promise<int> failed = immediate_.newPromise<int>();
  immediate_.newFailedFuture<int>(TimeoutException("late")).addListener(make<PromiseNotifier<int>>(a, failed));
  EXPECT_TRUE(failed.cause().is<TimeoutException>());
  expectLogged("missed this outcome: TimeoutException: late");

  const Promise<int> uncancellable = immediate_.newPromise<int>();
  uncancellable.setUncancellable();
  immediate_.newPromise<int>().addListener(make<PromiseNotifier<int>>(uncancellable)).cancel();
  EXPECT_TRUE(uncancellable.trySuccess(1));
  expectLogged("missed this outcome: CancellationException");
}

TEST_F(FutureTest, CascadeCancelsBackwardsAndMovesValues) {
  const Promise<void> source = immediate_.newPromise(), target = immediate_.newPromise();
  PromiseNotifier<void>::cascade(source, target);
  target.cancel();
  EXPECT_TRUE(source.isCancelled());

  using Boxed = std::unique_ptr<int>;
  const Promise<Boxed> boxed = immediate_.newPromise<Boxed>();
  PromiseNotifier<Boxed>::cascade(immediate_.newSucceededFuture(std::make_unique<int>(3)), boxed);
  EXPECT_EQ(*boxed.get(), 3);
}

TEST_F(FutureTest, ListenersComeAndGoSeveralAtATime) {
  struct Note : FutureListener<void> {
    explicit Note(std::string& order) : order(order) {}
    void operationComplete(const Future<void>&) override { order += "n"; }
    std::string& order;
  };
  const auto kept = make<Note>(order_), first = make<Note>(order_), second = make<Note>(order_);
  const Promise<void> promise = executor_.newPromise();
  promise.addListeners(
             first, [&](const Future<void>&) { order_ += "a"; }, kept, second)
      .removeListeners(*first, *second);
  promise.setSuccess();
  runAndWait();
  EXPECT_EQ(order_, "an");
}

TEST_F(FutureTest, ProgressIsToldOnTheExecutorUntilCompletion) {
  const auto promise = executor_.newProgressivePromise<int>();
  // It owns the promise, so this would leak if completion did not drop it.
  promise.addProgressListener([&, promise](const Future<int>&, int64_t progress, int64_t total) {
    EXPECT_TRUE(executor_.inEventLoop());
    order_ += std::to_string(progress) + "/" + std::to_string(total) + " ";
  });
  promise.setProgress(1, 2).setProgress(5, -1);
  EXPECT_THROW(promise.setProgress(3, 2), IllegalArgumentException);
  promise.setSuccess(1);
  EXPECT_THROW(promise.setProgress(2, 2), IllegalStateException);
  runAndWait();
  EXPECT_EQ(order_, "1/2 5/-1 ");
}

TEST_F(FutureTest, RemovingAListenerVisitsNoYoungerOne) {
  struct Counting final : internal::ListenerNode {
    Counting(const ReferenceCounted* key, int64_t& calls) : key(key), calls(calls) {}
    void notify(internal::FutureState&) override { ++calls; }
    const ReferenceCounted* identity() const noexcept override {
      ++calls;
      return key;
    }
    const ReferenceCounted* key;
    int64_t& calls;
  };
  constexpr int kCount = 40'000;
  EventExecutor& executor = immediate_;
  const Promise<void> promise = executor.newPromise();
  int64_t calls = 0;
  std::vector<internal::ListenerNode*> nodes;
  nodes.reserve(kCount);
  for (int i = 0; i < kCount; ++i) promise.state()->addListener(nodes.emplace_back(new Counting(&executor, calls)));
  for (int i = 1; i < kCount; i += 2) promise.state()->withdrawListener(nodes[i]);
  EXPECT_EQ(calls, 0);
  for (int i = 0; i < kCount / 4; ++i) promise.removeListener(executor);
  EXPECT_EQ(std::exchange(calls, 0), kCount / 4);
  promise.setSuccess();
  EXPECT_EQ(calls, kCount / 4);
}

}  // namespace
}  // namespace netty::test
