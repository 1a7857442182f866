// What the library tells of a program that has gone wrong: casts, exceptions' origins, held buffers and busy channels.

#include <deque>
#include <stdexcept>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "netty_cpp/buffer/composite_byte_buf.h"
#include "netty_cpp/buffer/resource_leak_detector.h"
#include "netty_cpp/tests/support/thrown.h"
#include "netty_cpp/tests/transport/contract/transport_fixture.h"
#include "netty_cpp/transport/embedded/embedded_channel.h"
#include "netty_cpp/transport/metrics/channel_report.h"
#include "netty_cpp/util/throw_stacks/throw_stacks.h"

namespace netty::test {

// These have external names, which the symbolizer must find.
[[gnu::noinline]] int lookUpPastTheEnd() { return std::vector<int>().at(1); }
[[gnu::noinline]] ByteBuf makeBufferToHoard() { return ByteBufAllocator::defaultAllocator().buffer(64).writeInt(1); }

namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

template <class F>
class OnRead final : public ChannelHandler {
 public:
  explicit OnRead(F action) : action_(std::move(action)) {}
  void channelRead(ChannelHandlerContext& ctx, Message msg) override { action_(ctx, msg); }

 private:
  F action_;
};

template <class F>
Ref<ChannelHandler> onRead(F action) {
  return make<OnRead<F>>(std::move(action));
}

TEST(CastTest, GivesTheValueOrNamesBothTypes) {
  Message number = 7;
  EXPECT_EQ(++number.cast<int>(), 8);
  EXPECT_EQ(thrownBy([&] { number.cast<ByteBuf>(); }), "ClassCastException: int cannot be cast to netty::ByteBuf");
  EXPECT_EQ(number.take<int>(), 8);
  EXPECT_EQ(thrownBy([&] { number.cast<int>(); }), "ClassCastException: null cannot be cast to int");

  const Ref<ReferenceCounted> holder = make<DefaultByteBufHolder>(Unpooled::copiedBuffer("a"));
  EXPECT_EQ(holder.cast<ByteBufHolder>().content().readableView(), "a");
  EXPECT_EQ(thrownBy([&] { holder->cast<Channel>(); }),
            "ClassCastException: netty::DefaultByteBufHolder cannot be cast to netty::Channel");
  EXPECT_THROW(Ref<ReferenceCounted>().cast<Channel>(), ClassCastException);

  const Throwable cause = IOException("lost");
  EXPECT_STREQ(cause.cast<Exception>().what(), "lost");
  EXPECT_THROW(cause.cast<RuntimeException>(), ClassCastException);
}

TEST(ThrownThrowableTest, KeepsItsTypeInAPipelineAndInAFuture) {
  const Throwable cause = IOException("lost");
  EmbeddedChannel channel(onRead([&](ChannelHandlerContext&, Message&) { throw Throwable(cause); }));
  EXPECT_THROW(channel.writeInbound(1), IOException);
  const Future<void> task = channel.eventLoop().submit([&] { throw Throwable(cause); });
  channel.runPendingTasks();
  EXPECT_EQ(task.cause(), cause);
  EXPECT_TRUE(Throwable(std::make_exception_ptr(Throwable())).is<NullPointerException>());
}

// Not a LoopTest, which counts descriptors: the symbolizer keeps the program's files open.
class StacksTest : public testing::Test {
 protected:
  ~StacksTest() override {
    ThrowStacks::setEnabled(false);
    ResourceLeakDetector::setLevel(ResourceLeakDetector::Level::kDisabled);
  }
};

class DiagnosticsTest : public LoopTest {
 protected:
  Ref<Channel> connectToEcho() {
    return client([](Channel&) {}).connect(listen(echoing())).sync().channel();
  }
};

TEST_F(StacksTest, AnUnhandledExceptionNamesItsHandlerAndOnRequestItsStack) {
  const LogCapture logs;
  const auto group = Transport::nio().newGroup(1);
  const Ref<Channel> channel = Transport::nio().newClient();
  group->registerChannel(*channel).sync();
  channel->pipeline().addLast("careless", onRead([](ChannelHandlerContext&, Message&) { lookUpPastTheEnd(); }));
  for (const bool withStack : {false, true}) {
    ThrowStacks::setEnabled(withStack);
    channel->pipeline().fireChannelRead(1);
    group->submit([] {}).sync();
    const std::string entry = logs.entries().back();
    EXPECT_THAT(entry, ContainsRegex("out_of_range.*\nthrown by channelRead\\(\\) of careless"));
    EXPECT_EQ(entry.find("\nat netty::test::lookUpPastTheEnd") != std::string::npos, withStack) << entry;
  }
}

TEST_F(DiagnosticsTest, ANumberInAnAttributeOutlastsTheChannelsHandlers) {
  const auto number = AttributeKey<int64_t>::valueOf("diagnostics.number");
  const auto self = AttributeKey<Channel>::valueOf("diagnostics.self");
  channel = connectToEcho();
  channel->attr(number).set(7);
  channel->attr(self).set(channel);
  channel->close().sync();
  settle();
  EXPECT_EQ(channel->attr(number).get(), 7);
  EXPECT_EQ(channel->attr(self).get(), nullptr);
}

TEST_F(StacksTest, TheLeakReportNamesTheMakerAndTheLastHolderOfTheOldest) {
  const ByteBuf unsampled = makeBufferToHoard();
  ResourceLeakDetector::setLevel(ResourceLeakDetector::Level::kParanoid);
  std::deque<Message> hoard;
  EmbeddedChannel embedded(
      onRead([](ChannelHandlerContext& ctx, Message& msg) { ctx.fireChannelRead(std::move(msg)); }));
  embedded.pipeline().addLast("hoarder",
                              onRead([&](ChannelHandlerContext&, Message& msg) { hoard.push_back(std::move(msg)); }));
  embedded.writeInbound(make<DefaultByteBufHolder>(makeBufferToHoard().slice()));
  embedded.writeInbound(Unpooled::wrappedBuffer(std::string(5000, 'x')));
  const ByteBuf loose = Unpooled::buffer(777);

  EXPECT_FALSE(ResourceLeakDetector::isSampled(unsampled));
  const std::string oldest = ResourceLeakDetector::report(1);
  EXPECT_THAT(
      oldest,
      ContainsRegex("^3 sampled buffers.*\n64 bytes, [0-9.]+ s old, last given to channelRead\\(\\) of hoarder on "));
  EXPECT_THAT(oldest, HasSubstr("\nat netty::test::makeBufferToHoard"));
  EXPECT_THAT(oldest, Not(HasSubstr("5000 bytes")));
  EXPECT_THAT(ResourceLeakDetector::report(), ContainsRegex("\n5000 bytes.*hoarder.*\n777 bytes, [^\n]* no handler"));
  hoard.clear();
  EXPECT_THAT(ResourceLeakDetector::report(), HasSubstr("1 sampled buffers of 777 bytes"));
}

TEST_F(StacksTest, TheSimpleLevelSamplesAFewBuffers) {
  ResourceLeakDetector::setLevel(ResourceLeakDetector::Level::kSimple);
  int sampled = 0;
  for (int i = 0; i < 100 * ResourceLeakDetector::kSamplingInterval; ++i)
    sampled += ResourceLeakDetector::isSampled(makeBufferToHoard());
  EXPECT_NEAR(sampled, 100, 50);
}

TEST_F(DiagnosticsTest, TheReportOfAGroupHasTheFullestFirst) {
  const Ref<Channel> quiet = connectToEcho();
  channel = connectToEcho();
  channel->pipeline().addLast("slow\nreader", make<ChannelInboundHandlerAdapter>());
  const ReadPause pause = channel->pipeline().lastContext()->pauseReading();
  channel->write(Unpooled::copiedBuffer(std::string(904, 'x')), channel->voidPromise());
  const std::string report = describeChannels(*group, 1, kTimeout).get();
  EXPECT_THAT(report, ContainsRegex("^[4-6] channels on 1 loops; the 1 fullest follow\n"));
  EXPECT_THAT(report, HasSubstr(channel->toString() + ", "));
  EXPECT_THAT(report, HasSubstr("1000 bytes to write (some not flushed)"));
  EXPECT_THAT(report, HasSubstr("autoRead on, paused\n"));
  EXPECT_THAT(report, HasSubstr("slow\\nreader (pauses reading)\n"));
  channel->flush();
}

TEST_F(DiagnosticsTest, TheReportDoesNotWaitForALoopThatIsBlockedOrGone) {
  Latch reported;
  group->execute([&] { reported.await(); });
  EXPECT_THAT(describeChannels(*group, 9, 1ms).get(), HasSubstr("loop 0 is blocked"));
  reported.countDown();
  group->shutdownGracefully(0s, 1s).sync();
  EXPECT_THAT(describeChannels(*group).get(), HasSubstr("loop 0 has shut down"));
}

}  // namespace
}  // namespace netty::test
