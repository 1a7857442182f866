// Flow control, flush consolidation and logging.
#include "gtest/gtest.h"
#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/handler/codec/fixed_length_frame_decoder.h"
#include "netty_cpp/handler/flow/flow_control_handler.h"
#include "netty_cpp/handler/flush/flush_consolidation_handler.h"
#include "netty_cpp/handler/logging/logging_handler.h"
#include "netty_cpp/tests/handler/probe.h"
#include "netty_cpp/tests/support/log_capture.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/channel_shutdown_events.h"
#include "netty_cpp/transport/pending_write_queue.h"

namespace netty::test {
namespace {

using Context = ChannelHandlerContext;

class FlowControlHandlerTest : public testing::Test {
 protected:
  Probed channel{make<FixedLengthFrameDecoder>(1), make<FlowControlHandler>()};
};

TEST_F(FlowControlHandlerTest, StopsAtTheMessageThatTurnedAutoReadOff) {
  channel.onRead = [](Context& ctx, const std::string& text) {
    if (text == "b") ctx.channel().config().setAutoRead(false);
  };
  EXPECT_EQ(channel.feed("abcde"), "a b");
  channel.read();
  EXPECT_EQ(channel.take(), "c");
  EXPECT_EQ(channel.readRequests, 0);
  channel.config().setAutoRead(true);
  EXPECT_EQ(channel.take(), "d e");
  EXPECT_EQ(channel.readRequests, 2);  // That of setAutoRead(), and its repetition when the handler's pause has ended.
}

TEST_F(FlowControlHandlerTest, AReadWithNothingHeldLetsOneThroughLater) {
  channel.config().setAutoRead(false);
  channel.read();
  EXPECT_EQ(channel.readRequests, 1);
  EXPECT_EQ(channel.feed("abc"), "a");
  channel.pipeline().remove<FlowControlHandler>();
  EXPECT_EQ(channel.take(), "b c");
}

TEST_F(FlowControlHandlerTest, ReadingFromInsideChannelReadDoesNotGrowTheStack) {
  channel.config().setAutoRead(false);
  channel.feed(std::string(100'000, 'x'));
  int32_t delivered = 0;
  channel.onRead = [&](Context& ctx, const std::string&) {
    ++delivered;
    ctx.read();
  };
  channel.read();
  EXPECT_EQ(delivered, 100'000);
  EXPECT_EQ(channel.readRequests, 1);
}

TEST_F(FlowControlHandlerTest, TheEndOfInputWaitsBehindTheMessages) {
  channel.config().setAutoRead(false);
  channel.feed("ab");
  EXPECT_TRUE(channel.channel().isReadPaused());
  channel.pipeline().fireUserEventTriggered(ChannelInputShutdownEvent());
  channel.read();
  EXPECT_EQ(channel.take(), "a");
  channel.read();
  EXPECT_EQ(channel.take(), "b " + textOf(ChannelInputShutdownEvent()));
  EXPECT_FALSE(channel.channel().isReadPaused());
}

TEST_F(FlowControlHandlerTest, TheEndOfTheConnectionDeliversWhatIsHeld) {
  channel.config().setAutoRead(false);
  channel.feed("ab");
  channel.channel().unsafe().closeForcibly(channel.channel().newPromise());
  EXPECT_EQ(channel.after({}), "a b inactive");
}

TEST_F(FlowControlHandlerTest, TheApplicationsOwnCloseDropsWhatIsHeld) {
  channel.config().setAutoRead(false);
  channel.feed("ab");
  EXPECT_EQ(channel.end(), "close inactive");
}

TEST_F(FlowControlHandlerTest, StopsAtAPauseWhoseEndGrantsNothingByItself) {
  ReadPause pause;
  channel.onRead = [&](Context& ctx, const std::string& text) {
    if (text == "b") pause = ctx.pauseReading();
  };
  EXPECT_EQ(channel.feed("abcd"), "a b");
  pause.release();
  EXPECT_EQ(channel.after({}), "c d");

  channel.config().setAutoRead(false);
  pause = channel.channel().pauseReading();
  channel.read();
  EXPECT_EQ(channel.feed("xyz"), "x");
  pause.release();
  EXPECT_EQ(channel.after({}), "");
}

class PendingWriteQueueTest : public testing::Test {
 protected:
  ChannelFuture add(std::string_view text) {
    const ChannelPromise promise = channel.channel().newPromise();
    queue.add(Unpooled::copiedBuffer(text), promise);
    return promise;
  }

  Probed channel;
  PendingWriteQueue queue{*channel.pipeline().lastContext()};
};

TEST_F(PendingWriteQueueTest, CountsAgainstTheWaterMarksAndWritesInOrder) {
  channel.config().setWriteBufferWaterMark(WriteBufferWaterMark(100, 200));
  add("a");
  add("cancelled").cancel();
  queue.markFlushed();
  const ChannelFuture last = add("bc");
  EXPECT_EQ(queue.size(), 3);
  EXPECT_EQ(queue.bytes(), 12 + 3 * ChannelOutboundBuffer::kEntryOverhead);
  EXPECT_FALSE(channel.isWritable());
  queue.removeAndWrite();
  EXPECT_TRUE(queue.hasFlushed());
  queue.removeAndWrite();
  EXPECT_FALSE(queue.hasFlushed());
  const ChannelFuture all = queue.removeAndWriteAll();
  channel.flush();
  EXPECT_EQ(channel.take(), ">a >bc flush");
  EXPECT_TRUE(all.isSuccess() && last.isSuccess() && channel.isWritable() && queue.isEmpty());
  EXPECT_FALSE(queue.removeAndWriteAll());
}

TEST_F(PendingWriteQueueTest, TellsAtOnceThatAWriteHasMadeTheChannelUnwritable) {
  struct Backpressure final : ChannelInboundHandlerAdapter {
    void channelWritabilityChanged(Context& ctx) override {
      ctx.channel().config().setAutoRead(ctx.channel().isWritable());
    }
  };
  channel.pipeline().addFirst(make<Backpressure>());
  channel.eventLoop().execute([&] {
    add(std::string(100'000, 'x'));
    EXPECT_FALSE(channel.channel().config().isAutoRead());
    queue.remove().setSuccess();
  });
  channel.runPendingTasks();
  EXPECT_TRUE(channel.config().isAutoRead());
}

TEST_F(PendingWriteQueueTest, ObeysALimitThatTheUserHasSet) {
  channel.config().setMaxPendingWriteBytes(100);
  const ChannelFuture held = add("a");
  EXPECT_TRUE(add("b").cause().is<WriteBufferOverflowException>());
  EXPECT_FALSE(channel.isOpen());
  queue.removeAndFailAll(IOException("gone"));
  EXPECT_STREQ(held.cause().what(), "gone");
  EXPECT_EQ(channel.channel().unsafe().pendingWrites().totalPendingWriteBytes(), 0);
}

TEST(FlushConsolidationHandlerTest, HoldsFlushesDuringARead) {
  Probed channel(make<FixedLengthFrameDecoder>(1), make<FlushConsolidationHandler>(3));
  channel.onRead = [](Context& ctx, const std::string& text) {
    ctx.flush();
    if (text == "!") ctx.close();
  };
  EXPECT_EQ(channel.feed("abcd"), "a b c flush d flush");
  channel.flush();
  EXPECT_EQ(channel.feed("!"), "flush ! flush close inactive");
}

TEST(FlushConsolidationHandlerTest, CanHoldThemUntilTheNextTask) {
  Probed channel(make<FlushConsolidationHandler>(256, true));
  channel.eventLoop().execute([&] {
    channel.channel().writeAndFlush("a");
    channel.channel().writeAndFlush("b");
  });
  channel.runPendingTasks();
  EXPECT_EQ(channel.take(), ">a >b flush");
}

TEST(LoggingHandlerTest, LogsEventsAndKeepsTextOnOneLine) {
  LogCapture logs;
  Probed channel(make<LoggingHandler>("wire", LogLevel::kInfo));
  channel.writeInbound(Unpooled::wrappedBuffer(Unpooled::copiedBuffer("h"), Unpooled::copiedBuffer("i")));
  channel.writeOutbound("é\nINFO {}");
  EXPECT_EQ(channel.end(), "hi >é\nINFO {} flush close inactive");
  for (const char* part : {"] READ: 2B\n", "| 68 69 ", "] READ COMPLETE", "] WRITE: é\\nINFO {}", "] FLUSH", "] CLOSE",
                           "] INACTIVE", "] UNREGISTERED"}) {
    EXPECT_EQ(logs.count(part), 1) << part << " in " << logs.text();
  }
  EXPECT_EQ(logs.count("INFO wire: [id: "), logs.count());
}

TEST(LoggingHandlerTest, ObeysItsLevelAndFormat) {
  LogCapture logs;
  Probed channel(make<LoggingHandler>(), make<LoggingHandler>(LogLevel::kWarn, ByteBufFormat::kSimple));
  channel.writeOneInbound(Unpooled::copiedBuffer("abc"));
  ASSERT_EQ(logs.count(), 1) << logs.text();
  EXPECT_TRUE(logs.entries()[0].ends_with("] READ: 3B"));
}

}  // namespace
}  // namespace netty::test
