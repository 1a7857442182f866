// Tasks that connect, borrow from a pool or open a stream, and what happens when they stop waiting for that.
#include <string>

#include "netty_cpp/handler/codec/byte_to_message_decoder.h"
#include "netty_cpp/handler/codec/http2/http2_frame_codec_builder.h"
#include "netty_cpp/handler/codec/http2/http2_multiplex_handler.h"
#include "netty_cpp/handler/codec/http2/http2_stream_channel_bootstrap.h"
#include "netty_cpp/tests/support/on_destroy.h"
#include "netty_cpp/tests/transport/contract/transport_fixture.h"
#include "netty_cpp/transport/coroutine/async_channel.h"
#include "netty_cpp/transport/coroutine/timing.h"
#include "netty_cpp/transport/coroutine/when.h"
#include "netty_cpp/transport/pool/fixed_channel_pool.h"
#include "netty_cpp/transport/pool/pooled_channel.h"

namespace netty::test {
namespace {

class NoHandlers final : public ChannelPoolHandler {
  void channelCreated(Channel&) override {}
};

class BorrowingTest : public LoopTest {
 protected:
  Bootstrap plainClient() const {
    return client([](Channel&) {});
  }
  Ref<FixedChannelPool> newPoolOfOne() const {
    return make<FixedChannelPool>(plainClient().remoteAddress(listen(echoing())), make<NoHandlers>(), 1);
  }

  static Future<Ref<Channel>> acquired(ChannelPool& pool) {
    Future<Ref<Channel>> future = pool.acquire();
    if (outcomeOf(future) != "ok") throw IllegalStateException("the pool's place has been lost");
    return future;
  }
  static Ref<Channel> borrow(ChannelPool& pool) { return acquired(pool).get(); }
};

Task<std::string> echoOnce(AsyncChannel<ByteBuf>& ch, std::string text) {
  co_await ch.write(bytes(text));
  co_return std::string((co_await ch.read()).value().readableView());
}

// Runs the task with every wait that is not over already ending at once.
template <class T>
Task<> interrupted(Task<T> task) {
  TaskScope scope;
  scope.spawn([&]() -> Task<> {
    scope.cancel();
    co_await std::move(task);
  });
  co_await scope.join();
}

TEST_F(BorrowingTest, AnAcquisitionThatTimesOutLeavesTheQueue) {
  const Ref<FixedChannelPool> pool = newPoolOfOne();
  const Ref<Channel> held = borrow(*pool);
  EXPECT_EQ(outcomeOf(spawn(*group, withTimeout(1ms, pool->acquire()))), "TimeoutException");
  pool->release(*held);
  EXPECT_EQ(borrow(*pool), held);
  pool->release(*held).sync();
}

TEST_F(BorrowingTest, AnAcquisitionThatNoTaskEverAwaitsGoesBack) {
  const Ref<FixedChannelPool> pool = newPoolOfOne();
  Future<Ref<Channel>> future = acquired(*pool);
  const Ref<Channel> first = future.get();
  static_cast<void>(withTimeout(1h, std::move(future)));
  EXPECT_EQ(borrow(*pool), first);
  pool->release(*first).sync();
}

TEST_F(BorrowingTest, AnAcquisitionThatWhenAllOrWhenAnyDoesNotHandOutGoesBack) {
  const Ref<FixedChannelPool> a = newPoolOfOne();
  const Ref<FixedChannelPool> b = newPoolOfOne();
  const auto failOnceLent = [&]() -> Task<> {
    co_await sleepFor(0s);
    throw IOException("bang");
  };
  EXPECT_EQ(outcomeOf(spawn(*group, whenAll(acquired(*a), failOnceLent()))), "IOException");

  const auto [index, winner] = spawn(*group, whenAny(acquired(*a), acquired(*b))).get();
  EXPECT_EQ(index, 0);
  const PooledChannel loser(b, borrow(*b));
  EXPECT_EQ(outcomeOf(a->release(*winner)), "ok");

  const auto [kept] = spawn(*group, whenAll(a->acquire())).get();
  EXPECT_EQ(outcomeOf(a->release(*kept)), "ok");
}

TEST_F(BorrowingTest, AnyOtherFutureIsLeftAlone) {
  const Promise<void> shared = group->next().newPromise();
  EXPECT_EQ(outcomeOf(spawn(*group, withTimeout(1ms, shared))), "TimeoutException");
  EXPECT_TRUE(shared.trySuccess());
}

TEST_F(BorrowingTest, AConnectThatIsGivenUpClosesItsChannel) {
  const RawSocket listener = RawSocket::listen();
  ChannelFuture connecting;
  const auto connect = [&]() -> Task<> {
    // On its own loop it cannot have finished yet.
    connecting = plainClient().clone(channel->eventLoop()).connect(listener.address());
    co_await connecting;
  };
  connectPeer([](Channel&) {});
  EXPECT_EQ(outcomeOf(spawn(channel->eventLoop(), interrupted(connect()))), "ok");
  EXPECT_EQ(outcomeOf(connecting.channel().closeFuture()), "ok");
}

TEST_F(BorrowingTest, AStreamThatIsGivenUpDoesNotStayOpen) {
  const RawSocket listener = RawSocket::listen();
  channel =
      client([](Channel& ch) {
        ch.pipeline().addLast(Http2FrameCodecBuilder::forClient().build(), make<Http2MultiplexHandler>(make<Echo>()));
      })
          .connect(listener.address())
          .sync()
          .channel();
  Future<Ref<Http2StreamChannel>> opened = Http2StreamChannelBootstrap(*channel).open();
  const Ref<Http2StreamChannel> stream = opened.get();
  static_cast<void>(withTimeout(1h, std::move(opened)));
  EXPECT_EQ(outcomeOf(stream->closeFuture()), "ok");

  // The connection's loop is held up, so this one has not been opened when the time is up.
  Latch release;
  channel->eventLoop().execute([&] { release.await(); });
  opened = Http2StreamChannelBootstrap(*channel).open();
  DefaultEventExecutorGroup other(1);
  EXPECT_EQ(outcomeOf(spawn(other, withTimeout(1ms, opened))), "TimeoutException");
  release.countDown();
  settle();
  EXPECT_TRUE(opened.isCancelled());
}

TEST_F(BorrowingTest, APooledChannelIsUsedAgainUnlessAnExceptionEndedItsLoan) {
  const Ref<FixedChannelPool> pool = newPoolOfOne();
  const auto use = [](Ref<Channel> lent, std::string text) -> Task<> {
    AsyncChannel<ByteBuf> ch(lent);
    EXPECT_EQ(co_await echoOnce(ch, text), text);
    ch.detach();
    EXPECT_THROW(ch.detach(), IllegalStateException);
    EXPECT_EQ(lent->config().getOption(ChannelOption::kAllowHalfClosure), false);
  };
  std::vector<Ref<Channel>> used;
  const auto exchange = [&](std::string text) -> Task<> {
    const PooledChannel lent(pool, co_await pool->acquire());
    used.emplace_back(lent.channel());
    co_await runOn(lent.channel().eventLoop(), use(lent.channel(), text));
    if (text == "!") throw IOException("bang");
  };
  DefaultEventExecutorGroup other(1);
  ASSERT_EQ(outcomeOf(spawn(other, exchange("a"))), "ok");
  ASSERT_EQ(outcomeOf(spawn(other, exchange("!"))), "IOException");
  ASSERT_EQ(outcomeOf(spawn(other, exchange("b"))), "ok");
  EXPECT_EQ(used[0], used[1]);
  EXPECT_NE(used[1], used[2]);
  EXPECT_FALSE(used[1]->isOpen());
}

TEST_F(BorrowingTest, DetachingAtAMessageThatTheEndOfInputGaveClosesTheChannel) {
  class UntilTheEnd final : public ByteToMessageDecoder {
    void decode(Context&, ByteBuf&, MessageList&) override {}
    void decodeLast(Context&, ByteBuf& in, MessageList& out) override {
      if (in.isReadable()) out.add(in.readBytes(in.readableBytes()));
    }
  };
  const auto readOne = [](AsyncChannel<ByteBuf> ch) -> Task<> {
    EXPECT_TRUE(co_await ch.read());
    ch.detach();
  };
  connectPeer([&](Channel& ch) {
    ch.pipeline().addLast(make<UntilTheEnd>());
    spawn(ch.eventLoop(), readOne(AsyncChannel<ByteBuf>(ch)));
  });
  peer.send("a");
  peer.shutdownOutput();
  EXPECT_EQ(outcomeOf(channel->closeFuture()), "ok");
}

TEST_F(BorrowingTest, AChannelThatIsStillClosingIsNotLentAgain) {
  class SlowToClose final : public ChannelOutboundHandlerAdapter {
    void close(Context& ctx, const ChannelPromise& promise) override { promise.setSuccess(); }
  };
  const Ref<FixedChannelPool> pool = newPoolOfOne();
  const Ref<Channel> first = borrow(*pool);
  first->pipeline().addLast(make<SlowToClose>());
  PooledChannel(pool, first).discard();
  const PooledChannel second(pool, borrow(*pool));
  EXPECT_TRUE(first->isActive());
  EXPECT_NE(&second.channel(), first.get());
}

TEST_F(BorrowingTest, ALoanThatWasMovedWhileAnotherTaskUnwoundIsStillDiscarded) {
  const Ref<FixedChannelPool> pool = newPoolOfOne();
  const Ref<Channel> first = borrow(*pool);
  const Promise<void> turn = first->eventLoop().newPromise();
  const auto exchange = [](PooledChannel) -> Task<> {
    co_await sleepFor(1ms);
    throw IOException("half done");
  };
  const auto waitForTurn = [&]() -> Task<> {
    PooledChannel lent(pool, first);
    co_await turn;
    co_await exchange(std::move(lent));
  };
  const auto failAndPassTurn = [&]() -> Task<> {
    const OnDestroy pass([&] { turn.setSuccess(); });
    co_await sleepFor(0s);
    throw IOException("bang");
  };
  const Future<void> waiter = spawn(first->eventLoop(), waitForTurn());
  EXPECT_EQ(outcomeOf(spawn(first->eventLoop(), failAndPassTurn())), "IOException");
  EXPECT_EQ(outcomeOf(waiter), "IOException");
  const PooledChannel second(pool, borrow(*pool));
  EXPECT_NE(&second.channel(), first.get());
}

TEST_F(BorrowingTest, AChannelThatClosesAfterItsLastWriteIsNotLentAgain) {
  // As TLS does during its handshake.
  class HoldsWrites final : public ChannelOutboundHandlerAdapter {
    void write(Context&, Message, const ChannelPromise& promise) override { held_ = promise; }
    void handlerRemoved(Context&) override { std::exchange(held_, {}).trySuccess(); }
    ChannelPromise held_;
  };
  const Ref<FixedChannelPool> pool = newPoolOfOne();
  const Ref<Channel> first = borrow(*pool);
  first->pipeline().addLast(make<HoldsWrites>());
  const auto ask = [&]() -> Task<std::string> {
    const PooledChannel lent(pool, first);
    AsyncChannel<ByteBuf> ch(first);
    try {
      co_return co_await withTimeout(1ms, echoOnce(ch, "a"));
    } catch (const TimeoutException&) {
      co_return "no answer";
    }
  };
  EXPECT_EQ(spawn(first->eventLoop(), ask()).get(), "no answer");
  const PooledChannel second(pool, borrow(*pool));
  EXPECT_NE(&second.channel(), first.get());
}

TEST_F(BorrowingTest, DetachingMayEndTheTaskThatOwnsTheAsyncChannel) {
  connectPeer([](Channel&) {});
  AsyncChannel<ByteBuf>* reading = nullptr;
  const Future<void> reader = spawn(channel->eventLoop(), [&]() -> Task<> {
    AsyncChannel<ByteBuf> ch(channel);
    reading = &ch;
    co_await ch.read();
  });
  channel->eventLoop().submit([&] { reading->detach(); }).sync();
  EXPECT_EQ(outcomeOf(reader), "ClosedChannelException");
  settle();
  EXPECT_TRUE(channel->isOpen());
}

TEST_F(BorrowingTest, ATaskConnectsOnItsOwnLoopWhateverTheBootstrapsGroup) {
  NioEventLoopGroup several(3);
  const Bootstrap bootstrap = plainClient().clone(several);
  const SocketAddress address = listen(echoing());
  const RawSocket refusing = RawSocket::refusing();
  const auto talk = [&](SocketAddress to) -> Task<std::string> {
    AsyncChannel<ByteBuf> ch = co_await AsyncChannel<ByteBuf>::connect(bootstrap, to);
    co_return co_await echoOnce(ch, "a");
  };
  for (int i = 0; i < 3; ++i) EXPECT_EQ(spawn(several, talk(address)).get(), "a");
  EXPECT_EQ(outcomeOf(spawn(several, talk(refusing.address()))), "ConnectException");
  DefaultEventExecutorGroup noLoop(1);
  EXPECT_EQ(outcomeOf(spawn(noLoop, talk(address))), "IllegalStateException");
}

TEST_F(BorrowingTest, CancellingReachesATaskThatRunsElsewhere) {
  Latch unwound;
  const auto wait = [&]() -> Task<> {
    const OnDestroy note([&] { unwound.countDown(); });
    events.add("started");
    co_await sleepFor(1h);
  };
  DefaultEventExecutorGroup other(1);
  const Future<void> outer = spawn(*group, runOn(other.next(), wait()));
  events.await("started");
  outer.cancel();
  unwound.await();
}

}  // namespace
}  // namespace netty::test
