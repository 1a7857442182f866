// Timeouts and traffic shaping, on a frozen clock.
#include <fstream>
#include <vector>

#include "gtest/gtest.h"
#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/handler/timeout/read_timeout_handler.h"
#include "netty_cpp/handler/timeout/write_timeout_handler.h"
#include "netty_cpp/handler/traffic/channel_traffic_shaping_handler.h"
#include "netty_cpp/handler/traffic/global_traffic_shaping_handler.h"
#include "netty_cpp/tests/handler/probe.h"
#include "netty_cpp/transport/channel_inbound_handler_adapter.h"
#include "netty_cpp/transport/unix/default_file_region.h"

namespace netty::test {
namespace {

using namespace std::chrono_literals;

ByteBuf bytes(std::string_view text) { return Unpooled::copiedBuffer(text); }

TEST(IdleStateHandlerTest, WorksOnAnActiveChannelAndIgnoresEmptyBatches) {
  Probed channel(make<IdleStateHandler>(10, 0, 0));
  EXPECT_EQ(channel.after(9s), "");
  channel.flushInbound();
  EXPECT_EQ(channel.after(1s), "IdleStateEvent(READER_IDLE, first)");
  EXPECT_EQ(channel.after(10s), "IdleStateEvent(READER_IDLE)");
  EXPECT_EQ(channel.after(5s), "");
  channel.feed("x");
  EXPECT_EQ(channel.after(9s), "");
  EXPECT_EQ(channel.after(1s), "IdleStateEvent(READER_IDLE, first)");
}

TEST(IdleStateHandlerTest, AWriteCountsWhenItCompletes) {
  Probed channel(make<IdleStateHandler>(0s, 10s, 15s));
  channel.after(5s);
  channel.write("x", channel.voidPromise());
  EXPECT_EQ(channel.after(5s), ">x IdleStateEvent(WRITER_IDLE, first)");
  channel.flush();
  EXPECT_EQ(channel.after(9s), "flush");
  EXPECT_EQ(channel.after(1s), "IdleStateEvent(WRITER_IDLE, first)");
  EXPECT_EQ(channel.after(5s), "IdleStateEvent(ALL_IDLE, first)");
}

TEST(IdleStateHandlerTest, AnUnfinishedBatchOrAResetIsNotIdle) {
  const auto handler = make<IdleStateHandler>(10s, 0s, Duration::max());
  Probed channel(handler);
  channel.writeOneInbound("x");
  EXPECT_EQ(channel.after(30s), "x");
  channel.flushInbound();
  channel.after(9s);
  handler->resetReadTimeout();
  EXPECT_EQ(channel.after(9s), "");
  channel.pipeline().remove(handler);
  EXPECT_EQ(channel.runScheduledPendingTasks(), std::nullopt);
}

TEST(IdleStateHandlerTest, MovingOutputPutsOffTheRepeats) {
  Probed channel(make<IdleStateHandler>(true, 0s, 10s, 0s));
  EXPECT_EQ(channel.after(10s), "IdleStateEvent(WRITER_IDLE, first)");
  channel.write(bytes("x"));
  EXPECT_EQ(channel.after(10s), ">x");
  EXPECT_EQ(channel.after(10s), "IdleStateEvent(WRITER_IDLE)");
}

TEST(ReadTimeoutHandlerTest, ReportsAndCloses) {
  Probed channel(make<ReadTimeoutHandler>(1500ms));
  EXPECT_EQ(channel.after(1499ms), "");
  EXPECT_EQ(channel.after(1ms), "ReadTimeoutException close inactive");
  EXPECT_STREQ(channel.lastError.what(), "nothing was read for 1500 ms");
}

TEST(WriteTimeoutHandlerTest, ClosesOnlyIfAWriteIsLate) {
  Probed channel(make<WriteTimeoutHandler>(2));
  channel.writeAndFlush("a");
  EXPECT_EQ(channel.runScheduledPendingTasks(), std::nullopt);
  const ChannelFuture late = channel.write("b");
  channel.write("c");
  EXPECT_EQ(channel.after(1s), ">a flush >b >c");
  EXPECT_EQ(channel.after(1s), "WriteTimeoutException close inactive");
  EXPECT_TRUE(late.cause().is<ClosedChannelException>());

  Probed removed(make<WriteTimeoutHandler>(2));
  removed.write("a", removed.voidPromise());
  removed.pipeline().remove<WriteTimeoutHandler>();
  EXPECT_EQ(removed.after(3s), ">a");
}

TEST(TrafficShapingTest, PacesWritesInOrder) {
  const auto shaper = make<ChannelTrafficShapingHandler>(2, 0);
  Probed channel(shaper);
  channel.write(bytes("ab"));
  channel.write("uncounted");
  channel.write(bytes("no")).cancel();
  const ChannelFuture last = channel.write(bytes("cdef"));
  EXPECT_EQ(shaper->queueSize(), 8);
  EXPECT_EQ(channel.after(999ms), "");
  EXPECT_EQ(channel.after(1ms), ">ab >uncounted flush");
  EXPECT_EQ(channel.after(2s), "flush");
  EXPECT_EQ(channel.after(1s), ">cdef flush");
  EXPECT_TRUE(last.isSuccess());

  // A long rest earns one interval's worth, no more.
  channel.after(60s);
  channel.write(bytes("gh"));
  channel.write(bytes("i"));
  EXPECT_EQ(channel.take(), ">gh");
  EXPECT_EQ(channel.after(500ms), ">i flush");
}

TEST(TrafficShapingTest, CountsAndPacesFileRegions) {
  const std::string path = testing::TempDir() + "/shaped";
  std::ofstream(path) << std::string(5000, 'x');
  const auto shaper = make<ChannelTrafficShapingHandler>(1000, 0);
  Probed channel(shaper);
  std::vector<ChannelFuture> writes(3);
  for (ChannelFuture& write : writes) write = channel.writeAndFlush(make<DefaultFileRegion>(path));
  EXPECT_EQ(shaper->trafficCounter().cumulativeWrittenBytes(), 15'000);
  for (const ChannelFuture& write : writes) {
    channel.after(4999ms);
    EXPECT_FALSE(write.isDone());
    channel.after(1ms);
    EXPECT_TRUE(write.isSuccess());
  }
}

TEST(TrafficShapingTest, ALongQueueMakesTheChannelUnwritableUntilItIsEmpty) {
  Probed channel(make<ChannelTrafficShapingHandler>(1, 0));
  channel.write(bytes("abcd"));
  EXPECT_TRUE(channel.isWritable());
  channel.write(bytes("e"));
  EXPECT_FALSE(channel.isWritable());
  channel.after(5s);
  EXPECT_TRUE(channel.isWritable());
  const ChannelFuture stranded = channel.write(bytes("f"));
  channel.close();
  EXPECT_TRUE(stranded.cause().is<ClosedChannelException>());
}

TEST(TrafficShapingTest, PausesReading) {
  Probed channel(make<ChannelTrafficShapingHandler>(0, 2));
  EXPECT_EQ(channel.feed("abcd"), "abcd");
  channel.after(1999ms);
  EXPECT_TRUE(channel.channel().isReadPaused());
  EXPECT_TRUE(channel.config().isAutoRead());
  channel.readRequests = 0;
  channel.after(1ms);
  EXPECT_TRUE(channel.channel().isAutoReading());
  EXPECT_EQ(channel.readRequests, 1);

  // What the user does to autoRead during the pause stands.
  channel.feed("ef");
  channel.config().setAutoRead(false);
  channel.readRequests = 0;
  channel.after(1s);
  EXPECT_FALSE(channel.channel().isReadPaused() || channel.config().isAutoRead());
  EXPECT_EQ(channel.readRequests, 0);
}

TEST(TrafficShapingTest, HeldWritesCountAgainstTheWaterMarksAndStillDrain) {
  Probed channel(make<ChannelTrafficShapingHandler>(100'000, 0));
  const ChannelFuture held = channel.write(bytes(std::string(100'000, 'x')));
  EXPECT_FALSE(channel.isWritable());
  channel.after(1s);
  EXPECT_TRUE(held.isSuccess() && channel.isWritable());
}

TEST(TrafficShapingTest, LeavesAutoReadOffIfAHandlerTurnedItOffInTheRead) {
  struct Full : ChannelInboundHandlerAdapter {
    void channelRead(ChannelHandlerContext& ctx, Message) override { ctx.channel().config().setAutoRead(false); }
  };
  const auto shaper = make<ChannelTrafficShapingHandler>(0, 2);
  Probed channel(shaper);
  channel.pipeline().addAfter(shaper, "full", make<Full>());
  channel.feed("abcd");
  channel.after(1min);
  EXPECT_FALSE(channel.config().isAutoRead());
  EXPECT_EQ(channel.readRequests, 0);
}

TEST(TrafficShapingTest, RemovalLetsEverythingThrough) {
  Probed channel(make<ChannelTrafficShapingHandler>(1, 1));
  channel.feed("abcdef");
  channel.write(bytes("ghijkl"));
  channel.pipeline().remove<ChannelTrafficShapingHandler>();
  EXPECT_EQ(channel.take(), ">ghijkl flush");
  EXPECT_TRUE(channel.channel().isAutoReading());
  EXPECT_TRUE(channel.isWritable());
}

TEST(TrafficShapingTest, ChannelsShareAGlobalLimitAndCounter) {
  Probed clock;
  const auto shaper = make<GlobalTrafficShapingHandler>(clock.eventLoop(), 2, 0, 2s);
  shaper->setMaxGlobalWriteSize(3);
  Probed first(shaper), second(shaper);
  first.write(bytes("ab"));
  second.write(bytes("cd"));
  second.feed("xyzxyz");
  EXPECT_TRUE(first.isWritable());
  EXPECT_FALSE(second.isWritable());
  EXPECT_EQ(first.after(1s), ">ab flush");
  EXPECT_EQ(second.after(1s), "");
  EXPECT_EQ(second.after(1s), ">cd flush");

  TrafficCounter& counter = shaper->trafficCounter();
  EXPECT_EQ(counter.currentWrittenBytes(), 4);
  clock.after(2s);
  EXPECT_EQ(counter.lastWriteThroughput(), 2);
  EXPECT_EQ(counter.lastReadThroughput(), 3);
  clock.after(2s);
  EXPECT_EQ(counter.lastReadThroughput(), 0);
  EXPECT_EQ(counter.cumulativeReadBytes(), 6);
}

}  // namespace
}  // namespace netty::test
