#include <map>
#include <memory>
#include <string>

#include "netty_cpp/concurrent/turn_budget.h"
#include "netty_cpp/tests/support/on_destroy.h"
#include "netty_cpp/tests/transport/contract/transport_fixture.h"
#include "netty_cpp/transport/coroutine/async_channel.h"
#include "netty_cpp/transport/coroutine/spawn.h"
#include "netty_cpp/transport/coroutine/timing.h"
#include "netty_cpp/transport/embedded/embedded_channel.h"

namespace netty::test {
namespace {

Task<int> one() { co_return 1; }

// On a loop whose clock the test moves.
class TaskTest : public testing::Test {
 protected:
  TaskTest() { channel.freezeTime(); }

  void pass(Duration time) {
    channel.runPendingTasks();
    channel.advanceTimeBy(time);
    channel.runPendingTasks();
  }

  std::string story;
  EmbeddedChannel channel;
  EventLoop& loop = channel.eventLoop();
};

TEST_F(TaskTest, GivesValuesAndFailuresThroughNestedTasks) {
  const auto promise = loop.newPromise<std::unique_ptr<int>>();
  const Future<int> sum = spawn(loop, [promise]() -> Task<int> {
    const std::unique_ptr<int> number = co_await promise;
    int total = *number;
    for (int i = 0; i < 200'000; ++i) total += co_await one();  // More than a stack could nest.
    co_return total;
  });
  const Future<void> failed = spawn(loop, [&]() -> Task<> { co_await loop.newFailedFuture(IOException("bang")); });
  pass(0s);
  EXPECT_FALSE(sum.isDone());
  promise.setSuccess(std::make_unique<int>(5));
  pass(0s);
  EXPECT_EQ(sum.get(), 200'005);
  EXPECT_EQ(outcomeOf(failed), "IOException");
}

constexpr int kChainLength = 200'000;

Task<int> countDown(int left, Future<int> last) {
  if (left == 0) co_return co_await last;
  const int rest = co_await countDown(left - 1, last);
  co_return rest + 1;
}

Task<int> plusOne(Task<int> inner, std::shared_ptr<int> token) {
  const int rest = co_await std::move(inner);
  co_return rest + *token;
}

TEST_F(TaskTest, AChainOfAnyLengthCompletesFailsAndIsDropped) {
  const Promise<int> late = loop.newPromise<int>();
  const Future<int> waiting = spawn(loop, countDown(kChainLength, late));
  const Future<int> ready = spawn(loop, countDown(kChainLength, loop.newSucceededFuture(0)));
  const Future<int> cancelled = spawn(loop, countDown(kChainLength / 20, late));  // Each link throws, which is slow.
  pass(0s);
  cancelled.cancel();
  late.setSuccess(1);
  pass(0s);
  EXPECT_EQ(ready.get(), kChainLength);
  EXPECT_EQ(waiting.get(), kChainLength + 1);

  const auto token = std::make_shared<int>(1);
  const auto nest = [&] {
    Task<int> task = one();
    for (int i = 0; i < kChainLength; ++i) task = plusOne(std::move(task), token);
    return task;
  };
  static_cast<void>(nest());
  EXPECT_EQ(token.use_count(), 1);
  const Future<int> nested = spawn(loop, nest());
  pass(0s);
  EXPECT_EQ(nested.get(), kChainLength + 1);
}

TEST_F(TaskTest, ManyTasksTimeOutOnOneFuture) {
  constexpr int kTasks = 40'000;
  const Promise<void> shared = loop.newPromise();
  int timeouts = 0;
  for (int i = 0; i < kTasks; ++i) {
    spawn(loop, withTimeout(1s - i * 1us, shared)).addListener([&](const Future<void>& outcome) {
      timeouts += outcome.cause().is<TimeoutException>() ? 1 : 0;
    });
  }
  pass(1s);
  EXPECT_EQ(timeouts, kTasks);
}

TEST_F(TaskTest, ATimeoutUnwindsOnlyItsOwnTask) {
  const auto slow = [&]() -> Task<> {
    const OnDestroy note([&] { story += "unwound "; });
    co_await withTimeout(1h, sleepFor(2h));
  };
  const Future<void> done = spawn(loop, [&]() -> Task<> {
    try {
      co_await withTimeout(1s, slow());
    } catch (const TimeoutException& timeout) {
      story += timeout.what();
    }
    co_await withTimeout(5s, sleepFor(2s));
    co_await withTimeout(5s, loop.newSucceededFuture(1));
  });
  pass(999ms);
  EXPECT_EQ(story, "");
  pass(1ms);
  EXPECT_EQ(story, "unwound no result within 1000 ms");
  pass(1999ms);
  EXPECT_FALSE(done.isDone());
  pass(1ms);
  EXPECT_TRUE(done.isSuccess());
  EXPECT_FALSE(channel.runScheduledPendingTasks()) << "a timer was left behind";
}

TEST_F(TaskTest, AWaitThatEndsEarlyLeavesNoListenerOnItsFuture) {
  const Promise<void> lasting = loop.newPromise();
  Ref<internal::Strand> strand;
  const Future<void> done = spawn(loop, [&]() -> Task<> {
    strand = Ref(co_await internal::CurrentStrand());
    for (int i = 0; i < 3; ++i) {
      try {
        co_await withTimeout(1s, lasting);
      } catch (const TimeoutException&) {
        story += "late ";
      }
    }
    co_await lasting;
  });
  for (int i = 0; i < 3; ++i) pass(1s);
  done.cancel();
  pass(0s);
  EXPECT_EQ(story, "late late late ");
  EXPECT_EQ(strand->refCnt(), 1);  // Each listener owns it.
}

TEST_F(TaskTest, CancellingEndsThisWaitAndEveryLaterOne) {
  const Promise<void> late = loop.newPromise();
  const auto stubborn = [&]() -> Task<> {
    for (int i = 0; i < 2; ++i) {
      try {
        co_await late;
      } catch (const CancellationException&) {
        story += "cancelled ";
      }
    }
  };
  spawn(loop, stubborn).cancel();
  const Future<void> running = spawn(loop, stubborn);
  pass(0s);
  running.cancel();
  late.setSuccess();
  pass(0s);
  EXPECT_EQ(story, "cancelled cancelled ");
}

TEST_F(TaskTest, AReadThatTimesOutLosesNothingAndErrorsKeepTheirPlace) {
  const Future<void> done = spawn(loop, [&]() -> Task<> {
    AsyncChannel<std::string> ch(channel.channel());
    for (bool more = true; more;) {
      try {
        const std::optional<std::string> word = co_await withTimeout(1s, ch.read());
        more = word.has_value();
        story += word.value_or("end") + " ";
      } catch (...) {
        story += nameOf(Throwable::current()) + " ";
      }
    }
  });
  pass(1s);
  channel.writeInbound("a", 7);
  channel.pipeline().fireExceptionCaught(IOException("bang"));
  channel.writeInbound("b");
  channel.pipeline().fireUserEventTriggered(ChannelInputShutdownEvent());
  pass(0s);
  EXPECT_EQ(story, "TimeoutException a IOException b end ");
  EXPECT_EQ(channel.readInbound<int>(), 7);
  EXPECT_TRUE(done.isSuccess());
  EXPECT_FALSE(channel.isOpen());
}

TEST_F(TaskTest, ErrorsDoNotPileUpAndADrainEndsTheInputOnlyOnRequest) {
  AsyncChannel<std::string> ch(channel.channel());
  for (int i = 0; i < 100; ++i) channel.pipeline().fireExceptionCaught(IOException("bang"));
  channel.pipeline().fireUserEventTriggered(ChannelDrainEvent());
  int errors = 0;
  const Future<void> done = spawn(loop, [&]() -> Task<> {
    for (bool more = true; more;) {
      try {
        more = (co_await ch.read()).has_value();
      } catch (const IOException&) {
        ++errors;
      }
    }
  });
  pass(0s);
  EXPECT_EQ(errors, 16);
  EXPECT_TRUE(ch.isDraining() && !done.isDone());
  ch.endInputOnDrain();
  EXPECT_TRUE(done.isSuccess());
}

TEST_F(TaskTest, TheFrameIsGoneBeforeTheFutureCompletes) {
  const auto token = std::make_shared<int>();
  spawn(loop, [token]() -> Task<> { co_return; }).addListener([&](const Future<void>&) {
    story = std::to_string(token.use_count());
  });
  pass(0s);
  EXPECT_EQ(story, "1");
}

class CoroutineLoopTest : public ContractTest {
 protected:
  // Connects `peer` to a channel that the task serves.
  Future<void> serve(Task<> (*task)(AsyncChannel<ByteBuf>)) {
    Future<void> done;
    connectPeer([&](Channel& ch) { done = spawn(ch.eventLoop(), task(AsyncChannel<ByteBuf>(ch))); });
    return done;
  }

  static Task<> echo(AsyncChannel<ByteBuf> ch) {
    while (auto bytes = co_await ch.read()) co_await ch.write(*std::move(bytes));
  }
};

INSTANTIATE_TEST_SUITE_P(, CoroutineLoopTest, testing::Values(Transport::nio(), Transport::ioUring()),
                         testing::PrintToStringParamName());

TEST_P(CoroutineLoopTest, ResumesOnItsOwnLoopWhoeverCompletesTheFuture) {
  DefaultEventExecutorGroup pool(2);
  EventLoop& loop = group->next();
  const auto count = [&]() -> Task<int> {
    int onLoop = 0;
    for (int i = 0; i < 500; ++i) {
      const Promise<int> own = loop.newPromise<int>();
      pool.execute([own] { own.setSuccess(1); });
      const Future<int> foreign = pool.submit([] { return 1; });
      const int first = co_await own, second = co_await foreign;
      if (loop.inEventLoop()) onLoop += first + second;
    }
    co_return onLoop;
  };
  EXPECT_EQ(spawn(loop, count).get(), 1000);
}

TEST_P(CoroutineLoopTest, ATaskThatNeverWaitsGivesTheLoopBack) {
  static constexpr int kLines = 20'000;
  connectPeer([](Channel&) {});
  std::map<uint32_t, int> stepsInTurn;
  const Future<void> done = spawn(channel->eventLoop(), [&]() -> Task<> {
    AsyncChannel<ByteBuf> ch(channel);
    for (int i = 0; i < kLines; ++i, ++stepsInTurn[internal::currentTurn]) co_await ch.write(bytes("line\n"));
    for (int i = 0; i < kLines; ++i, ++stepsInTurn[internal::currentTurn]) co_await channel->newSucceededFuture();
    for (int i = 0; i < kLines; ++i, ++stepsInTurn[internal::currentTurn]) co_await one();
  });
  EXPECT_EQ(peer.receiveAll().size(), 5 * kLines);
  ASSERT_EQ(outcomeOf(done), "ok");
  for (const auto& [turn, steps] : stepsInTurn) ASSERT_LE(steps, 256);
}

TEST_P(CoroutineLoopTest, ATaskThatNeverWaitsCanBeStoppedAndItsLoopServesOthers) {
  const auto spin = []() -> Task<> {
    while (true) co_await one();
  };
  const Future<void> spinning = spawn(*group, spin);
  serve(&echo);
  peer.send("hello");
  EXPECT_EQ(peer.receive(5), "hello");
  peer.shutdownOutput();
  EXPECT_EQ(outcomeOf(channel->closeFuture()), "ok");
  EXPECT_EQ(outcomeOf(spawn(*group, withTimeout(1ms, spin()))), "TimeoutException");
  group->shutdownGracefully(0s, 0s).sync();
  EXPECT_EQ(outcomeOf(spinning), "RejectedExecutionException");
}

TEST_P(CoroutineLoopTest, AWriteJustBeforeACloseIsSentAfterAnAwaitedOne) {
  connectPeer([](Channel&) {});
  const Future<void> done = spawn(channel->eventLoop(), [&]() -> Task<> {
    co_await channel->writeAndFlush(bytes("first"));
    const ChannelFuture second = channel->writeAndFlush(bytes("second"));
    channel->close();
    co_await second;
  });
  EXPECT_EQ(peer.receiveAll(), "firstsecond");
  EXPECT_EQ(outcomeOf(done), "ok");
}

TEST_P(CoroutineLoopTest, AnEchoHoldsBackAPeerThatDoesNotReadAndLosesNothing) {
  const Future<void> done = serve(&echo);
  const int64_t sent = peer.sendUntilStalled(int64_t{1} << 30);
  EXPECT_LT(sent, int64_t{1} << 28);
  peer.shutdownOutput();
  EXPECT_EQ(std::ssize(peer.receiveAll()), sent);
  EXPECT_EQ(outcomeOf(done), "ok");
}

TEST_P(CoroutineLoopTest, ACloseResumesAReaderAndAWriterWithAnError) {
  const Future<void> reader = serve(&echo);
  settle();
  channel->close();
  EXPECT_EQ(outcomeOf(reader), "ClosedChannelException");

  const Future<void> writer = serve(&echo);
  peer.sendUntilStalled(int64_t{1} << 30);
  channel->close();
  EXPECT_EQ(outcomeOf(writer), "ClosedChannelException");
}

TEST_P(CoroutineLoopTest, ATaskThatGivesUpOnAPeerThatDoesNotReadClosesTheChannel) {
  const Future<void> done = serve([](AsyncChannel<ByteBuf> ch) -> Task<> {
    while (true) co_await withTimeout(50ms, ch.write(bytes(std::string(1 << 20, 'x'))));
  });
  EXPECT_EQ(outcomeOf(done), "TimeoutException");
  EXPECT_EQ(outcomeOf(channel->closeFuture()), "ok");
}

TEST_P(CoroutineLoopTest, ADroppedChannelDiscardsInputUntilItsLastWriteIsSent) {
  static constexpr int32_t kSize = 16 << 20;
  const Future<void> done = serve([](AsyncChannel<ByteBuf> ch) -> Task<> {
    ch.channel().config().setWriteBufferWaterMark(WriteBufferWaterMark(2 * kSize, 2 * kSize));
    while (!ch.channel().isReadPaused()) co_await sleepFor(1ms);
    co_await ch.write(bytes(std::string(kSize, 'x')));
  });
  peer.send(std::string(4 * kSize, 'y'));
  EXPECT_EQ(outcomeOf(done), "ok");
  EXPECT_EQ(peer.receive(kSize).size(), kSize);
  EXPECT_EQ(outcomeOf(channel->closeFuture()), "ok");
}

TEST_P(CoroutineLoopTest, WithAutoReadOffItReadsOnDemandAndLeavesThatOff) {
  const Future<void> done = serve([](AsyncChannel<ByteBuf> ch) -> Task<> {
    ch.channel().config().setAutoRead(false);
    while (auto data = co_await ch.read()) co_await ch.write(*std::move(data));
    EXPECT_FALSE(ch.channel().config().isAutoRead());
  });
  for (const char* text : {"a", "b", "c"}) {
    peer.send(text);
    EXPECT_EQ(peer.receive(1), text);
  }
  peer.shutdownOutput();
  EXPECT_EQ(outcomeOf(done), "ok");
}

TEST_P(CoroutineLoopTest, AWriteThatFailsAtOnceDoesNotCutOffEarlierOnes) {
  static constexpr int32_t kSize = 16 << 20;
  const Future<void> done = serve([](AsyncChannel<ByteBuf> ch) -> Task<> {
    ch.channel().config().setWriteBufferWaterMark(WriteBufferWaterMark(2 * kSize, 2 * kSize));
    co_await ch.write(bytes(std::string(kSize, 'x')));
    co_await ch.write(Message(1));
  });
  EXPECT_EQ(outcomeOf(done), "UnsupportedOperationException");
  EXPECT_EQ(peer.receive(kSize).size(), kSize);
  EXPECT_EQ(outcomeOf(channel->closeFuture()), "ok");
}

TEST_P(CoroutineLoopTest, AShutdownResumesEveryWaitAndFreesItsFrame) {
  const Promise<void> never = GlobalEventExecutor::instance().newPromise();
  const auto token = std::make_shared<int>();
  const Future<void> reading = serve(&echo);
  const Future<void> sleeping = spawn(channel->eventLoop(), [token]() -> Task<> { co_await sleepFor(1h); });
  const Future<void> waiting = spawn(channel->eventLoop(), [token, never]() -> Task<> { co_await never; });
  settle();
  group->shutdownGracefully(0s, 0s).sync();
  EXPECT_EQ(outcomeOf(reading), "RejectedExecutionException");
  EXPECT_EQ(outcomeOf(sleeping), "RejectedExecutionException");
  EXPECT_EQ(outcomeOf(waiting), "RejectedExecutionException");
  EXPECT_EQ(token.use_count(), 1);
  never.setSuccess();
  EXPECT_TRUE(spawn(*group, one()).cause().is<RejectedExecutionException>());
}

TEST_P(CoroutineLoopTest, AChannelRefusesATaskOnAnotherLoop) {
  connectPeer([](Channel&) {});
  DefaultEventExecutorGroup other(1);
  EXPECT_EQ(outcomeOf(spawn(other, echo(AsyncChannel<ByteBuf>(channel)))), "IllegalStateException");
  EXPECT_EQ(peer.receiveAll(), "");
}

}  // namespace
}  // namespace netty::test
