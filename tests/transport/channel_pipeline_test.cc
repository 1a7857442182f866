#include "netty_cpp/tests/transport/contract/transport_fixture.h"
#include "netty_cpp/transport/embedded/embedded_channel.h"

namespace netty::test {
namespace {

using testing::ElementsAre;

class Plain : public ChannelInboundHandlerAdapter {};

class Shared final : public Plain {
  bool isSharable() const override { return true; }
};

class Failing final : public ChannelOutboundHandlerAdapter {
  void write(Context&, Message, const ChannelPromise&) override { throw std::runtime_error("write"); }
  void flush(Context&) override { throw 42; }
};

class ChannelPipelineTest : public testing::Test {
 protected:
  Ref<Recorder> recorder(std::string prefix, Recorder::Hooks hooks = {}) {
    return make<Recorder>(events, std::move(hooks), std::move(prefix));
  }
  static void fail(Context&) { throw IllegalStateException("on purpose"); }

  LogCapture logs;
  Events events;
  EmbeddedChannel channel;
  ChannelPipeline& pipeline = channel.pipeline();
};

TEST_F(ChannelPipelineTest, AddsLooksUpAndRemoves) {
  const Ref<Shared> shared = make<Shared>();
  pipeline.addLast("c", make<Plain>()).addFirst(make<Plain>(), shared).addBefore("c", "b", make<Plain>());
  pipeline.addAfter("c", "", make<Plain>());
  EXPECT_THAT(pipeline.names(), ElementsAre("Plain#0", "Shared#0", "b", "c", "Plain#1"));
  EXPECT_EQ(pipeline.get<Shared>(), shared);
  EXPECT_EQ(pipeline.context(shared)->name(), "Shared#0");
  EXPECT_EQ(pipeline.first(), pipeline.get<Plain>());
  EXPECT_EQ(pipeline.get("absent"), nullptr);

  EXPECT_EQ(pipeline.replace<Shared>("a", make<Plain>()), shared);
  pipeline.removeFirst();
  pipeline.removeLast();
  pipeline.remove("b");
  EXPECT_THAT(pipeline.names(), ElementsAre("a", "c"));
  EXPECT_THROW(pipeline.remove(shared), NoSuchElementException);
  EXPECT_THROW(pipeline.addAfter("b", "x", shared), NoSuchElementException);
  EXPECT_THROW(pipeline.addLast("a", shared), IllegalArgumentException);
}

TEST_F(ChannelPipelineTest, OnlyASharableHandlerCanBeAddedTwice) {
  const Ref<Plain> plain = make<Plain>();
  const Ref<Shared> shared = make<Shared>();
  pipeline.addLast(plain, shared, shared).remove(plain);
  EXPECT_THAT(thrownBy([&] { pipeline.addLast(plain); }), HasSubstr("Plain is not sharable"));
  EXPECT_THAT(pipeline.names(), ElementsAre("Shared#0", "Shared#1"));
}

TEST_F(ChannelPipelineTest, NestedInitializersKeepTheOrder) {
  EmbeddedChannel nested(makeInitializer([](Channel& ch) {
    ch.pipeline().addLast("A", make<Plain>());
    ch.pipeline().addLast(makeInitializer([](Channel& inner) { inner.pipeline().addLast("B", make<Plain>()); }));
    ch.pipeline().addLast("C", make<Plain>());
  }));
  EXPECT_THAT(nested.pipeline().names(), ElementsAre("A", "B", "C"));
}

TEST_F(ChannelPipelineTest, AnInitializerThatThrowsClosesTheChannel) {
  pipeline.addLast(makeInitializer([](SocketChannel&) {}));
  EXPECT_FALSE(channel.isOpen());
  EXPECT_EQ(logs.count("the initializer takes a"), 1) << logs.text();
}

TEST_F(ChannelPipelineTest, AHandlerAddedThatThrowsIsUndone) {
  pipeline.addLast(recorder("")).addFirst(recorder("bad.", {{"added", fail}}));
  EXPECT_EQ(events.text(), "added bad.added bad.removed exception:ChannelPipelineException");
  EXPECT_EQ(pipeline.names().size(), 1);
}

TEST_F(ChannelPipelineTest, AReplacementIsAddedFirstAndGetsWhatTheOldHandlerLeaves) {
  pipeline.addLast("x", recorder("old.", {{"removed", [](Context& ctx) { ctx.fireChannelRead("left"); }}}));
  pipeline.replace("x", "x", recorder("new."));
  EXPECT_EQ(events.text(), "old.added new.added old.removed new.read:left");
}

TEST_F(ChannelPipelineTest, WhatAnInboundHandlerThrowsGoesToItsOwnExceptionCaught) {
  pipeline.addLast(recorder("a."), recorder("b.", {{"read", fail}}));
  events.clear();
  EXPECT_THROW(channel.writeInbound("m"), IllegalStateException);
  EXPECT_EQ(events.text(), "a.read:m b.read:m b.exception:IllegalStateException a.readComplete b.readComplete");
}

TEST_F(ChannelPipelineTest, WhatAnOutboundHandlerThrowsFailsThePromiseOrIsFired) {
  pipeline.addLast(make<Failing>(), recorder(""));
  EXPECT_EQ(outcomeOf(channel.write("m")), "runtime_error");
  channel.write("m", channel.voidPromise());
  channel.flush();
  EXPECT_EQ(events.text(), "added exception:runtime_error exception:int");
}

TEST_F(ChannelPipelineTest, ADroppedPromiseFailsAsBroken) {
  class Swallowing final : public ChannelOutboundHandlerAdapter {
    void write(Context&, Message, const ChannelPromise&) override {}
  };
  pipeline.addLast(make<Swallowing>());
  EXPECT_EQ(outcomeOf(channel.write("m")), "BrokenPromiseException");
}

TEST_F(ChannelPipelineTest, IgnoredFailuresAreLoggedOncePerChannel) {
  pipeline.addLast(make<Failing>());
  for (int i = 0; i < 5; ++i) channel.write("m");
  EXPECT_EQ(logs.count(), 1) << logs.text();
}

TEST_F(ChannelPipelineTest, MisusedPromisesAndMessagesAreRefused) {
  EmbeddedChannel other;
  EXPECT_THAT(thrownBy([&] { channel.write("m", other.voidPromise()); }), HasSubstr("another channel"));
  EXPECT_THAT(thrownBy([&] { channel.write("m", channel.newPromise().setSuccess()); }), HasSubstr("complete already"));
  EXPECT_THAT(thrownBy([&] { pipeline.close(channel.voidPromise()); }), HasSubstr("void promise"));
  EXPECT_THROW(channel.write(Message()), NullPointerException);
}

TEST_F(ChannelPipelineTest, ASimpleHandlerPassesOtherTypesOn) {
  class Doubler final : public SimpleChannelInboundHandler<int> {
    void channelRead0(Context& ctx, int& value) override { ctx.fireChannelRead(2 * value); }
  };
  pipeline.addLast(make<Doubler>());
  EXPECT_TRUE(channel.writeInbound(21, "text"));
  EXPECT_EQ(channel.readInbound<int>(), 42);
  EXPECT_THROW(channel.readInbound<int>(), ClassCastException);
  EXPECT_EQ(channel.readInbound<std::string>(), "text");
  EXPECT_EQ(channel.readInbound<int>(), std::nullopt);
}

TEST_F(ChannelPipelineTest, AnEmbeddedChannelsClockIsTheTests) {
  channel.freezeTime();
  channel.eventLoop().schedule([&] { events.add("timer"); }, 1h);
  const ScheduledFuture never = channel.eventLoop().schedule([] {}, 2h);
  channel.eventLoop().execute([&] { events.add("task"); });
  channel.advanceTimeBy(59min);
  EXPECT_EQ(channel.runScheduledPendingTasks(), Duration(1min));
  EXPECT_EQ(events.text(), "");
  channel.advanceTimeBy(1min);
  channel.runPendingTasks();
  EXPECT_EQ(events.text(), "task timer");
  EXPECT_FALSE(channel.finish());
  EXPECT_TRUE(never.isCancelled());
  EXPECT_THROW(channel.writeInbound(1), ClosedChannelException);
}

TEST_F(ChannelPipelineTest, AnEmbeddedChannelsTasksWaitUntilDispatchHasUnwound) {
  pipeline.addLast(recorder("", {{"read", [&](Context& ctx) {
                                    ctx.close();
                                    events.add("returning");
                                  }}}));
  pipeline.fireChannelRead("m");
  EXPECT_EQ(events.text(), "added read:m returning inactive unregistered removed");
}

TEST_F(ChannelPipelineTest, TheAdaptiveAllocatorGrowsFastAndShrinksSlowly) {
  const auto handle = make<AdaptiveRecvByteBufAllocator>()->newHandle();
  const auto afterReading = [&](int32_t count) {
    handle->reset();
    handle->attemptedBytesRead(handle->guess());
    handle->lastBytesRead(count);
    handle->readComplete();
    return handle->guess();
  };
  EXPECT_EQ(handle->guess(), 2048);
  EXPECT_EQ(afterReading(2048), 32768);
  EXPECT_EQ(afterReading(32768), 65536);
  EXPECT_EQ(afterReading(65536), 65536);
  EXPECT_EQ(afterReading(1), 65536);
  EXPECT_EQ(afterReading(1), 32768);
  for (int i = 0; i < 100; ++i) afterReading(1);
  EXPECT_EQ(handle->guess(), 64);
}

}  // namespace
}  // namespace netty::test
