// Frames made by hand against our server.
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "netty_cpp/tests/handler/http2/http2_end.h"
#include "netty_cpp/tests/support/log_capture.h"
#include "netty_cpp/tests/support/repeat.h"
#include "netty_cpp/util/format.h"

namespace netty::test {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;
using testing::EndsWith;

enum FrameType : uint8_t {
  kData,
  kHeaders,
  kReset = 3,
  kSettings,
  kPing = 6,
  kGoAway,
  kWindowUpdate,
  kContinuation = 9
};
constexpr uint8_t kEndStream = 1, kEndHeaders = 4;

// POST http://h/, from HPACK's static table.
const std::string kPost = "\x83\x86\x84\x01\x01h";

std::string frame(FrameType type, uint8_t flags, int32_t stream, std::string_view payload = "") {
  ByteBuf bytes = Unpooled::buffer();
  bytes.writeMedium(static_cast<int32_t>(payload.size()))
      .writeByte(type)
      .writeByte(flags)
      .writeInt(stream)
      .writeBytes(payload);
  return std::string(bytes.readableView());
}

std::string field(std::string_view name, std::string_view value) {
  return "\0"s + static_cast<char>(name.size()) + std::string(name) + static_cast<char>(value.size()) +
         std::string(value);
}

class Http2LimitsTest : public testing::Test {
 protected:
  Http2LimitsTest() { server.receive("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + frame(kSettings, 0, 0)); }

  // Gives the errors and the headers that the server sends back.
  std::string answerTo(const std::string& input) {
    server.receive(input);
    std::string words;
    for (ByteBuf wire = Unpooled::copiedBuffer(server.takeWire()); wire.isReadable();) {
      const int32_t size = wire.readMedium();
      const int type = wire.readUnsignedByte();
      const int32_t stream = wire.skipBytes(1).readInt();
      const ByteBuf payload = wire.readSlice(size);
      if (type == kGoAway) words += fmt::format(" GOAWAY({})", payload.getInt(4));
      if (type == kReset) words += fmt::format(" {}:RST({})", stream, payload.getInt(0));
      if (type == kHeaders) words += fmt::format(" {}:{}", stream, payload.readableView().substr(2));
    }
    return words.empty() ? words : words.substr(1) + (server.channel.isOpen() ? "" : " closed");
  }

  std::string post(const std::string& fields = "") {
    return frame(kHeaders, kEndHeaders, lastStream += 2, kPost + fields);
  }
  std::string cancelledPosts(int count) {
    std::string frames;
    for (int i = 0; i < count; ++i) {
      frames += post();
      frames += frame(kReset, 0, lastStream, "\0\0\0\x08"s);
    }
    return frames;
  }

  static constexpr std::string_view kCalmDown = "GOAWAY(11) closed";
  Http2End server{Http2FrameCodecBuilder::forServer()};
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
  EXPECT_EQ(server.take(), "1:/ error(6) 1:inactive");
}

TEST_F(Http2LimitsTest, AMalformedMessageEndsOnlyItsStream) {
  EXPECT_EQ(answerTo(post(field("a", "b\r\nc: d"))), "1:RST(1)");
  EXPECT_EQ(answerTo(post(field("transfer-encoding", "chunked"))), "3:RST(1)");
  EXPECT_EQ(answerTo(post(field("content-length", "5")) + frame(kData, kEndStream, 5, "abc")), "5:RST(1)");
  EXPECT_EQ(server.take(), "5:/ 5:abc 5:error(1) 5:inactive");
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
  EXPECT_THAT(answerTo(post() + repeat(frame(kData, 0, 1, std::string(16'384, 'x')), 4)), testing::HasSubstr("(3)"));
  EXPECT_EQ(server.body, "");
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
