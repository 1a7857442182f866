// Frames made by hand against our server.
#include <nghttp2/nghttp2.h>

#include <cstdlib>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "netty_cpp/tests/handler/http2/http2_end.h"
#include "netty_cpp/tests/handler/http2/raw_frames.h"
#include "netty_cpp/tests/support/log_capture.h"
#include "netty_cpp/tests/support/repeat.h"
#include "netty_cpp/transport/channel_shutdown_events.h"
#include "netty_cpp/util/format.h"

namespace netty::test {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;
using testing::EndsWith;
using testing::HasSubstr;

// POST http://h/, from HPACK's static table.
const std::string kPost = "\x83\x86\x84\x01\x01h";

class Http2LimitsTest : public testing::Test {
 protected:
  Http2LimitsTest() { server.receive("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + frame(kSettings, 0, 0)); }

  // Gives the errors and the headers that the server sends back.
  std::string answerTo(const std::string& input) {
    server.receive(input);
    std::string words;
    for (const RawFrame& sent : reader.read(server.takeWire())) {
      if (sent.type == kGoAway) words += fmt::format(" GOAWAY({})", sent.numberAt(4));
      if (sent.type == kReset) words += fmt::format(" {}:RST({})", sent.stream, sent.numberAt(0));
      if (sent.type == kHeaders) words += fmt::format(" {}:{}", sent.stream, sent.fields.at(0).second);
    }
    return words.empty() ? words : words.substr(1) + (server.channel.isOpen() ? "" : " closed");
  }

  std::string post(const std::string& fields = "") {
    return frame(kHeaders, kEndHeaders, lastStream += 2, kPost + fields);
  }
  std::string reset(int64_t code) const { return frame(kReset, 0, lastStream, bigEndian(code)); }
  std::string cancelledPosts(int count) {
    std::string frames;
    for (int i = 0; i < count; ++i) {
      frames += post();
      frames += reset(8);
    }
    return frames;
  }

  static constexpr std::string_view kCalmDown = "GOAWAY(11) closed";
  Http2End server{Http2FrameCodecBuilder::forServer()};
  RawFrameReader reader;
  int32_t lastStream = -1;
};

TEST_F(Http2LimitsTest, AnHttp1RequestEndsTheConnection) {
  Http2End fresh(Http2FrameCodecBuilder::forServer());
  fresh.receive("GET / HTTP/1.1\r\n\r\n");
  EXPECT_EQ(fresh.take(), "error(1)");
  EXPECT_FALSE(fresh.channel.isOpen());
}

TEST_F(Http2LimitsTest, AFaultOfTheConnectionEndsItAndItsStreams) {
  EXPECT_EQ(answerTo(post() + frame(kPing, 0, 0, "short")), "GOAWAY(6) closed");
  EXPECT_EQ(server.take(), "1:/ 1:failed(6) error(6) 1:inactive");
}

TEST_F(Http2LimitsTest, AMalformedMessageEndsOnlyItsStream) {
  EXPECT_EQ(answerTo(post(field("a", "b\r\nc: d"))), "1:RST(1)");
  EXPECT_EQ(answerTo(post(field("transfer-encoding", "chunked"))), "3:RST(1)");
  EXPECT_EQ(answerTo(post(field("content-length", "5")) + frame(kData, kEndStream, 5, "abc")), "5:RST(1)");
  EXPECT_EQ(server.take(), "5:/ 5:error(1) 5:inactive");
}

TEST_F(Http2LimitsTest, AHeaderListOver8192Gets431) {
  // The pseudo-headers count 167, and each of these 160.
  const std::string fields = repeat(field("ab", std::string(126, 'x')), 49);
  EXPECT_EQ(answerTo(post(fields + field(std::string(27, 'b'), std::string(126, 'x')))), "");
  EXPECT_EQ(answerTo(post(fields + field(std::string(28, 'b'), std::string(126, 'x')))), "3:431 3:RST(0)");
  EXPECT_EQ(server.take(), "1:/");
}

TEST_F(Http2LimitsTest, AHeaderListThatNeverEndsEndsTheConnection) {
  const std::string more = frame(kContinuation, 0, 1, repeat(field("ab", std::string(126, 'x')), 100));
  EXPECT_EQ(answerTo(frame(kHeaders, 0, 1, kPost) + repeat(more, 9)), kCalmDown);
}

TEST_F(Http2LimitsTest, TheStreamAfter100IsRefused) {
  std::string frames;
  for (int i = 0; i < 101; ++i) frames += post();
  EXPECT_EQ(answerTo(frames), "201:RST(7)");
  EXPECT_EQ(server.streams.size(), 100U);
}

TEST_F(Http2LimitsTest, ResetsAreLimitedTo200In30Seconds) {
  EXPECT_EQ(answerTo(cancelledPosts(200)), "");
  server.channel.advanceTimeBy(30s);
  EXPECT_EQ(answerTo(cancelledPosts(200)), "");
  EXPECT_EQ(answerTo(cancelledPosts(1)), kCalmDown);
}

TEST_F(Http2LimitsTest, ProvokedResetsCountButTheApplicationsDoNot) {
  server.onStream = [](Channel& stream) { stream.close(); };
  for (int i = 0; i < 201; ++i) ASSERT_THAT(answerTo(post()), EndsWith("RST(8)"));
  for (int i = 0; i < 200; ++i) ASSERT_THAT(answerTo(post(field("Upper", "case"))), EndsWith("RST(1)"));
  EXPECT_THAT(answerTo(post(field("Upper", "case"))), EndsWith(std::string(kCalmDown)));
}

TEST_F(Http2LimitsTest, APeerThatPingsAndNeverReadsIsDropped) {
  const std::string ping = frame(kPing, 0, 0, "12345678");
  server.holdFlushes = true;
  server.channel.config().setWriteBufferWaterMark({1, 1});
  server.receive(ping);
  server.receive(repeat(ping, 10'000));
  EXPECT_THAT(server.take(), testing::Not(testing::HasSubstr("error")));
  server.receive(ping + ping);
  EXPECT_THAT(server.take(), EndsWith("error(11)"));
  server.channel.advanceTimeBy(3s);
  server.channel.runPendingTasks();
  EXPECT_FALSE(server.channel.isOpen());
}

TEST_F(Http2LimitsTest, TwoEmptyDataFramesInARowAreTheMost) {
  const std::string empty = frame(kData, 0, 1);
  EXPECT_EQ(answerTo(post() + empty + empty + frame(kData, 0, 1, "x") + empty + empty), "");
  EXPECT_EQ(answerTo(empty), kCalmDown);
}

// nghttp2 forbids any call after a fatal error, so the answer to the PING stays in its queue.
TEST_F(Http2LimitsTest, AfterAFatalErrorNothingIsSentButAGoAwayWithTheLastStream) {
  EXPECT_EQ(answerTo(post()), "");
  server.receive(post() + frame(kPing, 0, 0, "12345678") + repeat(frame(kData, 0, 1), 3));
  EXPECT_EQ(server.takeWire(), frame(kGoAway, 0, 0, "\0\0\0\x03\0\0\0\x0b"s));
}

TEST_F(Http2LimitsTest, AStreamPastAGoAwayThatIsStillQueuedIsNotServed) {
  EXPECT_EQ(answerTo(post()), "");
  server.channel.write(make<Http2GoAwayFrame>(Http2Error::kNoError));
  server.receive(post());
  server.channel.writeAndFlush(make<Http2GoAwayFrame>(Http2Error::kNoError));
  EXPECT_EQ(server.take(), "1:/");
  EXPECT_EQ(server.takeWire(), repeat(frame(kGoAway, 0, 0, "\0\0\0\x01\0\0\0\0"s), 2));
}

TEST_F(Http2LimitsTest, ALaterGoAwayNamesNoLaterStream) {
  EXPECT_EQ(answerTo(post()), "");
  server.channel.write(make<Http2GoAwayFrame>(Http2Error::kNoError));
  server.receive(cancelledPosts(201));
  EXPECT_THAT(server.takeWire(), testing::HasSubstr("\x07\0\0\0\0\0\0\0\0\x01\0\0\0\x0b"s));
}

TEST_F(Http2LimitsTest, NorDoesTheGoAwayForAFaultThatNghttp2Finds) {
  EXPECT_EQ(answerTo(post()), "");
  server.channel.write(make<Http2GoAwayFrame>(Http2Error::kNoError));
  server.receive(post() + frame(kPing, 0, 0, "short"));
  const std::vector<RawFrame> sent = reader.read(server.takeWire());
  ASSERT_EQ(sent.size(), 2U);
  EXPECT_EQ(sent[1].payload.substr(0, 8), bigEndian(1) + bigEndian(6));
}

TEST_F(Http2LimitsTest, SixteenSmallContinuationsAreTheMost) {
  const auto block = [](int32_t stream, int count) {
    return frame(kHeaders, 0, stream, kPost) + repeat(frame(kContinuation, 0, stream, field("a", "b")), count) +
           frame(kContinuation, kEndHeaders, stream);
  };
  EXPECT_EQ(answerTo(block(1, 16) + block(3, 16)), "");
  EXPECT_EQ(server.take(), "1:/ 3:/");
  EXPECT_EQ(answerTo(block(5, 17)), kCalmDown);
}

TEST_F(Http2LimitsTest, DataPastTheWindowIsRefused) {
  server.onStream = [](Channel& stream) { stream.config().setAutoRead(false); };
  EXPECT_EQ(answerTo(post() + repeat(frame(kData, 0, 1, std::string(16'384, 'x')), 4)), "1:RST(3)");
  EXPECT_EQ(server.body, "");
}

TEST_F(Http2LimitsTest, ABadWindowUpdateEndsOnlyItsStream) {
  EXPECT_EQ(answerTo(post() + frame(kWindowUpdate, 0, 1, bigEndian(INT32_MAX - 65'535))), "");
  EXPECT_EQ(answerTo(repeat(frame(kWindowUpdate, 0, 1, bigEndian(1)), 2)), "1:RST(3)");
  EXPECT_EQ(answerTo(post() + frame(kWindowUpdate, 0, 3, bigEndian(0))), "3:RST(1)");
}

TEST_F(Http2LimitsTest, AnEmptyEndNeedsNoWindow) {
  for (const bool resizesTable : {false, true}) {
    server.receive(frame(kSettings, 0, 0, bigEndian(4, 2) + bigEndian(2)) + post());
    server.streams.back()->write(response("200", false));
    server.streams.back()->writeAndFlush(dataFrame("ab"));
    answerTo(resizesTable ? frame(kSettings, 0, 0, bigEndian(1, 2) + bigEndian(0)) : "");
    EXPECT_TRUE(server.streams.back()->writeAndFlush(dataFrame("", true)).isSuccess());
    EXPECT_EQ(server.takeWire(),
              resizesTable ? frame(kHeaders, kEndHeaders | kEndStream, 3, "\x20") : frame(kData, kEndStream, 1));
  }
}

TEST_F(Http2LimitsTest, WhatCameBeforeAResetIsReadFirst) {
  server.onStream = [](Channel& stream) { stream.config().setAutoRead(false); };
  const std::string head = post();
  EXPECT_EQ(answerTo(head + frame(kData, 0, 1, "ab") + frame(kData, 0, 1, "cd") + reset(8)), "");
  EXPECT_EQ(server.take(), "1:reset(8)");
  server.streams[0]->read();
  EXPECT_EQ(server.take(), "1:/ 1:abcd 1:inactive");

  server.receive(cancelledPosts(1));
  server.channel.close();
  EXPECT_EQ(server.take(), "3:reset(8) 3:inactive");
}

TEST_F(Http2LimitsTest, AResetStreamWithUnreadInputKeepsItsPlace) {
  server.onStream = [](Channel& stream) { stream.config().setAutoRead(false); };
  EXPECT_EQ(answerTo(post()), "");
  EXPECT_EQ(answerTo(cancelledPosts(99)), "");
  EXPECT_EQ(answerTo(post()), "201:RST(7)");
  server.streams[1]->read();
  EXPECT_EQ(answerTo(post()), "");
  EXPECT_EQ(answerTo(post()), "205:RST(7)");
  EXPECT_EQ(server.streams.size(), 101U);
}

TEST_F(Http2LimitsTest, OneResetAfterEachCompleteResponseIsNotCounted) {
  for (int i = 0; i < 1000; ++i) {
    server.receive(post());
    if (i % 2 == 0) server.receive(frame(kData, kEndStream, lastStream));
    server.streams.back()->writeAndFlush(response("200", true));
    ASSERT_EQ(answerTo(reset(i % 3 == 0 ? 8 : 0)), fmt::format("{}:200", lastStream));
  }
  EXPECT_EQ(answerTo(repeat(reset(0), 200)), "");
  EXPECT_EQ(answerTo(reset(0)), kCalmDown);
}

TEST_F(Http2LimitsTest, CompleteResponsesExcuseNoRapidReset) {
  for (int i = 0; i < 300; ++i) {
    server.receive(frame(kHeaders, kEndHeaders | kEndStream, lastStream += 2, kPost));
    server.streams.back()->writeAndFlush(response("200", true));
  }
  answerTo("");
  for (int i = 0; i < 200; ++i) {
    server.receive(post());
    server.streams.back()->writeAndFlush(response("200", false));
    ASSERT_THAT(answerTo(reset(0)), EndsWith(":200"));
  }
  EXPECT_EQ(answerTo(cancelledPosts(1)), kCalmDown);
}

TEST_F(Http2LimitsTest, DataOnAClosedStreamGetsStreamClosedOnce) {
  EXPECT_EQ(answerTo(cancelledPosts(1) + repeat(frame(kData, 0, 1, "x"), 3)), "1:RST(5)");
  server.receive(post() + frame(kData, kEndStream, 3));
  server.streams.back()->writeAndFlush(response("204", true));
  EXPECT_EQ(answerTo(frame(kData, 0, 3, "x")), "3:204 3:RST(5)");
}

TEST_F(Http2LimitsTest, HeadersOnAClosedStreamEndTheConnection) {
  EXPECT_EQ(answerTo(cancelledPosts(1) + frame(kHeaders, kEndHeaders, 1, kPost)), "GOAWAY(5) closed");
}

TEST_F(Http2LimitsTest, StreamClosedCountsAsAProvokedReset) {
  lastStream = 999;
  std::string frames = post();
  for (int id = 1; id < 400; id += 2) frames += frame(kData, 0, id, "x");
  EXPECT_THAT(answerTo(frames), EndsWith("399:RST(5)"));
  EXPECT_EQ(answerTo(frame(kData, 0, 401, "x")), kCalmDown);
}

// That is more streams than the codec remembers, and more frames than nghttp2 1.67 ignores by default.
TEST_F(Http2LimitsTest, FramesThatCrossOurResetsAreIgnored) {
  server.onStream = [](Channel& stream) { stream.close(); };
  for (int i = 0; i < 500; ++i) ASSERT_THAT(answerTo(post()), EndsWith("RST(8)"));
  for (int id = 1; id <= lastStream; id += 2) {
    const std::string trailers = frame(kHeaders, kEndHeaders | kEndStream, id, field("a", "b"));
    ASSERT_EQ(answerTo(repeat(frame(kData, 0, id, std::string(1000, 'x')), 8) + trailers), "");
  }
  EXPECT_TRUE(server.channel.isOpen());
}

TEST_F(Http2LimitsTest, AMalformedHeaderIsNamed) {
  const LogCapture logs(InternalLogLevel::kDebug);
  EXPECT_EQ(answerTo(post(field("Upper", "case"))), "1:RST(1)");
  EXPECT_EQ(logs.count("the header 'Upper'"), 1) << logs.text();
  EXPECT_EQ(answerTo(post() + frame(kHeaders, kEndHeaders | kEndStream, 3, field("sum", "a\nb"))), "3:RST(1)");
  EXPECT_THAT(server.lastError, HasSubstr("the header 'sum' has a control character"));
}

TEST_F(Http2LimitsTest, ABlockOfHeadersHas60SecondsOfReading) {
  const auto wait = [this](int seconds) {
    while (seconds-- > 0) {
      server.channel.advanceTimeBy(1s);
      server.channel.runScheduledPendingTasks();
    }
  };
  const std::string first = post();
  server.receive(first.substr(0, 10));
  wait(59);
  EXPECT_EQ(answerTo(first.substr(10) + frame(kHeaders, 0, 3, kPost)), "");
  wait(30);
  ReadPause pause = server.channel.channel().pauseReading();
  wait(100);
  pause.release();
  wait(29);
  EXPECT_EQ(answerTo(frame(kContinuation, 0, 3, field("a", "b"))), "");
  wait(1);
  EXPECT_EQ(answerTo(""), kCalmDown);
}

TEST_F(Http2LimitsTest, ADrainServesTheRequestsThatCrossItsFirstGoAway) {
  server.takeWire();
  server.channel.channel().drain();
  const std::string ping = frame(kPing, 0, 0, "draining");
  EXPECT_EQ(server.takeWire(), frame(kGoAway, 0, 0, bigEndian(INT32_MAX) + bigEndian(0)) + ping);
  server.receive(post() + frame(kPing, kAck, 0, "draining"));
  EXPECT_EQ(server.takeWire(), frame(kGoAway, 0, 0, bigEndian(1) + bigEndian(0)));
  server.receive(post() + frame(kData, kEndStream, 1));
  EXPECT_EQ(server.take(), "1:/ 1:.");
  server.streams[0]->writeAndFlush(response("204", true));
  EXPECT_EQ(answerTo(""), "1:204 closed");
}

TEST_F(Http2LimitsTest, ADrainWaitsTwoSecondsForItsPing) {
  server.channel.channel().drain();
  EXPECT_EQ(answerTo(""), "GOAWAY(0)");
  server.channel.advanceTimeBy(1s);
  EXPECT_EQ(answerTo(""), "");
  server.channel.advanceTimeBy(1s);
  EXPECT_EQ(answerTo(""), "GOAWAY(0) closed");
}

TEST_F(Http2LimitsTest, AConnectionWithNoStreamGoesAwayHoweverItPings) {
  const auto pingFor = [&](int seconds) {
    std::string words;
    for (int i = 0; i < seconds; ++i) {
      server.channel.advanceTimeBy(1s);
      server.channel.runPendingTasks();
      words += answerTo(server.channel.isOpen() && i % 50 == 0 ? frame(kPing, 0, 0, "12345678") : "");
      if (!server.channel.isOpen()) break;
    }
    return words;
  };
  EXPECT_EQ(pingFor(70), "");
  server.receive(post());
  EXPECT_EQ(pingFor(200), "");
  server.receive(frame(kData, kEndStream, 1));
  server.streams[0]->writeAndFlush(response("204", true));
  EXPECT_EQ(pingFor(70), "1:204");
  server.receive(frame(kWindowUpdate, 0, 0, bigEndian(1)));
  EXPECT_EQ(pingFor(74), "");
  EXPECT_EQ(pingFor(22), "GOAWAY(0)GOAWAY(0) closed");
}

TEST_F(Http2LimitsTest, AWindowUpdateWithNoStreamWidensTheConnectionsWindow) {
  server.takeWire();
  EXPECT_TRUE(server.channel.writeAndFlush(make<Http2WindowUpdateFrame>(5000)).isSuccess());
  EXPECT_EQ(server.takeWire(), frame(kWindowUpdate, 0, 0, bigEndian(5000)));
  EXPECT_TRUE(server.channel.writeAndFlush(make<Http2WindowUpdateFrame>(INT32_MAX)).isSuccess());
  EXPECT_EQ(server.takeWire(), frame(kWindowUpdate, 0, 0, bigEndian(INT32_MAX - 5000 - (1 << 20))));
}

TEST(Nghttp2Test, TakesNoValueOver64KibAndSendsNoBlockThatLarge) {
  const Http2Settings roomy = Http2Settings().maxHeaderListSize(1 << 20).maxFrameSize(1 << 20);
  Http2End client(Http2FrameCodecBuilder::forClient()),
      server(Http2FrameCodecBuilder::forServer().initialSettings(roomy));
  carry(client, server);
  for (const size_t size : {65'000, 65'536}) {
    const Ref<Http2HeadersFrame> head = request("/", true);
    head->headers().add("a", std::string(size, 'x'));
    client.open()->writeAndFlush(head);
    carry(client, server);
  }
  EXPECT_EQ(client.take(), "3:error(2) 3:inactive");
  server.receive(frame(kHeaders, kEndHeaders | kEndStream, 5, kPost + field("a", std::string(65'536, 'x'))));
  EXPECT_EQ(server.take(), "1:/. 5:/.");
  server.receive(frame(kHeaders, kEndHeaders | kEndStream, 7, kPost + field("a", std::string(65'537, 'x'))));
  EXPECT_THAT(server.take(), HasSubstr(" error(9)"));
}

// tests/handler/http2/other_nghttp2 sets the variable, so that it cannot pass on the system's library.
TEST(Nghttp2Test, IsTheVersionThatWasAskedFor) {
  const char* wanted = std::getenv("NETTY_TEST_NGHTTP2_VERSION");
  EXPECT_STREQ(nghttp2_version(0)->version_str, wanted != nullptr ? wanted : NGHTTP2_VERSION);
}

TEST(Http2FrameLoggerTest, LogsWhatTheCodecReadsAndWhatItAnswers) {
  const LogCapture logs;
  Http2End server(Http2FrameCodecBuilder::forServer().frameLogger(Http2FrameLogger(LogLevel::kInfo, "wire")));
  server.receive(std::string(Http2CodecUtil::kConnectionPreface) + frame(kSettings, 0, 0) +
                 frame(kHeaders, kEndHeaders, 1, kPost) + frame(kData, kEndStream, 1, "secret") +
                 frame(kPing, 0, 0, "12345678"));
  for (const char* line : {"OUTBOUND SETTINGS: ack=false 3=100 6=8192", "INBOUND HEADERS: streamId=1 endStream=false",
                           "INBOUND DATA: streamId=1 endStream=true length=6", "OUTBOUND PING: ack=true"}) {
    EXPECT_EQ(logs.count(fmt::format("wire: [id: 0x{}] {}", server.channel.id().asShortText(), line)), 1)
        << logs.text();
  }
  EXPECT_EQ(logs.count("secret"), 0);
  Http2End other(Http2FrameCodecBuilder::forServer().frameLogger(Http2FrameLogger(LogLevel::kInfo)));
  other.receive("this is not the preface of HTTP/2");
  EXPECT_EQ(logs.count("OUTBOUND GO_AWAY: lastStreamId=0 errorCode=1"), 1) << logs.text();
}

}  // namespace
}  // namespace netty::test
