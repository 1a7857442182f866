// TaskScope, whenAll() and whenAny().
#include <memory>
#include <string>

#include "netty_cpp/tests/support/on_destroy.h"
#include "netty_cpp/tests/transport/contract/transport_fixture.h"
#include "netty_cpp/transport/coroutine/timing.h"
#include "netty_cpp/transport/coroutine/when.h"
#include "netty_cpp/transport/embedded/embedded_channel.h"

namespace netty::test {
namespace {

class ScopeTest : public testing::Test {
 protected:
  ScopeTest() { channel.freezeTime(); }

  void pass(Duration time) {
    channel.runPendingTasks();
    channel.advanceTimeBy(time);
    channel.runPendingTasks();
  }

  // Tells `story` when it ends, however that is. A negative value makes it fail.
  Task<int> after(Duration delay, int value) {
    const OnDestroy note([&] { story += std::to_string(value) + " "; });
    co_await sleepFor(delay);
    if (value < 0) throw IOException("bang");
    co_return value;
  }

  std::string story;
  LogCapture logs;
  EmbeddedChannel channel;
  EventLoop& loop = channel.eventLoop();
};

TEST_F(ScopeTest, WhenAllRunsSideBySideAndKeepsTheOrderOfItsArguments) {
  const auto promise = loop.newPromise<std::string>();
  const auto all = spawn(loop, whenAll(after(2s, 1), sleepFor(2s), promise, after(1s, 2)));
  promise.setSuccess("text");
  pass(2s);
  ASSERT_TRUE(all.isSuccess());
  EXPECT_EQ(all.get(), std::tuple(1, std::monostate(), std::string("text"), 2));
  EXPECT_EQ(story, "2 1 ");

  const auto none = spawn(loop, whenAll(std::vector<Task<int>>()));
  pass(0s);
  EXPECT_THAT(none.get(), testing::IsEmpty());
}

TEST_F(ScopeTest, TheFirstFailureEndsTheRestBeforeItIsThrown) {
  const auto all = spawn(loop, whenAll(after(1h, 1), after(1s, -1), after(1h, 2)));
  all.addListener([&](const auto&) { story += "thrown"; });
  pass(1s);
  EXPECT_EQ(outcomeOf(all), "IOException");
  EXPECT_EQ(story, "-1 1 2 thrown");
}

TEST_F(ScopeTest, WhenAnyGivesTheFirstToEnd) {
  const auto won = spawn(loop, whenAny(after(1h, 5), after(1s, 6), after(1s, -1)));
  pass(1s);
  ASSERT_TRUE(won.isSuccess());
  EXPECT_EQ(won.get(), (std::pair<size_t, int>(1, 6)));
  EXPECT_EQ(story, "6 5 -1 ");

  const auto lost = spawn(loop, whenAny(after(1h, 5), after(1s, -1)));
  const auto empty = spawn(loop, whenAny(std::vector<Task<int>>()));
  pass(1s);
  EXPECT_EQ(outcomeOf(lost), "IOException");
  EXPECT_EQ(outcomeOf(empty), "IllegalArgumentException");
}

TEST_F(ScopeTest, ChildrenUnwindBeforeWhatTheyUseHoweverTheParentEnds) {
  const auto parent = [&](std::string ending) -> Task<> {
    const auto local = std::make_unique<std::string>("local");
    const OnDestroy note([&] { story += "parent "; });
    TaskScope scope;
    scope.spawn([&]() -> Task<> {
      const OnDestroy use([&] { story += *local + " "; });
      co_await whenAll(after(1h, 1), after(1h, 2));
    });
    if (ending == "throw") throw IOException("bang");
    if (ending == "join") co_await scope.join();
  };
  const auto expectUnwound = [&](const Future<void>& ended, const std::string& outcome) {
    pass(1s);
    EXPECT_EQ(outcomeOf(ended), outcome);
    EXPECT_EQ(std::exchange(story, ""), "2 1 local parent ") << outcome;
  };
  expectUnwound(spawn(loop, parent("return")), "ok");
  expectUnwound(spawn(loop, parent("throw")), "IOException");
  expectUnwound(spawn(loop, withTimeout(1s, parent("join"))), "TimeoutException");
  const Future<void> cancelled = spawn(loop, parent("join"));
  pass(0s);
  cancelled.cancel();
  expectUnwound(cancelled, "CancellationException");
}

TEST_F(ScopeTest, AChildThatWakesItsParentIsNotDestroyedWhileItRuns) {
  const Future<void> done = spawn(loop, [&]() -> Task<> {
    const Promise<void> woken = loop.newPromise();
    TaskScope scope;
    scope.spawn([&]() -> Task<> {
      co_await sleepFor(1s);
      woken.setSuccess();
      story += "child ";
      co_await after(1h, 1);
    });
    co_await woken;
    story += "parent ";
  });
  pass(1s);
  EXPECT_EQ(outcomeOf(done), "ok");
  EXPECT_EQ(story, "child parent 1 ");
}

TEST_F(ScopeTest, AChildThatHasWokenItsParentMayDriveAnEmbeddedChannel) {
  const Future<void> done = spawn(loop, [&]() -> Task<> {
    const Promise<void> woken = loop.newPromise();
    TaskScope scope;
    scope.spawn([&]() -> Task<> {
      co_await sleepFor(1s);
      woken.setSuccess();
      channel.runPendingTasks();
      story += "child ";
    });
    co_await woken;
    story += "parent";
  });
  pass(1s);
  EXPECT_EQ(outcomeOf(done), "ok");
  EXPECT_EQ(story, "child parent");
}

Task<> spawnSuccessors(TaskScope& scope, int& left) {
  if (--left > 0) scope.spawn(spawnSuccessors(scope, left));
  co_return;
}

TEST_F(ScopeTest, ChildrenThatSpawnEachOtherDoNotUseUpTheStack) {
  int left = 100'000;
  const Future<void> done = spawn(loop, [&]() -> Task<> {
    TaskScope scope;
    scope.spawn(spawnSuccessors(scope, left));
    co_await scope.join();
  });
  pass(0s);
  EXPECT_EQ(outcomeOf(done), "ok");
  EXPECT_EQ(left, 0);
}

Task<> nestScopes(int depth) {
  if (depth == 0) co_return co_await sleepFor(1h);
  co_await whenAll(nestScopes(depth - 1));
}

TEST_F(ScopeTest, ScopesNestUpToALimit) {
  const Future<void> deepest = spawn(loop, withTimeout(1s, nestScopes(256)));
  const Future<void> tooDeep = spawn(loop, nestScopes(257));
  const Future<void> farTooDeep = spawn(loop, nestScopes(100'000));
  pass(1s);
  EXPECT_EQ(outcomeOf(deepest), "TimeoutException");
  EXPECT_EQ(outcomeOf(tooDeep), "IllegalStateException");
  EXPECT_EQ(outcomeOf(farTooDeep), "IllegalStateException");
}

TEST_F(ScopeTest, APinnedLambdaKeepsItsHandlerAndCapturesUntilItsTaskEnds) {
  class Greeter final : public ChannelInboundHandlerAdapter {
   public:
    explicit Greeter(std::string& story) : story_(story) {}
    ~Greeter() override { story_ += "freed "; }
    void handlerAdded(Context& ctx) override {
      spawn(ctx.executor(), ctx.pin([this, &ctx, word = std::make_unique<std::string>("hello ")]() -> Task<> {
        co_await sleepFor(1s);
        if (ctx.isRemoved()) story_ += *word;
      }));
    }

   private:
    std::string& story_;
  };
  channel.pipeline().addLast("greeter", make<Greeter>(story));
  channel.pipeline().remove("greeter");
  pass(0s);
  EXPECT_EQ(story, "");
  pass(1s);
  EXPECT_EQ(story, "hello freed ");
}

TEST_F(ScopeTest, AChildThatNeverWaitsIsStoppedToo) {
  const Future<void> done = spawn(loop, [&]() -> Task<> {
    TaskScope scope;
    scope.spawn([&]() -> Task<> {
      const OnDestroy note([&] { story += "stopped"; });
      while (true) co_await loop.newSucceededFuture();
    });
    co_return;
  });
  pass(0s);
  EXPECT_EQ(outcomeOf(done), "ok");
  EXPECT_EQ(story, "stopped");
}

TEST_F(ScopeTest, CancellingIsNoFailureButAFailureThatNobodyJoinsIsLogged) {
  const Future<void> done = spawn(loop, [&]() -> Task<> {
    TaskScope cancelled;
    cancelled.spawn(sleepFor(1h));
    cancelled.cancel();
    cancelled.spawn([&]() -> Task<> { co_await after(0s, 1); });
    co_await cancelled.join();
    TaskScope forgotten;
    forgotten.spawn([&]() -> Task<> { co_await after(1s, -1); });
    co_await sleepFor(2s);
  });
  pass(2s);
  EXPECT_EQ(outcomeOf(done), "ok");
  EXPECT_EQ(story, "-1 ");
  EXPECT_THAT(logs.text(), HasSubstr("A child task failed and nobody joined it: IOException: bang"));
  EXPECT_THROW(TaskScope(), IllegalStateException);
}

// This is what g++ 12 gets wrong.
TEST_F(ScopeTest, ALambdaInsideAnAwaitKeepsItsCaptures) {
  const Future<size_t> size = spawn(loop, [&]() -> Task<size_t> {
    const std::string key(100, 'k');
    co_return co_await loop.submit([key] { return key.size(); });
  });
  pass(0s);
  EXPECT_EQ(size.get(), 100);
}

}  // namespace
}  // namespace netty::test
