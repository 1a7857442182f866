// Flow control, flush consolidation and logging.
#include "gtest/gtest.h"
#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/handler/codec/fixed_length_frame_decoder.h"
#include "netty_cpp/handler/flow/flow_control_handler.h"
#include "netty_cpp/handler/flush/flush_consolidation_handler.h"
#include "netty_cpp/handler/logging/logging_handler.h"
#include "netty_cpp/tests/handler/probe.h"
#include "netty_cpp/tests/support/log_capture.h"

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
  EXPECT_EQ(channel.readRequests, 1);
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
