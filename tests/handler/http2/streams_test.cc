// Our client against our server.
#include <algorithm>
#include <array>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "netty_cpp/handler/codec/http/full_http_request.h"
#include "netty_cpp/handler/codec/http/full_http_response.h"
#include "netty_cpp/handler/codec/http2/http2_stream_frame_to_http_object_codec.h"
#include "netty_cpp/handler/ssl/ssl_completion_events.h"
#include "netty_cpp/tests/handler/http2/http2_end.h"
#include "netty_cpp/tests/handler/http2/raw_frames.h"
#include "netty_cpp/tests/support/events.h"
#include "netty_cpp/tests/support/log_capture.h"
#include "netty_cpp/tests/support/raw_socket.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/channel_shutdown_events.h"
#include "netty_cpp/util/format.h"

namespace netty::test {
namespace {

using namespace std::chrono_literals;
using testing::EndsWith;
using testing::HasSubstr;

class Http2StreamsTest : public testing::Test {
 protected:
  Http2StreamsTest() { exchange(); }

  void exchange(size_t pieceSize = std::string::npos) { carry(client, server, pieceSize); }
  // Gives the client's channel. The server's is server.streams.back().
  Ref<Http2StreamChannel> begin(bool endStream = false) {
    Ref<Http2StreamChannel> stream = client.open();
    stream->writeAndFlush(request("/", endStream));
    exchange();
    server.take();
    return stream;
  }

  Http2End client{Http2FrameCodecBuilder::forClient()};
  Http2End server{Http2FrameCodecBuilder::forServer()
                      .initialSettings(Http2Settings().maxConcurrentStreams(2))
                      .gracefulShutdownTimeoutMillis(5000)};
};

TEST_F(Http2StreamsTest, AFrameThatFindsNoMemoryFailsItsWriteAndEndsTheConnection) {
  struct FailingOnce final : ByteBufAllocator {
    ByteBufAllocatorMetric metric() const override { return {}; }
    ByteBuf newBuffer(int32_t initialCapacity, int32_t maxCapacity) override {
      if (!std::exchange(hasFailed, true)) throw std::bad_alloc();
      return defaultAllocator().buffer(initialCapacity, maxCapacity);
    }
    bool hasFailed = false;
  } allocator;
  const Ref<Http2StreamChannel> stream = client.open();
  client.channel.config().setAllocator(allocator);
  const ChannelFuture sent = stream->writeAndFlush(request("/", true));
  client.channel.flush();
  client.channel.config().setAllocator(ByteBufAllocator::defaultAllocator());
  EXPECT_EQ(outcomeOf(sent), "ClosedChannelException");
  EXPECT_THAT(client.take(), HasSubstr("bad_alloc"));
  EXPECT_FALSE(client.channel.isOpen());
  EXPECT_EQ(client.takeWire(), "");
}

TEST_F(Http2StreamsTest, CarriesHeadersDataAndTrailersInOrderAndThenCloses) {
  const Ref<Http2StreamChannel> stream = client.open();
  stream->write(request("/a", false));
  stream->write(dataFrame("x"));
  stream->write(dataFrame(""));
  stream->write(dataFrame("y"));
  const ChannelFuture sent = stream->writeAndFlush(make<Http2HeadersFrame>(Http2Headers().add("Sum", " 1 "), true));
  exchange();
  EXPECT_TRUE(sent.isSuccess());
  EXPECT_EQ(server.take(), "1:/a 1:xy 1:trailers.");
  EXPECT_EQ(stream->stream().state(), Http2FrameStream::State::kHalfClosedLocal);
  EXPECT_EQ(server.streams[0]->parent().get(), &server.channel.channel());

  server.streams[0]->write(response("103", false));
  server.streams[0]->write(response("200", false));
  const ChannelFuture answered = server.streams[0]->writeAndFlush(dataFrame("ok", true));
  exchange(1);
  EXPECT_TRUE(answered.isSuccess());
  EXPECT_EQ(client.take(), "1:103 1:200 1:o 1:k. 1:inactive");
  EXPECT_EQ(server.take(), "1:inactive");
}

TEST_F(Http2StreamsTest, AStreamThatIsNotReadHoldsUpItsWriterAndNobodyElse) {
  const Ref<Http2StreamChannel> stalled = begin(), other = begin();
  server.streams[0]->config().setAutoRead(false);
  const std::string large = randomBytes(3'000'000);
  const ChannelFuture waiting = stalled->writeAndFlush(dataFrame(large, true));
  other->writeAndFlush(dataFrame(large, true));
  exchange(50'000);
  EXPECT_TRUE(std::exchange(server.body, {}) == large);
  EXPECT_THAT(server.take(), testing::Not(HasSubstr("1:")));
  EXPECT_FALSE(waiting.isDone() || stalled->isWritable() || stalled->stream().isWritable());

  server.streams[0]->read();
  exchange();
  EXPECT_EQ(server.take(), "1:65535B");
  server.streams[0]->config().setAutoRead(true);
  exchange();
  EXPECT_TRUE(server.body == large);
  EXPECT_TRUE(waiting.isSuccess() && stalled->isWritable());
}

// The session's output moves when it passes 2 KiB, and is handed on at 32 KiB.
TEST_F(Http2StreamsTest, DataSurvivesEverySeamOfTheOutput) {
  const Ref<Http2StreamChannel> other = begin();
  for (const size_t size : {1, 2000, 2030, 2039, 2040, 16'384, 16'385, 32'750, 32'768, 60'000}) {
    const std::string text = randomBytes(size);
    const Ref<Http2StreamChannel> stream = client.open();
    stream->write(request("/", false));
    const ChannelFuture first = stream->writeAndFlush(dataFrame(text, true));
    exchange();
    EXPECT_TRUE(std::exchange(server.body, {}) == text) << "after headers: " << size;
    const ChannelFuture second = other->writeAndFlush(dataFrame(text));
    server.streams.back()->writeAndFlush(response("200", true));
    exchange();
    EXPECT_TRUE(std::exchange(server.body, {}) == text) << "alone: " << size;
    EXPECT_TRUE(first.isSuccess() && second.isSuccess()) << size;
  }
}

TEST_F(Http2StreamsTest, ManySmallFlushesBehindAFullWindowKeepTheirOrder) {
  const Ref<Http2StreamChannel> stream = begin();
  std::string all(70'000, 'x');
  stream->writeAndFlush(dataFrame(all));
  ChannelFuture last;
  for (int i = 0; i < 500; ++i) {
    last = stream->writeAndFlush(dataFrame(std::to_string(i)));
    all += std::to_string(i);
  }
  exchange();
  EXPECT_TRUE(last.isSuccess());
  EXPECT_TRUE(server.body == all);
}

TEST_F(Http2StreamsTest, AnUnwritableConnectionHoldsTheStreamsData) {
  const Ref<Http2StreamChannel> stream = begin();
  client.channel.config().setWriteBufferWaterMark({100, 200});
  client.holdFlushes = true;
  const ChannelFuture sent = stream->writeAndFlush(dataFrame(std::string(60'000, 'x'), true));
  EXPECT_LT(client.channel.channel().bytesBeforeWritable(), 40'000);
  client.holdFlushes = false;
  client.channel.flush();
  exchange();
  EXPECT_TRUE(sent.isSuccess());
  EXPECT_EQ(server.body.size(), 60'000U);
}

TEST_F(Http2StreamsTest, StreamsPastTheServersLimitWaitTheirTurn) {
  begin(true);
  begin(true);
  const Ref<Http2StreamChannel> abandoned = begin(true);
  begin(true);
  abandoned->close();
  client.open()->close();
  EXPECT_EQ(server.streams.size(), 2U);
  server.streams[0]->writeAndFlush(response("204", true));
  exchange();
  EXPECT_EQ(server.take(), "1:inactive 7:/.");
}

TEST_F(Http2StreamsTest, ClosingAStreamResetsItAndFailsThePeersWrites) {
  const Ref<Http2StreamChannel> stream = begin();
  stream->config().setAutoRead(false);
  server.streams[0]->write(response("200", false));
  const ChannelFuture stuck = server.streams[0]->writeAndFlush(dataFrame(std::string(100'000, 'x')));
  exchange();
  stream->close();
  exchange();
  EXPECT_EQ(server.take(), "1:reset(8) 1:inactive");
  EXPECT_EQ(outcomeOf(stuck), "ClosedChannelException");
  EXPECT_TRUE(server.channel.isOpen());
}

TEST_F(Http2StreamsTest, AServerMayAnswerAndCloseInsideARead) {
  ChannelFuture sent;
  server.onWord = [&](ChannelHandlerContext& ctx, const std::string& word) {
    if (word != "1:/") return;
    ctx.write(response("413", false));
    sent = ctx.writeAndFlush(dataFrame(std::string(100'000, 'x'), true));
    ctx.close();
  };
  begin();
  EXPECT_TRUE(sent.isSuccess());
  EXPECT_EQ(client.body.size(), 100'000U);
  EXPECT_THAT(client.take(), EndsWith("B. 1:reset(0) 1:inactive"));
}

TEST_F(Http2StreamsTest, AnUploadThatFailsDoesNotLoseTheEarlyResponse) {
  for (const bool byReset : {true, false}) {
    const Ref<Http2StreamChannel> stream = begin();
    const std::string id = stream->stream().toString();
    stream->config().setAutoRead(false);
    server.streams.back()->config().setAutoRead(false);
    client.holdFlushes = !byReset;
    const ChannelFuture upload = stream->writeAndFlush(dataFrame(std::string(byReset ? 100'000 : 1, 'x')));
    server.streams.back()->writeAndFlush(response("413", true));
    if (byReset) server.streams.back()->close();
    exchange();
    if (!byReset) client.channel.channel().unsafe().close(client.channel.voidPromise());
    EXPECT_EQ(outcomeOf(upload), "ClosedChannelException");
    if (byReset) {
      EXPECT_THAT(client.take(), testing::Not(HasSubstr("inactive")));
      stream->read();
    }
    EXPECT_EQ(client.take(), fmt::format("{0}:413. {0}:inactive", id));
  }
}

TEST_F(Http2StreamsTest, AnsweringAFailedWriteWithAVoidWriteComesToAnEnd) {
  const Ref<Http2StreamChannel> stream = begin(true);
  stream->config().setAutoRead(false);
  server.streams[0]->writeAndFlush(response("204", true));
  exchange();
  int errors = 0;
  client.onWord = [&](ChannelHandlerContext& ctx, const std::string& word) {
    if (word.find("Exception") != word.npos && ++errors < 10) ctx.writeAndFlush(dataFrame("x"), ctx.voidPromise());
  };
  stream->writeAndFlush(dataFrame("late"), stream->voidPromise());
  client.onWord = nullptr;
  EXPECT_EQ(errors, 2);  // The first answer is taken before the output shuts.
  stream->read();
  EXPECT_THAT(client.take(), EndsWith("1:204. 1:inactive"));
}

TEST_F(Http2StreamsTest, TheConnectionKeepsReadingWithAutoReadOff) {
  struct ReadCounter final : ChannelHandler {
    void read(ChannelHandlerContext& ctx) override { ++reads; }
    int reads = 0;
  };
  const auto counter = make<ReadCounter>();
  server.channel.config().setAutoRead(false);
  server.channel.pipeline().addFirst(counter);
  begin();
  EXPECT_EQ(counter->reads, 1);
}

TEST_F(Http2StreamsTest, AStatusBelow100IsMalformed) {
  begin();
  server.streams[0]->write(response("099", false));
  server.streams[0]->writeAndFlush(dataFrame("body", true));
  exchange();
  EXPECT_EQ(client.take(), "1:error(1) 1:inactive");
}

TEST_F(Http2StreamsTest, AWholeResponseThatIsUnreadIsDeliveredWhenTheConnectionCloses) {
  const Ref<Http2StreamChannel> whole = begin(true), cut = begin(true);
  whole->config().setAutoRead(false);
  cut->config().setAutoRead(false);
  for (const bool ends : {true, false}) {
    server.streams[ends ? 0 : 1]->write(response("200", false));
    server.streams[ends ? 0 : 1]->writeAndFlush(dataFrame("body", ends));
  }
  exchange();
  client.channel.close();
  const std::string words = client.take();
  EXPECT_THAT(words, testing::AllOf(HasSubstr("1:200 1:body."), HasSubstr("1:inactive"), HasSubstr("3:inactive")));
  EXPECT_THAT(words, testing::Not(HasSubstr("3:200")));
  EXPECT_THROW(client.open(), IOException);
}

TEST_F(Http2StreamsTest, AGracefulCloseFinishesOpenStreamsAndRefusesNewOnes) {
  begin(true);
  const ChannelFuture closed = server.channel.pipeline().close();
  client.open()->writeAndFlush(request("/late", true));
  exchange();
  EXPECT_EQ(client.take(), "3:goaway goaway(0) 3:inactive");
  EXPECT_EQ(outcomeOf(client.open()->writeAndFlush(request("/later", true))), "Http2FrameStreamException");
  EXPECT_FALSE(closed.isDone());
  server.streams[0]->writeAndFlush(response("204", true));
  exchange();
  EXPECT_TRUE(closed.isSuccess());
  EXPECT_THAT(client.take(), EndsWith("1:204. 1:inactive"));
  EXPECT_FALSE(client.channel.isOpen());
}

TEST_F(Http2StreamsTest, ADrainSendsGoAwayAndClosesWithTheLastStream) {
  begin(true);
  server.channel.pipeline().fireUserEventTriggered(ChannelDrainEvent());
  exchange();
  EXPECT_EQ(client.take(), "goaway(0) ping(7237954656589672039) goaway(0)");
  server.holdFlushes = true;
  server.streams[0]->writeAndFlush(response("204", true));
  server.channel.advanceTimeBy(1min);
  exchange();
  EXPECT_TRUE(server.channel.isOpen()) << "a slow reader has until the drain's own deadline";
  server.holdFlushes = false;
  server.channel.pipeline().context<Http2FrameCodec>()->flush();
  exchange();
  EXPECT_EQ(client.take(), "1:204. 1:inactive");
  EXPECT_FALSE(server.channel.isOpen());
}

TEST_F(Http2StreamsTest, AGoAwayWithAnErrorCodeEndsTheConnectionOfItsWriter) {
  begin();
  client.open()->writeAndFlush(request("/late", true));
  EXPECT_TRUE(server.channel.writeAndFlush(make<Http2GoAwayFrame>(Http2Error::kInternalError)).isSuccess());
  exchange();
  EXPECT_EQ(server.take(), "1:inactive");
  EXPECT_FALSE(server.channel.isOpen());
  EXPECT_EQ(client.take(), "3:goaway goaway(2) 3:inactive");
  EXPECT_TRUE(client.streams[0]->isOpen());
}

TEST_F(Http2StreamsTest, AnHttp2ExceptionThatNoHandlerTakesResetsItsStream) {
  const LogCapture logs;
  begin();
  server.passesStreamErrorsOn = true;
  server.streams[0]->pipeline().fireExceptionCaught(IllegalStateException("only logged"));
  exchange();
  EXPECT_EQ(logs.count("only logged"), 1);
  EXPECT_EQ(client.take(), "");
  server.streams[0]->pipeline().fireExceptionCaught(
      Exception("wrapped", Http2Exception(Http2Error::kConnectError, "a cause")));
  exchange();
  EXPECT_EQ(client.take(), "1:reset(10) 1:inactive");
}

TEST_F(Http2StreamsTest, EachUnfinishedStreamIsToldWhyTheConnectionFailed) {
  const LogCapture logs;
  client.passesStreamErrorsOn = true;
  begin()->config().setAutoRead(false);
  begin();
  begin();  // This one waits for its turn.
  server.streams[0]->writeAndFlush(response("413", true));
  exchange();
  client.channel.pipeline().fireExceptionCaught(IOException("why"));
  EXPECT_EQ(client.take(), "3:IOException: why 5:IOException: why IOException: why");
  EXPECT_EQ(logs.count("why"), 0);
}

TEST_F(Http2StreamsTest, AFailedHandshakeIsSuchAFailureToo) {
  begin();
  server.channel.pipeline().fireUserEventTriggered(SslHandshakeCompletionEvent(IOException("too slow")));
  server.channel.pipeline().fireExceptionCaught(IOException("again"));
  EXPECT_EQ(server.take(), "1:IOException: too slow IOException: again");
}

TEST_F(Http2StreamsTest, AGracefulCloseHasADeadline) {
  begin();
  const ChannelFuture closed = server.channel.pipeline().close();
  server.channel.advanceTimeBy(5s);
  EXPECT_EQ(server.take(), "1:inactive");
  EXPECT_TRUE(closed.isSuccess());
}

TEST_F(Http2StreamsTest, AHandlerMayCloseTheConnectionInsideARead) {
  client.onWord = [](ChannelHandlerContext& ctx, const std::string& word) {
    if (word == "1:200") ctx.channel().parent()->close();
  };
  begin();
  server.streams[0]->writeAndFlush(response("200", false));
  exchange();
  EXPECT_EQ(client.take(), "1:200 1:inactive");
  EXPECT_EQ(server.take(), "goaway(0)");
}

TEST_F(Http2StreamsTest, WritingLeavesAFrameUnchanged) {
  const Ref<Http2HeadersFrame> head = request("/shared", false);
  const Ref<Http2DataFrame> data = dataFrame("body", true);
  for (int i = 0; i < 2; ++i) {
    const Ref<Http2StreamChannel> stream = client.open();
    stream->write(head);
    stream->writeAndFlush(data);
    exchange();
  }
  EXPECT_EQ(server.take(), "1:/shared 1:body. 3:/shared 3:body.");
  EXPECT_FALSE(head->stream() || data->stream());
  EXPECT_EQ(data->content().readableView(), "body");
}

int64_t countOpen(const Http2End& end) {
  return std::ranges::count_if(end.streams, [](const auto& stream) { return stream->isOpen(); });
}

TEST_F(Http2StreamsTest, StreamsThatAServerAnswersWithoutReadingAreBoundedAndEndWithTheConnection) {
  server.onWord = [](ChannelHandlerContext& ctx, const std::string& word) {
    if (!word.ends_with(":/")) return;
    ctx.channel().config().setAutoRead(false);
    ctx.writeAndFlush(response("401", true));
  };
  for (int i = 0; i < 300; ++i) {
    const Ref<Http2StreamChannel> stream = client.open();
    stream->write(request("/", false));
    stream->writeAndFlush(dataFrame("x", true));
    exchange();
  }
  EXPECT_EQ(countOpen(server), 100);
  server.channel.close();
  EXPECT_EQ(countOpen(server), 0);
  EXPECT_EQ(server.body, std::string(300, 'x'));
  for (const Ref<Http2StreamChannel>& stream : server.streams) ASSERT_EQ(stream->refCnt(), 1);
}

TEST_F(Http2StreamsTest, StreamsThatThePeerEndsAndResetsWithoutAnErrorEndWithTheConnection) {
  server.onStream = [](Channel& stream) { stream.config().setAutoRead(false); };
  for (int i = 0; i < 2; ++i) {
    const Ref<Http2StreamChannel> stream = begin();
    server.streams.back()->write(response("200", false));
    server.streams.back()->writeAndFlush(dataFrame(std::string(100'000, 'x')));
    stream->config().setAutoRead(false);
    stream->writeAndFlush(dataFrame("x", true));
    exchange();
    stream->writeAndFlush(make<Http2ResetFrame>(Http2Error::kNoError));
    exchange();
  }
  ASSERT_EQ(countOpen(server), 2);
  server.channel.close();
  for (const Ref<Http2StreamChannel>& stream : server.streams) ASSERT_EQ(stream->refCnt(), 1);
}

TEST_F(Http2StreamsTest, APausedStreamWaitsWhileTheConnectionGoesOn) {
  const Ref<Http2StreamChannel> stream = begin();
  ReadPause pause = server.streams[0]->pauseReading();
  const ChannelFuture sent = stream->writeAndFlush(dataFrame(std::string(200'000, 'x'), true));
  client.channel.writeAndFlush(make<Http2PingFrame>(7));
  server.streams[0]->read();
  exchange();
  EXPECT_EQ(server.take(), "ping(7)");
  EXPECT_FALSE(sent.isDone());
  pause.release();
  exchange();
  EXPECT_EQ(server.body.size(), 200'000);
}

TEST_F(Http2StreamsTest, TheEndOfAStreamWaitsForAPause) {
  ReadPause pause;
  client.onWord = [&](ChannelHandlerContext& ctx, const std::string& word) {
    if (word == "1:200.") pause = ctx.pauseReading();
  };
  begin(true);
  server.streams[0]->writeAndFlush(response("200", true));
  exchange();
  EXPECT_EQ(client.take(), "1:200.");
  pause.release();
  EXPECT_EQ(client.take(), "1:inactive");
}

TEST_F(Http2StreamsTest, APausedConnectionReadsOnlyWhileDataWaitsForAWindowAndOnlySoMuch) {
  begin(true)->config().setAutoRead(false);
  const ReadPause pause = server.channel.channel().pauseReading();
  EXPECT_TRUE(server.channel.channel().isReadPaused());
  server.streams[0]->write(response("200", false));
  server.streams[0]->writeAndFlush(dataFrame(std::string(200'000, 'x'), true));
  exchange();
  EXPECT_FALSE(server.channel.channel().isReadPaused());
  for (int i = 0; i < 1024; ++i) client.channel.writeAndFlush(make<Http2PingFrame>(i));
  exchange();
  EXPECT_TRUE(server.channel.channel().isReadPaused());
}

TEST_F(Http2StreamsTest, StreamsLearnOfADrainOnce) {
  struct Listener final : ChannelHandler {
    bool isSharable() const override { return true; }
    void userEventTriggered(ChannelHandlerContext& ctx, Message event) override {
      drains += event.is<ChannelDrainEvent>();
    }
    int drains = 0;
  };
  const auto listener = make<Listener>();
  begin();
  server.streams[0]->pipeline().addFirst(listener);
  server.channel.channel().drain();
  exchange();
  EXPECT_EQ(listener->drains, 1);
  EXPECT_TRUE(server.streams[0]->isDraining());
  server.streams[0]->pipeline().addFirst(listener);
  exchange();
  EXPECT_EQ(listener->drains, 2);
}

TEST(Http2DrainTest, ACodecThatIsAddedToADrainingConnectionSendsGoAwayAndCloses) {
  EmbeddedChannel channel;
  channel.channel().drain();
  channel.pipeline().addLast(Http2FrameCodecBuilder::forServer().build());
  channel.runPendingTasks();
  Http2End client(Http2FrameCodecBuilder::forClient());
  while (const auto bytes = channel.readOutbound<ByteBuf>()) client.receive(bytes->readableView());
  EXPECT_EQ(client.take(), "goaway(0)");
  channel.advanceTimeBy(2s);
  channel.runScheduledPendingTasks();
  EXPECT_FALSE(channel.isOpen());
}

// Its frames share their bytes, so the limit is reached without that much memory.
struct SixteenMib {
  Ref<Http2DataFrame> operator()() const { return make<Http2DataFrame>(bytes.slice()); }
  const ByteBuf bytes = Unpooled::copiedBuffer(std::string(16 << 20, 'x'));
};

TEST_F(Http2StreamsTest, StreamsShareTheDefaultWriteLimit) {
  const std::array streams = {begin(), begin()};
  const SixteenMib sixteenMib;
  int32_t accepted = 0;
  while (accepted < 40 &&
         !streams[accepted % 2]->writeAndFlush(sixteenMib()).cause().is<WriteBufferOverflowException>()) {
    ++accepted;
  }
  EXPECT_EQ(accepted, 16);
}

TEST(Http2FrameCodecTest, KeepsTheDefaultWriteLimitWithoutStreamChannels) {
  const Ref<Http2FrameCodec> codec = Http2FrameCodecBuilder::forClient().build();
  EmbeddedChannel channel(codec);
  const Ref<Http2FrameStream> stream = codec->newStream();
  channel.write(request("/", false)->stream(stream));
  const SixteenMib sixteenMib;
  int32_t accepted = 0;
  while (accepted < 40 && !channel.write(sixteenMib()->stream(stream)).cause().is<WriteBufferOverflowException>())
    ++accepted;
  EXPECT_EQ(accepted, 16);
  EXPECT_FALSE(channel.isOpen());
}

TEST_F(Http2StreamsTest, PingsAreAnswered) {
  EXPECT_TRUE(client.channel.writeAndFlush(make<Http2PingFrame>(-2)).isSuccess());
  exchange();
  EXPECT_EQ(server.take() + " " + client.take(), "ping(-2) pong(-2)");
}

TEST_F(Http2StreamsTest, MisuseFailsTheWrite) {
  EXPECT_EQ(outcomeOf(client.open()->writeAndFlush("text")), "UnsupportedMessageTypeException");
  EXPECT_EQ(outcomeOf(client.open()->writeAndFlush(dataFrame("no headers"))), "IllegalArgumentException");
  EXPECT_EQ(outcomeOf(begin(true)->writeAndFlush(dataFrame("after the end"))), "IllegalStateException");
  EXPECT_EQ(outcomeOf(server.streams[0]->writeAndFlush(dataFrame("no headers"))), "IllegalArgumentException");
  EXPECT_EQ(outcomeOf(server.open()->writeAndFlush(request("/", true))), "IllegalStateException");
  EXPECT_EQ(outcomeOf(client.channel.writeAndFlush(dataFrame("no stream"))), "IllegalArgumentException");
  for (const auto& [name, value] : {std::pair("a", "b\r\nc: d"), {"a b", "c"}, {"Connection", "close"}, {":", "a"}}) {
    EXPECT_THROW(Http2Headers().add(name, value), IllegalArgumentException) << name;
  }
}

TEST_F(Http2StreamsTest, AWriteAfterTheEndDoesNotLoseTheResponse) {
  EXPECT_EQ(outcomeOf(begin(true)->writeAndFlush(dataFrame("", true))), "IllegalStateException");
  exchange();
  server.streams[0]->writeAndFlush(response("200", true));
  exchange();
  EXPECT_EQ(client.take(), "1:200. 1:inactive");

  client.onWord = [](ChannelHandlerContext& ctx, const std::string& word) {
    if (word.find("IllegalState") != word.npos) ctx.writeAndFlush(dataFrame("x"), ctx.voidPromise());
  };
  const Ref<Http2StreamChannel> stubborn = begin(true);
  stubborn->writeAndFlush(dataFrame("x"), stubborn->voidPromise());
  EXPECT_FALSE(stubborn->isOpen());
}

// Writes down each HttpObject.
struct Transcript final : ChannelHandler {
  bool isSharable() const override { return true; }
  void channelRead(ChannelHandlerContext& ctx, Message msg) override {
    if (const auto* head = msg.as<HttpMessage>())
      text += head->toString() + "|" + std::string(head->headers().wireText());
    if (const auto* piece = msg.as<HttpContent>()) text += piece->content().readableView();
    if (const auto* last = msg.as<LastHttpContent>()) text += "|" + std::string(last->trailingHeaders().wireText());
  }
  std::string text;
};

class Http2ObjectCodecTest : public Http2StreamsTest {
 protected:
  Http2ObjectCodecTest() {
    client.onStream = [&](Channel& ch) {
      ch.pipeline().addLast(make<Http2StreamFrameToHttpObjectCodec>(false), responses);
    };
    server.onStream = [&](Channel& ch) {
      ch.pipeline().addLast(make<Http2StreamFrameToHttpObjectCodec>(true), requests);
    };
  }

  const Ref<Transcript> requests = make<Transcript>();
  const Ref<Transcript> responses = make<Transcript>();
};

TEST_F(Http2ObjectCodecTest, TranslatesBothWays) {
  const auto post = make<DefaultFullHttpRequest>(HttpVersion::kHttp11, HttpMethod::kPost, "https://me@h:1?q#f");
  post->headers()
      .add("Connection", "hop")
      .add("Hop", "1")
      .add("Cookie", "a=1")
      .add("cookie", "b=2")
      .add("TE", "gzip, trailers");
  post->content().writeBytes("body");
  post->trailingHeaders().add("Sum", "1");
  client.open()->writeAndFlush(post);
  exchange();
  EXPECT_EQ(requests->text,
            "POST /?q HTTP/1.1|host: h:1\r\nte: trailers\r\ncookie: a=1; b=2\r\nx-http2-scheme: https\r\n"
            "x-http2-stream-id: 1\r\ntransfer-encoding: chunked\r\nbody|sum: 1\r\n");

  Channel& stream = *server.streams[0];
  stream.write(make<DefaultFullHttpResponse>(HttpVersion::kHttp11, HttpResponseStatus::kContinue));
  const auto head = make<DefaultHttpResponse>(HttpVersion::kHttp11, HttpResponseStatus::kOk);
  head->headers().add("Content-Length", "2");
  stream.write(head);
  stream.write(Unpooled::copiedBuffer("hi"));
  stream.writeAndFlush(LastHttpContent::emptyLastContent());
  exchange();
  EXPECT_EQ(responses->text,
            "HTTP/1.1 100 Continue|x-http2-stream-id: 1\r\n|HTTP/1.1 200 OK|content-length: 2\r\nx-http2-stream-id: "
            "1\r\nhi|");
}

TEST_F(Http2ObjectCodecTest, AnInterimResponseMayComeInPartsAsAProxyForwardsIt) {
  begin(true);
  Channel& stream = *server.streams[0];
  const auto hints = make<DefaultHttpResponse>(HttpVersion::kHttp11, HttpResponseStatus::valueOf(103));
  hints->headers().add("link", "</a>").add("content-length", "0");
  stream.write(hints);
  const ChannelFuture ended = stream.writeAndFlush(LastHttpContent::emptyLastContent());
  stream.write(make<DefaultHttpResponse>(HttpVersion::kHttp11, HttpResponseStatus::kContinue));
  stream.write(make<DefaultHttpResponse>(HttpVersion::kHttp11, HttpResponseStatus::kNoContent));
  stream.writeAndFlush(LastHttpContent::emptyLastContent());
  exchange();
  EXPECT_TRUE(ended.isSuccess());
  EXPECT_EQ(responses->text,
            "HTTP/1.1 103 Early Hints|link: </a>\r\nx-http2-stream-id: 1\r\n|HTTP/1.1 100 Continue|x-http2-stream-id: "
            "1\r\n|HTTP/1.1 204 No Content|x-http2-stream-id: 1\r\n|");
  EXPECT_EQ(client.take(), "1:inactive");
}

TEST_F(Http2ObjectCodecTest, AContinueMayHaveALengthAndAValueMayHaveBlanksAround) {
  begin(true);
  client.receive(frame(kHeaders, kEndHeaders, 1, field(":status", "100") + field("content-length", "0")) +
                 frame(kHeaders, kEndHeaders, 1, field(":status", "200") + field("a", " b c\t")) +
                 frame(kData, kEndStream, 1, "hi"));
  EXPECT_EQ(responses->text,
            "HTTP/1.1 100 Continue|content-length: 0\r\nx-http2-stream-id: 1\r\n|HTTP/1.1 200 OK|a: b c\r\n"
            "x-http2-stream-id: 1\r\ntransfer-encoding: chunked\r\nhi|");
}

TEST_F(Http2ObjectCodecTest, ALengthThatNobodyCheckedIsNotPassedOn) {
  const Ref<Http2StreamChannel> stream = client.open();
  stream->write(make<Http2HeadersFrame>(Http2Headers().method("CONNECT").authority("h:1").add("content-length", "0")));
  stream->writeAndFlush(dataFrame("more", true));
  exchange();
  EXPECT_EQ(requests->text,
            "CONNECT h:1 HTTP/1.1|host: h:1\r\nx-http2-stream-id: 1\r\ntransfer-encoding: chunked\r\nmore|");
}

TEST_F(Http2ObjectCodecTest, TrailersCannotChangeTheFraming) {
  begin()->writeAndFlush(
      make<Http2HeadersFrame>(Http2Headers().add("content-length", "0").add("trailer", "a").add("a", "b"), true));
  exchange();
  EXPECT_THAT(requests->text, EndsWith("|a: b\r\n"));
}

Ref<FullHttpResponse> answerWith(std::string_view name, std::string_view value, int32_t code = 200) {
  auto answer = make<DefaultFullHttpResponse>(HttpVersion::kHttp11, HttpResponseStatus::valueOf(code),
                                              Unpooled::copiedBuffer("hi"));
  answer->headers().add(name, value);
  return answer;
}

TEST_F(Http2ObjectCodecTest, AWholeResponseOfTheWrongLengthFailsAndResetsItsStream) {
  for (const std::string_view length : {"1", "3", "two"}) {
    begin(true);
    const ChannelFuture sent = server.streams.back()->write(answerWith("content-length", length));
    exchange();
    EXPECT_THAT(sent.cause().what(), HasSubstr("Content-Length"));
    EXPECT_THAT(client.take(), HasSubstr("reset(2)"));
    EXPECT_FALSE(server.streams.back()->isOpen());
  }
  EXPECT_EQ(responses->text, "");
}

TEST_F(Http2ObjectCodecTest, EachPartOfARequestCountsAgainstItsLength) {
  for (const int32_t length : {1, 3, 5, 4}) {
    const auto head = make<DefaultHttpRequest>(HttpVersion::kHttp11, HttpMethod::kPut, "http://h/");
    head->headers().addInt("content-length", length);
    const Ref<Http2StreamChannel> stream = client.open();
    stream->writeAndFlush(head);
    const ChannelFuture first = stream->writeAndFlush(Unpooled::copiedBuffer("ab"));
    const ChannelFuture last = stream->writeAndFlush(make<DefaultLastHttpContent>(Unpooled::copiedBuffer("cd")));
    exchange();
    EXPECT_EQ(first.isSuccess(), length > 1);
    EXPECT_EQ(last.isSuccess(), length == 4);
    EXPECT_EQ(stream->isOpen(), length == 4);
  }
}

TEST_F(Http2ObjectCodecTest, ALengthDoesNotBindATunnelOrABodyThatIsLeftOut) {
  for (const auto& [method, code] : {std::pair("HEAD", 200), {"GET", 204}, {"GET", 304}, {"CONNECT", 200}}) {
    const auto asked = make<DefaultFullHttpRequest>(HttpVersion::kHttp11, HttpMethod::valueOf(method), "h:1");
    if (asked->method() == HttpMethod::kConnect) {
      asked->headers().add("content-length", "9");
    } else {
      asked->setUri("http://h/");
    }
    client.open()->writeAndFlush(asked);
    exchange();
    server.streams.back()->write(answerWith("content-length", "7", 103));
    const ChannelFuture sent = server.streams.back()->writeAndFlush(answerWith("content-length", "9", code));
    exchange();
    EXPECT_TRUE(sent.isSuccess()) << method << code;
  }
}

TEST_F(Http2ObjectCodecTest, ATransferCodingIsRefusedAndAnotherResponseCanBeWritten) {
  begin(true);
  Channel& stream = *server.streams[0];
  for (const std::string_view codings : {"gzip", "identity, gzip, chunked"}) {
    EXPECT_THAT(stream.writeAndFlush(answerWith("transfer-encoding", codings)).cause().what(),
                HasSubstr("cannot carry the transfer coding"));
  }
  stream.writeAndFlush(answerWith("transfer-encoding", "Identity, Chunked", 502));
  exchange();
  EXPECT_THAT(responses->text, testing::StartsWith("HTTP/1.1 502"));
}

TEST_F(Http2ObjectCodecTest, TheAnswerToHeadHasNoBody) {
  client.open()->writeAndFlush(make<DefaultFullHttpRequest>(HttpVersion::kHttp11, HttpMethod::kHead, "http://h/"));
  exchange();
  const auto answer =
      make<DefaultFullHttpResponse>(HttpVersion::kHttp11, HttpResponseStatus::kOk, Unpooled::copiedBuffer("hi"));
  answer->headers().add("content-length", "2");
  server.streams[0]->writeAndFlush(answer);
  exchange();
  EXPECT_EQ(responses->text, "HTTP/1.1 200 OK|content-length: 2\r\nx-http2-stream-id: 1\r\n|");
}

}  // namespace
}  // namespace netty::test
