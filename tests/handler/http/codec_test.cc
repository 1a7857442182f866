#include <deque>
#include <fstream>
#include <random>

#include "absl/strings/str_cat.h"
#include "netty_cpp/handler/codec/http/http_util.h"
#include "netty_cpp/handler/ssl/ssl_completion_events.h"
#include "netty_cpp/tests/handler/http/http_probe.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/channel_shutdown_events.h"
#include "netty_cpp/transport/unix/default_file_region.h"

namespace netty::test {
namespace {

using namespace std::chrono_literals;

const std::string kChunkedPost = "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n";
const std::string kChunkedPostSeen = "<POST / HTTP/1.1|Transfer-Encoding: chunked>";

// What a decoder makes of a whole connection, which must not depend on how that is cut.
template <class Decoder = HttpRequestDecoder>
std::string decoded(const std::string& input, const HttpDecoderConfig& config = {}) {
  const auto inPiecesOf = [&](size_t piece) {
    HttpProbe probe(make<Decoder>(config));
    const std::string words = probe.feed(input, piece);
    return words + probe.end();
  };
  std::string whole = inPiecesOf(SIZE_MAX);
  for (const size_t piece : {1, 7}) EXPECT_EQ(inPiecesOf(piece), whole) << "in pieces of " << piece << ": " << input;
  return whole;
}

TEST(HttpDecoderTest, ReadsPipelinedRequests) {
  EXPECT_EQ(decoded("\r\nPURGE /a?b=\xC3\xA9 HTTP/1.0\r\nA:1\r\nb: \t x y \t\r\nA:\r\n\r\n"
                    "PUT * HTTP/1.1\r\nContent-Length: 005\r\n\r\nhello\r\n" +
                    kGet),
            "<PURGE /a?b=\xC3\xA9 HTTP/1.0|A: 1|b: x y|A: >$<PUT * HTTP/1.1|Content-Length: 005>hello$" + kGetSeen);
}

TEST(HttpDecoderTest, ReadsChunksExtensionsAndTrailers) {
  EXPECT_EQ(
      decoded(kChunkedPost +
              "2\r\nab\r\n0A ; x = \"q\\\";\" ;y\r\n0123456789\r\n0\r\nSum: 1\r\nContent-Length: 9\r\n\r\n" + kGet),
      kChunkedPostSeen + "ab0123456789$|Sum: 1" + kGetSeen);
}

TEST(HttpDecoderTest, RefusesAMalformedRequestLineAndAllThatFollows) {
  for (const std::string line :
       {"GET /\r\n", "GET  / HTTP/1.1\r\n", "GET /  HTTP/1.1\r\n", "GET / HTTP/1.1 \r\n", " GET / HTTP/1.1\r\n",
        "GET\t/ HTTP/1.1\r\n", "GET /a b HTTP/1.1\r\n", "GET /long/enough/\x7f/for/words HTTP/1.1\r\n",
        "GET /\r HTTP/1.1\r\n", "G(T / HTTP/1.1\r\n", "GET / http/1.1\r\n", "GET / HTTP/1.10\r\n", "GET / HTTP/2.0\r\n",
        "GET / HTTP/1.1\n", "\n", "GET HTTP/1.1\r\n", "\x16\x03\x01"}) {
    EXPECT_EQ(decoded(absl::StrCat(line, "\r\n", kGet)), "<GET /bad-request HTTP/1.0>$!CorruptedFrameException")
        << line;
  }
}

TEST(HttpDecoderTest, RefusesMalformedOrAmbiguousHeadersAndAllThatFollows) {
  using namespace std::string_literals;
  for (const std::string& headers :
       std::initializer_list<std::string>{"Content-Length: 1\r\nContent-Length: 1",
                                          "Content-Length: 1\r\ncontent-length: 2",
                                          "Content-Length: 1, 1",
                                          "Content-Length: +1",
                                          "Content-Length: -1",
                                          "Content-Length: -0",
                                          "Content-Length: 0x1",
                                          "Content-Length:",
                                          "Content-Length: 9223372036854775808",
                                          "Content-Length : 1",
                                          "A\t: 1",
                                          ": 1",
                                          "A",
                                          "A: 1\r\n folded",
                                          " A: 1",
                                          "A: 1\nB: 2",
                                          "A: 1\r\n\nB: 2",
                                          "A: 1\rB: 2",
                                          "A: 12345678\0 12345678"s,
                                          "\xC3\xA9: 1",
                                          "Host: a\r\nHost: b",
                                          "Transfer-Encoding: chunked\r\nContent-Length: 0",
                                          "Content-Length: 0\r\nTransfer-Encoding: chunked",
                                          "Transfer-Encoding: chunked, gzip",
                                          "Transfer-Encoding: chunked\r\nTransfer-Encoding: gzip",
                                          "Transfer-Encoding: chunked, chunked",
                                          "Transfer-Encoding: identity",
                                          "Transfer-Encoding:",
                                          "Transfer-Encoding: \"chunked\""}) {
    EXPECT_EQ(decoded(absl::StrCat("POST /a HTTP/1.1\r\n", headers, "\r\n\r\n0\r\n\r\n", kGet)),
              "<POST /a HTTP/1.1>$!CorruptedFrameException")
        << headers;
  }
  EXPECT_EQ(decoded("POST / HTTP/1.0\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n" + kGet),
            "<POST / HTTP/1.0>$!CorruptedFrameException");
}

TEST(HttpDecoderTest, RefusesMalformedChunksAndAllThatFollows) {
  for (const std::string rest :
       {"junk\r\n0\r\n\r\n", "\n0\r\n\r\n", "\r0\r\n\r\n", "\r\n1;a\nb\r\nx\r\n0\r\n\r\n", "\r\n1;a=\"\n\"\r\n",
        "\r\n1;a\rb\r\n", "\r\n1;\r\n", "\r\n1;a=\"\r\n", "\r\n1 \r\n", "\r\n 1\r\n", "\r\n+1\r\n", "\r\n-1\r\n",
        "\r\n0x1\r\n", "\r\n\r\n", "\r\n8000000000000000\r\n", "\r\n10000000000000001\r\n", "\r\n0\n\r\n",
        "\r\n0\r\n\n", "\r\n0\r\nA : 1\r\n\r\n"}) {
    EXPECT_EQ(decoded(absl::StrCat(kChunkedPost, "2\r\nab", rest, kGet)),
              kChunkedPostSeen + "ab$!CorruptedFrameException")
        << rest;
  }
}

TEST(HttpDecoderTest, LimitsAreExact) {
  const auto lineOf = [](size_t size) { return "GET /" + std::string(size - 14, 'u') + " HTTP/1.1\r\n\r\n"; };
  EXPECT_THAT(decoded(lineOf(4096)), EndsWith("u HTTP/1.1>$"));
  EXPECT_THAT(decoded(lineOf(4097)), EndsWith("!TooLongHttpLineException"));
  const auto fieldsOf = [](size_t size) { return "A: 1\r\nB: " + std::string(size - 7, 'v') + "\r\n\r\n"; };
  EXPECT_THAT(decoded("GET / HTTP/1.1\r\n" + fieldsOf(8192)), EndsWith("v>$"));
  EXPECT_THAT(decoded("GET / HTTP/1.1\r\n" + fieldsOf(8193)), EndsWith("!TooLongHttpHeaderException"));

  const HttpDecoderConfig small{.maxInitialLineLength = 20, .maxHeaderSize = 30};
  EXPECT_THAT(decoded(lineOf(21), small), EndsWith("!TooLongHttpLineException"));
  EXPECT_THAT(decoded(kChunkedPost + "0\r\n" + fieldsOf(30), small), EndsWith("v"));
  EXPECT_THAT(decoded(kChunkedPost + "0\r\n" + fieldsOf(31), small), EndsWith("!TooLongHttpHeaderException"));
  EXPECT_THAT(decoded(kChunkedPost + "1;" + std::string(30, 'x'), small), EndsWith("!TooLongHttpLineException"));
  EXPECT_THROW(make<HttpServerCodec>(0, 1, 1), IllegalArgumentException);
}

TEST(HttpDecoderTest, AnEndlessLineIsRefusedWithoutWaitingForItsEnd) {
  EXPECT_THAT(HttpProbe(make<HttpRequestDecoder>()).feed(std::string(4098, 'G')),
              EndsWith("!TooLongHttpLineException"));
  EXPECT_THAT(HttpProbe(make<HttpRequestDecoder>()).feed("GET / HTTP/1.1\r\n" + std::string(8194, 'A')),
              EndsWith("!TooLongHttpHeaderException"));
}

TEST(HttpDecoderTest, LongHeadersAndContentShareTheInput) {
  EmbeddedChannel channel(make<HttpRequestDecoder>());
  const std::string head = "PUT / HTTP/1.1\r\nA: " + std::string(400, 'a') + "\r\nContent-Length: 9000\r\n\r\n";
  const ByteBuf input = bytesOf(head + std::string(9000, 'x'));
  channel.writeInbound(input.retain());
  const char* start = input.readableView().data();
  const Ref<HttpRequest> request = channel.readInbound<HttpRequest>();
  EXPECT_TRUE(request->headers().wireText().data() == start + 16);
  EXPECT_EQ(request->headers().add("New", "1").size(), 3);
  EXPECT_EQ(input.readableView().substr(0, head.size() + 1), head + "x");
  EXPECT_EQ(channel.readInbound<HttpContent>()->content().readableBytes(), 8192);
  EXPECT_TRUE(channel.readInbound<LastHttpContent>()->content().readableView().data() == start + head.size() + 8192);
}

TEST(HttpDecoderTest, ShortHeadersDoNotKeepTheInputAlive) {
  for (const int32_t size : {336, 337}) {
    EmbeddedChannel channel(make<HttpRequestDecoder>());
    const std::string value(size - 5, 'a');
    const ByteBuf input = bytesOf("GET / HTTP/1.1\r\nA: " + value + "\r\n\r\n");
    channel.writeInbound(input.retain());
    const Ref<HttpRequest> request = channel.readInbound<HttpRequest>();
    EXPECT_EQ(input.isShared(), size == 337);
    EXPECT_EQ(request->headers().add("B", "1").toString(), "A: " + value + "\nB: 1");
  }
}

// Whole lines and lines that trickle in are checked by different code.
TEST(HttpDecoderTest, AnOddByteAnywhereInAHeadGetsTheSameVerdictHoweverItIsCut) {
  const std::string good =
      "GET /longer/than/a/vector HTTP/1.1\r\nA-Name-Of-Over-16-Bytes: and a value as long\r\nHost: h\r\n\r\n";
  for (size_t at = 0; at < good.size(); ++at) {
    for (const char odd : {'\0', '\t', '\n', '\r', ' ', ':', '_', '@', '\x7f', '\xC1'}) {
      std::string input = good;
      input[at] = odd;
      const std::string words = decoded(input);
      if (odd != '\0' && odd != '\x7f') continue;
      EXPECT_THAT(words, EndsWith("Exception")) << at;
    }
  }
}

TEST(HttpDecoderTest, AHeadDecodesTheSameWhereverItIsCutInTwo) {
  const std::string input =
      "PUT / HTTP/1.1\r\nHost: h\r\nX_B3.1: a\r\nContent-Length: 2\r\nTab:\tb\r\nLast: c\r\n\r\nhi" + kGet;
  for (size_t at = 0; at < input.size(); ++at) {
    HttpProbe probe(make<HttpRequestDecoder>());
    const std::string first = probe.feed(input.substr(0, at));
    EXPECT_EQ(first + probe.feed(input.substr(at)),
              "<PUT / HTTP/1.1|Host: h|X_B3.1: a|Content-Length: 2|Tab: b|Last: c>hi$" + kGetSeen)
        << at;
  }
}

TEST(HttpDecoderTest, DecodedAndAddedConnectionHeadersMeanTheSame) {
  const std::tuple<std::string, bool, bool> cases[] = {{"keep-alive", true, true},
                                                       {"Keep-Alive ", true, true},
                                                       {"close", false, false},
                                                       {"keep-alivE, close", false, false},
                                                       {"keep_alive", false, true},
                                                       {"a, keep-alive", true, true},
                                                       {"", false, true}};
  for (const auto& [value, keepsOld, keepsNew] : cases) {
    for (const HttpVersion version : {HttpVersion::kHttp10, HttpVersion::kHttp11}) {
      const bool expected = version == HttpVersion::kHttp10 ? keepsOld : keepsNew;
      EmbeddedChannel channel(make<HttpRequestDecoder>());
      channel.writeInbound(bytesOf(absl::StrCat("GET / ", version.text(), "\r\nCONNECTION: ", value, "\r\n\r\n")));
      EXPECT_EQ(HttpUtil::isKeepAlive(*channel.readInbound<HttpRequest>()), expected) << value;
      DefaultHttpRequest built(version, HttpMethod::kGet, "/");
      built.headers().add(HttpHeaderNames::kConnection, value).add("A", "1").remove("A");
      EXPECT_EQ(HttpUtil::isKeepAlive(built), expected) << value;
    }
  }
}

TEST(HttpDecoderTest, AMessageThatIsCutShortDoesNotLookWhole) {
  EXPECT_EQ(decoded("GET /a HTTP/1.1\r\nA: 1\r\n"), "<GET /a HTTP/1.1>$!PrematureChannelClosureException");
  EXPECT_EQ(decoded("PUT / HTTP/1.1\r\nContent-Length: 9223372036854775807\r\n\r\nab"),
            "<PUT / HTTP/1.1|Content-Length: 9223372036854775807>ab");
  EXPECT_EQ(decoded(kChunkedPost + "2\r\nab\r\n0\r\n"), kChunkedPostSeen + "ab");
}

TEST(HttpDecoderTest, DamagedInputDecodesTheSameHoweverItIsCut) {
  const std::string good =
      kChunkedPost + "3;a=\"b\"\r\nabc\r\n0\r\nT: 1\r\n\r\nPUT /x HTTP/1.1\r\nContent-Length: 2\r\n\r\nhi" + kGet;
  constexpr std::string_view kDamage = "\r\n :;,\"0f\t\x7f";
  std::mt19937 random(5);
  for (int round = 0; round < 300; ++round) {
    std::string input = good;
    input.replace(random() % input.size(), random() % 3, random() % 3, kDamage[random() % kDamage.size()]);
    EXPECT_LE(std::ranges::count(decoded(input), '!'), 1) << input;
  }
}

TEST(HttpDecoderTest, FindsTheEndOfEachKindOfResponse) {
  EXPECT_EQ(decoded<HttpResponseDecoder>(
                "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 304\r\nContent-Length: 5\r\n\r\nHTTP/1.1 204 \r\n\r\n"
                "HTTP/1.0 299 Up  to close\r\n\r\nHTTP/1.1 200 OK\r\n"),
            "<HTTP/1.1 100 Continue>$<HTTP/1.1 304 |Content-Length: 5>$<HTTP/1.1 204 >$<HTTP/1.0 299 Up  to "
            "close>HTTP/1.1 200 OK\r\n$");
  for (const std::string line : {"HTTP/1.1 20 OK", "HTTP/1.1 2000", "HTTP/1.1 099 OK", "HTTP/1.1 ", "HTTP/1.1 +20 OK",
                                 "ICY 200 OK", "HTTP/1.1 200 O\rK"}) {
    EXPECT_EQ(decoded<HttpResponseDecoder>(line + "\r\n\r\n"), "<HTTP/1.0 999 Unknown>$!CorruptedFrameException")
        << line;
  }
}

TEST(HttpEncoderTest, WritesChunksOfEveryKindAndTrailers) {
  const std::string path = testing::TempDir() + "/five";
  std::ofstream(path) << "12345";
  HttpProbe probe(make<HttpResponseEncoder>());
  const Ref<HttpResponse> head = chunkedHead();
  HttpUtil::setContentLength(*head, 3);
  EXPECT_EQ(probe.send(head), "HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n");
  EXPECT_EQ(probe.send(make<DefaultHttpContent>(bytesOf(""))), "");
  EXPECT_EQ(probe.send(bytesOf("0123456789")), "a\r\n0123456789\r\n");
  const std::string large(0x1234, 'x');
  EXPECT_EQ(probe.send(make<DefaultHttpContent>(bytesOf(large))), "1234\r\n" + large + "\r\n");
  EXPECT_EQ(probe.send(make<DefaultFileRegion>(path, 0, 5)), "5\r\n{other}\r\n");
  const auto last = make<DefaultLastHttpContent>(bytesOf("z"));
  last->trailingHeaders().add("Content-Length", "1");
  EXPECT_THROW(probe.send(last), EncoderException);
  last->trailingHeaders().clear().add("Sum", "1");
  EXPECT_EQ(probe.send(last), "1\r\nz\r\n0\r\nSum: 1\r\n\r\n");
}

TEST(HttpEncoderTest, ASmallResponseIsOneBufferAndCanBeWrittenAgain) {
  HttpProbe probe(make<HttpResponseEncoder>());
  const Ref<FullHttpResponse> response = responseOf("hi");
  probe.writeOutbound(response, response);
  EXPECT_EQ(probe.outboundMessages().size(), 2);
  EXPECT_EQ(probe.sent(), repeat("HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nhi", 2));
}

TEST(HttpEncoderTest, AWholeMessageMayBeLongOrChunked) {
  HttpProbe probe(make<HttpResponseEncoder>());
  for (const size_t size : {1024, 1025}) {
    const std::string body(size, 'x');
    probe.writeOutbound(responseOf(body, 799));
    EXPECT_EQ(probe.outboundMessages().size(), size == 1024 ? 1 : 2);
    EXPECT_EQ(probe.sent(),
              absl::StrCat("HTTP/1.1 799 Unknown Status (799)\r\ncontent-length: ", size, "\r\n\r\n", body));
  }
  const Ref<FullHttpResponse> response = responseOf("hi");
  response->headers().add("Transfer-Encoding", "chunked");
  EXPECT_EQ(probe.send(response), "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nhi\r\n0\r\n\r\n");
}

TEST(HttpEncoderTest, SomeStatusesHaveNoBody) {
  HttpProbe probe(make<HttpResponseEncoder>());
  EXPECT_EQ(probe.send(responseOf("hi", 103)), "HTTP/1.1 103 Early Hints\r\n\r\n");
  EXPECT_EQ(probe.send(responseOf("hi", 204)), "HTTP/1.1 204 No Content\r\n\r\n");
  EXPECT_EQ(probe.send(responseOf("hi", 205)), "HTTP/1.1 205 Reset Content\r\ncontent-length: 0\r\n\r\n");
  EXPECT_EQ(probe.send(responseOf("hi", 304)), "HTTP/1.1 304 Not Modified\r\ncontent-length: 2\r\n\r\n");
}

TEST(HttpEncoderTest, RefusesPartsOutOfOrder) {
  HttpProbe probe(make<HttpResponseEncoder>());
  EXPECT_THROW(probe.send(bytesOf("x")), EncoderException);
  EXPECT_THROW(probe.send(LastHttpContent::emptyLastContent()), EncoderException);
  EXPECT_EQ(probe.send(requestOf(HttpMethod::kGet)), "{other}");
  EXPECT_EQ(probe.sent(), "");
  probe.send(chunkedHead());
  EXPECT_THROW(probe.send(responseOf()), EncoderException);
  EXPECT_EQ(probe.send(LastHttpContent::emptyLastContent()), "0\r\n\r\n");
}

TEST(HttpEncoderTest, AUriWithNoPathGetsOne) {
  HttpProbe probe(make<HttpRequestEncoder>());
  const std::string cases[][2] = {{"", "/"},
                                  {"?a", "/?a"},
                                  {"http://h", "http://h/"},
                                  {"http://h?a=/", "http://h/?a=/"},
                                  {"/r/http://h", "/r/http://h"},
                                  {"h:443", "h:443"},
                                  {"*", "*"}};
  for (const auto& [given, written] : cases)
    EXPECT_EQ(probe.send(requestOf(HttpMethod::kGet, given)), "GET " + written + " HTTP/1.1\r\n\r\n");
}

TEST(HttpServerCodecTest, TheAnswerToHeadHasNoBodyAndNoTerminator) {
  HttpProbe server(make<HttpServerCodec>());
  server.feed(repeat("HEAD / HTTP/1.1\r\n\r\n", 2) + kGet);
  server.send(responseOf("", 100));
  EXPECT_EQ(server.send(responseOf("hi")), "HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\n");
  server.writeOutbound(chunkedHead(), bytesOf("hi"), make<DefaultLastHttpContent>(bytesOf("hi")));
  EXPECT_EQ(server.sent(), "HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n");
  EXPECT_THAT(server.send(responseOf("hi")), EndsWith("\r\n\r\nhi"));
}

TEST(HttpServerCodecTest, MatchesAnyMixOfHeadAndOtherRequests) {
  HttpProbe server(make<HttpServerCodec>());
  std::deque<std::string> methods;
  std::mt19937 random(3);
  for (int step = 0; step < 500; ++step) {
    if (methods.empty() || random() % 2 == 0) {
      methods.emplace_back(std::array{"GET", "GET", "HEAD", "HEADS"}[random() % 4]);
      server.feed(methods.back() + " / HTTP/1.1\r\n\r\n");
    } else {
      ASSERT_EQ(server.send(responseOf("hi")).ends_with("hi"), methods.front() != "HEAD") << step;
      methods.pop_front();
    }
  }
}

TEST(HttpServerCodecTest, ATunnelHasNoFraming) {
  HttpProbe server(make<HttpServerCodec>());
  server.feed("CONNECT h:1 HTTP/1.1\r\n\r\n");
  EXPECT_EQ(server.send(responseOf()), "HTTP/1.1 200 OK\r\n\r\n");
  EXPECT_EQ(server.send(bytesOf("raw")), "raw");
}

TEST(HttpServerCodecTest, StopsReadingWhile128RequestsAreUnanswered) {
  HttpProbe server(make<HttpServerCodec>());
  EXPECT_EQ(server.feed(repeat(kGet, 130)), repeat(kGetSeen, 128));
  EXPECT_TRUE(server.channel().isReadPaused());
  EXPECT_TRUE(server.config().isAutoRead());
  server.pipeline().fireUserEventTriggered(ChannelInputShutdownEvent());
  server.send(responseOf());
  EXPECT_EQ(server.take(), kGetSeen);
  EXPECT_TRUE(server.channel().isReadPaused());
  server.send(responseOf());
  EXPECT_EQ(server.take(), kGetSeen + "(ChannelInputShutdownEvent)");
  EXPECT_TRUE(server.channel().isAutoReading());
}

TEST(HttpServerCodecTest, BeginsNoRequestWhileTheChannelIsUnwritable) {
  HttpProbe server(make<HttpServerCodec>());
  EXPECT_EQ(server.feed(kGet), kGetSeen);
  server.write(responseOf(std::string(100'000, 'x')));
  EXPECT_EQ(server.feed(repeat(kGet, 2)), "");
  EXPECT_TRUE(server.channel().isReadPaused());
  server.flush();
  EXPECT_EQ(server.take(), repeat(kGetSeen, 2));
  EXPECT_TRUE(server.channel().isAutoReading());
}

TEST(HttpServerCodecTest, AutoReadStaysOffIfTheUserTurnsItOffDuringThePause) {
  HttpProbe server(make<HttpServerCodec>());
  server.feed(repeat(kGet, 129));
  server.config().setAutoRead(false);
  server.send(responseOf());
  EXPECT_FALSE(server.channel().isReadPaused());
  EXPECT_FALSE(server.config().isAutoRead());
}

Ref<HttpServerCodec> codecWithIdleTimeout(Duration timeout) {
  auto codec = make<HttpServerCodec>();
  codec->setIdleTimeout(timeout);
  return codec;
}

// Its clock is frozen.
struct TimedServer : HttpProbe {
  explicit TimedServer(const Ref<ChannelHandler>& codec = codecWithIdleTimeout(0s)) : HttpProbe(codec) { freezeTime(); }

  // What it has sent by then.
  std::string after(std::chrono::seconds time) {
    for (; time.count() > 0; --time) {
      advanceTimeBy(std::chrono::seconds(1));
      runPendingTasks();
    }
    return sent();
  }
};

const std::string kTimedOut = "HTTP/1.1 408 Request Timeout\r\ncontent-length: 0\r\nconnection: close\r\n\r\n";

TEST(HttpHeadTimeoutTest, AHeadHasSixtySecondsFromItsFirstByteHoweverItTrickles) {
  TimedServer server;
  EXPECT_EQ(server.after(100s), "");
  server.feed("G");
  EXPECT_EQ(server.after(30s), "");
  server.feed("ET / HTTP/1.1\r\n");
  EXPECT_EQ(server.after(29s), "");
  EXPECT_EQ(server.after(1s), kTimedOut);
  EXPECT_FALSE(server.isOpen());
  EXPECT_EQ(server.take(), "");
}

TEST(HttpHeadTimeoutTest, EachHeadHasItsOwnTimeAndABodyHasNoLimit) {
  TimedServer server;
  server.feed("GET / HT");
  server.after(59s);
  EXPECT_EQ(server.feed("TP/1.1\r\n\r\nPUT / HTTP/1.1\r\n"), kGetSeen);
  server.send(responseOf());
  EXPECT_EQ(server.after(59s), "");
  server.feed("Content-Length: 1\r\n\r\n");
  EXPECT_EQ(server.after(1s), "");
  EXPECT_EQ(server.runScheduledPendingTasks(), std::nullopt);
}

TEST(HttpHeadTimeoutTest, TimeInWhichTheChannelDoesNotReadIsNotCounted) {
  TimedServer server;
  server.feed("GET / HT");
  server.after(20s);
  ReadPause pause = server.channel().pauseReading();
  EXPECT_EQ(server.after(100s), "");
  pause.release();
  server.runPendingTasks();
  server.after(20s);
  server.config().setAutoRead(false);
  EXPECT_EQ(server.after(100s), "");
  server.read();
  EXPECT_EQ(server.after(19s), "");
  EXPECT_EQ(server.after(1s), kTimedOut);
}

TEST(HttpHeadTimeoutTest, TheAnswerWaitsForTheEndOfEarlierResponses) {
  TimedServer server;
  server.feed(kGet + "GET / HT");
  EXPECT_EQ(server.after(100s), "");
  server.send(chunkedHead());
  EXPECT_EQ(server.after(5s), "");
  server.send(LastHttpContent::emptyLastContent());
  EXPECT_EQ(server.after(1s), kTimedOut);
}

TEST(HttpHeadTimeoutTest, ItCanBeSetAndADecoderOnItsOwnReportsIt) {
  TimedServer brief(make<HttpRequestDecoder>(HttpDecoderConfig{.requestHeadTimeout = 2s}));
  brief.feed("GET /slow HTTP/1.1\r\n");
  brief.after(2s);
  EXPECT_EQ(brief.take(), "<GET /slow HTTP/1.1>$!HttpHeadTimeoutException");
  TimedServer patient(make<HttpServerCodec>(HttpDecoderConfig{.requestHeadTimeout = 0s}));
  patient.feed("GET");
  EXPECT_EQ(patient.after(100s), "");
  EXPECT_THROW(make<HttpServerCodec>(HttpDecoderConfig{.requestHeadTimeout = -1s}), IllegalArgumentException);
}

// The connection must last for the default timeout from now, and must have closed silently a quarter later.
void expectIdleClose(TimedServer& server) {
  server.sent();
  server.after(74s);
  EXPECT_TRUE(server.isOpen());
  EXPECT_EQ(server.after(20s), "");
  EXPECT_FALSE(server.isOpen());
}

TEST(HttpIdleTimeoutTest, AConnectionThatNeverAsksIsClosed) {
  TimedServer server(make<HttpServerCodec>());
  expectIdleClose(server);
  EXPECT_EQ(server.runScheduledPendingTasks(), std::nullopt);
  EXPECT_THROW(codecWithIdleTimeout(-1s), IllegalArgumentException);
}

TEST(HttpIdleTimeoutTest, EachRequestStartsTheTimeAgain) {
  TimedServer server(make<HttpServerCodec>());
  for (int i = 0; i < 3; ++i) {
    server.after(70s);
    EXPECT_EQ(server.feed(kGet), kGetSeen);
    server.send(responseOf());
  }
  expectIdleClose(server);
}

TEST(HttpIdleTimeoutTest, NoStageOfASlowExchangeIsIdle) {
  TimedServer server(make<HttpServerCodec>(HttpDecoderConfig{.requestHeadTimeout = 0s}));
  const auto lasts = [&] { return server.after(200s), server.isOpen(); };
  for (const char* part : {"PUT / HT", "TP/1.1\r\nContent-Length: 1\r\n\r\n", "x"}) {
    server.feed(part);
    ASSERT_TRUE(lasts()) << part;
  }
  server.send(chunkedHead());
  ASSERT_TRUE(lasts());
  server.channel().write(LastHttpContent::emptyLastContent());
  ASSERT_TRUE(lasts());
  server.flush();
  ReadPause pause = server.channel().pauseReading();
  ASSERT_TRUE(lasts());
  pause.release();
  expectIdleClose(server);
}

TEST(HttpIdleTimeoutTest, ATunnelOrAnUpgradedConnectionIsNeverIdle) {
  for (const auto& [request, code] :
       {std::pair("CONNECT h:1 HTTP/1.1\r\n\r\n", 200), std::pair("GET / HTTP/1.1\r\nUpgrade: x\r\n\r\n", 101)}) {
    TimedServer server(make<HttpServerCodec>());
    server.feed(request);
    server.send(make<DefaultFullHttpResponse>(HttpVersion::kHttp11, HttpResponseStatus::valueOf(code)));
    server.after(200s);
    EXPECT_TRUE(server.isOpen()) << request;
  }
}

// The codec has a shorter way to write ordinary responses, which a lone encoder lacks.
TEST(HttpServerCodecTest, ItWritesTheSameBytesAsALoneEncoder) {
  HttpProbe codec(make<HttpServerCodec>());
  HttpProbe encoder(make<HttpResponseEncoder>());
  for (const int32_t code : {200, 100, 200, 204, 205, 304, 404, 999, 101, 200}) {
    for (const size_t size : {0, 1, 13, 900, 1024, 1025}) {
      for (const bool isChunked : {false, true}) {
        const Ref<FullHttpResponse> response = responseOf(std::string(size, 'x'), code);
        response->setProtocolVersion(size == 13 ? HttpVersion::kHttp10 : HttpVersion::kHttp11);
        HttpUtil::setTransferEncodingChunked(*response, isChunked);
        if (size == 1) response->trailingHeaders().add("checksum", "1");
        codec.feed(kGet);
        EXPECT_EQ(codec.send(response), encoder.send(response)) << code << " with " << size << " bytes";
      }
    }
  }
}

TEST(HttpServerCodecTest, RemovingItWhilePausedHandsTheRestOnAndReadsAgain) {
  const auto codec = make<HttpServerCodec>();
  codec->setMaxPipelinedRequests(1);
  HttpProbe server(codec);
  EXPECT_EQ(server.feed("PUT / HTTP/1.1\r\nContent-Length: 2\r\n\r\nhiother"), "<PUT / HTTP/1.1|Content-Length: 2>hi$");
  server.pipeline().remove(codec);
  EXPECT_EQ(server.take(), "{other}");
  EXPECT_TRUE(server.channel().isAutoReading());
}

TEST(HttpClientCodecTest, MatchesResponsesToRequests) {
  HttpProbe client(make<HttpClientCodec>());
  client.writeOutbound(requestOf(HttpMethod::kHead), requestOf(HttpMethod::kGet),
                       requestOf(HttpMethod::kConnect, "h:1"));
  client.sent();
  const std::string head = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n";
  const std::string seen = "<HTTP/1.1 200 OK|Content-Length: 2>";
  EXPECT_EQ(client.feed("HTTP/1.1 103 Early Hints\r\n\r\n" + head + head + "hi" + head + "tunnel"),
            "<HTTP/1.1 103 Early Hints>$" + seen + "$" + seen + "hi$" + seen + "${tunnel}");
  EXPECT_EQ(client.send(bytesOf("raw")), "raw");
}

TEST(HttpClientCodecTest, KeepsTheOrderOfARequestThatIsWrittenInsideAnother) {
  struct Follower final : ChannelOutboundHandlerAdapter {
    void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override {
      ctx.write(std::move(msg), promise);
      if (!std::exchange(followed, true)) ctx.channel().write(requestOf(HttpMethod::kGet));
    }
    bool followed = false;
  };
  HttpProbe client(make<Follower>(), make<HttpClientCodec>());
  EXPECT_EQ(client.send(requestOf(HttpMethod::kHead)), "HEAD / HTTP/1.1\r\n\r\n" + kGet);
  const std::string head = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n";
  const std::string seen = "<HTTP/1.1 200 OK|Content-Length: 2>";
  EXPECT_EQ(client.feed(head + head + "hi"), seen + "$" + seen + "hi$");
}

TEST(HttpClientCodecTest, ExpectsNoResponseToARequestThatCouldNotBeEncoded) {
  struct Exhausted final : ByteBufAllocator {
    ByteBufAllocatorMetric metric() const override { return {}; }
    ByteBuf newBuffer(int32_t, int32_t) override { throw std::bad_alloc(); }
  } exhausted;
  HttpProbe client(make<HttpClientCodec>(HttpDecoderConfig(), true));
  const auto failToSend = [&](const HttpMethod& method) {
    client.config().setAllocator(exhausted);
    EXPECT_THROW(client.send(requestOf(method)), EncoderException);
    client.config().setAllocator(ByteBufAllocator::defaultAllocator());
  };
  failToSend(HttpMethod::kHead);
  client.send(requestOf(HttpMethod::kGet));
  failToSend(HttpMethod::kConnect);
  client.send(requestOf(HttpMethod::kHead));
  failToSend(HttpMethod::kGet);
  const std::string head = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n";
  const std::string seen = "<HTTP/1.1 200 OK|Content-Length: 2>";
  EXPECT_EQ(client.feed(head + "hi" + head), seen + "hi$" + seen + "$");
  EXPECT_EQ(client.end(), "");
}

TEST(HttpClientCodecTest, CanGoOnInsideATunnel) {
  HttpProbe client(make<HttpClientCodec>(HttpDecoderConfig(), false, true));
  client.writeOutbound(requestOf(HttpMethod::kConnect, "h:1"), requestOf(HttpMethod::kGet));
  EXPECT_EQ(client.feed("HTTP/1.1 200 OK\r\n\r\nHTTP/1.1 204 None\r\n\r\n"), "<HTTP/1.1 200 OK>$<HTTP/1.1 204 None>$");
}

TEST(HttpClientCodecTest, CanReportAMissingResponse) {
  const auto endAfter = [](std::string_view input) {
    HttpProbe client(make<HttpClientCodec>(HttpDecoderConfig(), true));
    client.send(requestOf(HttpMethod::kGet));
    client.feed(input);
    return client.end();
  };
  EXPECT_EQ(endAfter(""), "[PrematureChannelClosureException]");
  EXPECT_EQ(endAfter("HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nh"), "[PrematureChannelClosureException]");
  EXPECT_EQ(endAfter("HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nhi"), "");
  EXPECT_EQ(endAfter("HTTP/1.1 200 OK\r\n\r\nhi"), "$");
}

TEST(HttpClientCodecTest, ABodyWithNoLengthIsWholeOverTlsOnlyAfterCloseNotify) {
  for (const bool notifies : {true, false}) {
    HttpProbe client(make<HttpClientCodec>());
    client.feed("HTTP/1.1 200 OK\r\n\r\nx");
    client.pipeline().fireUserEventTriggered(
        SslCloseCompletionEvent(notifies ? Throwable() : Throwable(ClosedChannelException("no close_notify"))));
    EXPECT_THAT(client.end(), EndsWith(notifies ? ")$" : ")$!PrematureChannelClosureException"));
  }
}

TEST(HttpClientCodecTest, AnErrorThatTheConnectionSurvivesDoesNotCutABody) {
  HttpProbe client(make<HttpClientCodec>());
  client.feed("HTTP/1.1 200 OK\r\n\r\nx");
  client.pipeline().fireExceptionCaught(IllegalStateException("passing"));
  client.feed("y");
  EXPECT_EQ(client.end(), "$");
}

}  // namespace
}  // namespace netty::test
