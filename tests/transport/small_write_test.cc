// Small writes share an entry and a promise, and may be encoded in place. None of that may show.
#include <thread>

#include "netty_cpp/handler/codec/length_field_prepender.h"
#include "netty_cpp/tests/transport/contract/transport_fixture.h"

namespace netty::test {
namespace {

class WriteHook final : public ChannelOutboundHandlerAdapter {
 public:
  using Hook = std::function<void(Context&, Message&, const ChannelPromise&)>;

  explicit WriteHook(Hook hook) : hook_(std::move(hook)) {}
  void write(Context& ctx, Message msg, const ChannelPromise& promise) override { hook_(ctx, msg, promise); }

 private:
  const Hook hook_;
};

std::string framed(const std::string& text) {
  return std::string{static_cast<char>(text.size() >> 8), static_cast<char>(text.size())} + text;
}

class SmallWriteTest : public LoopTest {
 protected:
  void connectFraming() {
    connectPeer([](Channel& ch) { ch.pipeline().addLast(make<LengthFieldPrepender>(2)); });
  }
  void connectHooked(const WriteHook::Hook& hook) {
    connectPeer([hook](Channel& ch) { ch.pipeline().addLast(make<WriteHook>(hook)); });
  }
};

TEST_F(SmallWriteTest, FramesOfEverySizeAndKindOfPromiseArriveInOrder) {
  connectFraming();
  std::string expected;
  std::vector<ChannelFuture> kept;
  onLoop([&] {
    for (int i = 0; i < 1200; ++i) {
      const std::string body = randomBytes(i % 3 == 0 ? i : i % 40, i);
      expected += framed(body);
      if (i % 97 == 0) {
        kept.push_back(channel->write(bytes(body)));
      } else if (i % 101 == 0) {
        kept.push_back(channel->write(bytes(body), channel->newProgressivePromise()));
      } else if (i % 10 < 3) {
        channel->write(bytes(body), channel->voidPromise());
      } else {
        channel->write(bytes(body));
      }
    }
    for (const ChannelFuture& future : kept) EXPECT_FALSE(future.isDone());
    channel->flush();
  });
  EXPECT_TRUE(peer.receive(expected.size()) == expected);
  for (const ChannelFuture& future : kept) EXPECT_EQ(outcomeOf(future), "ok");
}

TEST_F(SmallWriteTest, APromiseThatIsUsedAgainIsAsGoodAsNew) {
  connectFraming();
  onLoop([&] {
    for (const char* text : {"a", "b", "c"}) channel->write(bytes(text));
    const ChannelFuture cancelled = channel->write(bytes("cancelled"));
    EXPECT_TRUE(cancelled.cancel());
    for (const char* text : {"d", "e"}) channel->write(bytes(text));
    events.watch("last", channel->write(bytes("f")));
    EXPECT_EQ(events.text(), "");
    channel->flush().close();
  });
  EXPECT_EQ(events.await("last:ok"), "last:ok");
  EXPECT_EQ(peer.receiveAll(), framed("a") + framed("b") + framed("c") + framed("d") + framed("e") + framed("f"));
}

TEST_F(SmallWriteTest, FramesInPlaceCountAgainstTheWaterMarkAndTheLimit) {
  connectFraming();
  constexpr int32_t kCharge = 2 + 2 + ChannelOutboundBuffer::kEntryOverhead;
  channel->config().setWriteBufferWaterMark({kCharge, 4 * kCharge}).setMaxPendingWriteBytes(int64_t{6} * kCharge);
  onLoop([&] {
    for (int written = 1; written <= 6; ++written) {
      channel->write(bytes("xy"));
      EXPECT_EQ(channel->isWritable(), written <= 4) << written;
    }
    EXPECT_EQ(outcomeOf(channel->write(bytes("xy"))), "WriteBufferOverflowException");
    EXPECT_EQ(outcomeOf(channel->write(bytes("xy"))), "ClosedChannelException");
  });
}

TEST_F(SmallWriteTest, APrependersSubclassEncodesEveryFrame) {
  struct Signing final : LengthFieldPrepender {
    Signing() : LengthFieldPrepender(2) {}
    void encode(Context& ctx, ByteBuf& msg, MessageList& out) override {
      LengthFieldPrepender::encode(ctx, msg, out);
      out.add(bytes("!"));
    }
  };
  connectPeer([](Channel& ch) { ch.pipeline().addLast(make<Signing>()); });
  onLoop([&] {
    for (const char* text : {"a", "b"}) channel->write(bytes(text));
    channel->flush();
  });
  EXPECT_EQ(peer.receive(8), framed("a") + "!" + framed("b") + "!");
}

TEST_F(SmallWriteTest, TheCallersMessageIsTakenBeforeAnyCallback) {
  std::unique_ptr<Message> held;
  connectPeer(recording({{"unwritable", [&](Context&) {
                            EXPECT_FALSE(*held);
                            held.reset();
                          }}}));
  for (const bool merges : {false, true}) {
    channel->config().setWriteBufferWaterMark({1, merges ? 150 : 1});
    onLoop([&] {
      if (merges) channel->write(bytes("a"));
      held = std::make_unique<Message>(bytes("b"));
      channel->write(std::move(*held));
      EXPECT_EQ(held, nullptr);
      channel->flush();
    });
  }
  EXPECT_EQ(peer.receive(3), "bab");
}

TEST_F(SmallWriteTest, AnEncodersCallerMayLoseItsPromiseWhileTheWriteTravels) {
  std::unique_ptr<ChannelPromise> queued;
  connectHooked([&](Context&, Message&, const ChannelPromise& promise) {
    queued.reset();
    promise.trySuccess();
  });
  onLoop([&] {
    const auto encoder = make<LengthFieldPrepender>(2);
    channel->pipeline().addLast(encoder);
    queued = std::make_unique<ChannelPromise>(channel->newPromise());
    const ChannelFuture future = *queued;
    encoder->write(*channel->pipeline().lastContext(), bytes("x"), *queued);
    EXPECT_TRUE(future.isSuccess());
  });
}

TEST_F(SmallWriteTest, AHandlerThatDropsEveryCopyOfThePromiseBreaksIt) {
  connectHooked([](Context&, Message&, const ChannelPromise& promise) { const std::vector copies(3, promise); });
  onLoop([&] { EXPECT_EQ(outcomeOf(channel->write(bytes("x"))), "BrokenPromiseException"); });
}

TEST_F(SmallWriteTest, AnotherThreadMayCopyAndDropThePromiseWhileTheWriteTravels) {
  ChannelPromise survivor;
  connectHooked([&](Context&, Message&, const ChannelPromise& promise) {
    std::thread([&survivor, copies = std::vector(3, promise), future = ChannelFuture(promise)] {
      survivor = copies[0];
    }).join();
  });
  ChannelFuture future;
  onLoop([&] { future = channel->write(bytes("x")); });
  EXPECT_FALSE(future.isDone());
  survivor = {};
  EXPECT_EQ(outcomeOf(future), "BrokenPromiseException");
}

TEST_F(SmallWriteTest, AWriteInsideAWriteKeepsBothPromisesCounted) {
  ChannelPromise outer;
  connectHooked([&](Context& ctx, Message& msg, const ChannelPromise& promise) {
    outer = promise;
    ctx.writeAndFlush(std::move(msg)).addListener([promise](const ChannelFuture&) {});
  });
  ChannelFuture future;
  onLoop([&] { future = channel->write(bytes("x")); });
  EXPECT_EQ(peer.receive(1), "x");
  EXPECT_FALSE(future.isDone());
  outer = {};
  EXPECT_EQ(outcomeOf(future), "BrokenPromiseException");
}

}  // namespace
}  // namespace netty::test
