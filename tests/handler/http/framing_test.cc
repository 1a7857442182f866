// Where a body ends: in the irregular responses that a client reads, and in the messages that the encoders write.

#include <fstream>
#include <sstream>
#include <string>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "netty_cpp/handler/codec/http/http_util.h"
#include "netty_cpp/handler/ssl/ssl_completion_events.h"
#include "netty_cpp/handler/stream/chunked_stream.h"
#include "netty_cpp/handler/stream/chunked_write_handler.h"
#include "netty_cpp/tests/handler/http/http_probe.h"
#include "netty_cpp/transport/unix/default_file_region.h"

namespace netty::test {
namespace {

const std::string kStatusOk = "HTTP/1.1 200 OK\r\n";
const std::string kInChunks = "Transfer-Encoding: chunked\r\n";
const std::string kOneChunk = "\r\n3\r\nabc\r\n0\r\n\r\n";
const std::string kNoContent = "HTTP/1.1 204 No\r\n\r\n";
const std::string kNoContentSeen = "<HTTP/1.1 204 No>$";

TEST(HttpFramingTest, AClientReadsIrregularResponsesAndKeepsTheConnection) {
  const std::string cases[][2] = {
      {kStatusOk + kInChunks + "\r\n3 \r\nabc\r\n5;\r\ndefgh\r\n0\r\nT : 1\r\n 2\r\n\r\n",
       "|Transfer-Encoding: chunked>abcdefgh$|T: 1 2"},
      {kStatusOk + "A: b\r\n c\r\n\td\r\nContent-Length: 1\r\n\r\nx", "|A: b c d|Content-Length: 1>x$"},
      {kStatusOk + "Name : value\r\nContent-Length: 0\r\n\r\n", "|Name: value|Content-Length: 0>$"},
      {"http/1.1  200  OK \r\nContent-Length: 0\r\n\r\n", "|Content-Length: 0>$"},
      {kStatusOk + "Transfer-Encoding: identity, chunked\r\n" + kOneChunk, "|transfer-encoding: chunked>abc$"},
  };
  for (const auto& [input, seen] : cases) {
    for (const size_t piece : {size_t{1}, SIZE_MAX}) {
      HttpProbe client(make<HttpClientCodec>());
      EXPECT_EQ(client.feed(input + kNoContent, piece), absl::StrCat("<HTTP/1.1 200 OK", seen, kNoContentSeen));
      EXPECT_TRUE(client.isOpen()) << input;
    }
  }
}

TEST(HttpFramingTest, ACodingWithoutChunksEndsWithTheConnection) {
  for (const auto& [coding, seen] : {std::pair("identity", ""), {"gzip", "|Transfer-Encoding: gzip"}}) {
    HttpProbe client(make<HttpClientCodec>());
    EXPECT_EQ(client.feed(kStatusOk + "Transfer-Encoding: " + coding + "\r\n\r\nabc"),
              "<HTTP/1.1 200 OK" + std::string(seen) + ">abc");
    EXPECT_EQ(client.end(), "$");
  }
}

struct ClosedAtTheEnd final : ChannelHandler {
  void channelRead(ChannelHandlerContext& ctx, Message msg) override {
    EXPECT_FALSE(msg.is<LastHttpContent>() && ctx.channel().isActive());
    ctx.fireChannelRead(std::move(msg));
  }
};

TEST(HttpFramingTest, AResponseInDoubtHasOneFramingAndHasClosedTheChannelWhenItEnds) {
  const std::string cases[][2] = {
      {kStatusOk + "Content-Length: 9\r\n" + kInChunks + kOneChunk,
       "1 200 OK|Transfer-Encoding: chunked|connection: close"},
      {"HTTP/1.0 200 OK\r\nConnection: keep-alive\r\n" + kInChunks + kOneChunk,
       "1 200 OK|Transfer-Encoding: chunked|connection: close"},
      {"HTTP/1.0 200 OK\r\nTransfer-Encoding: gzip\r\nContent-Length: 3\r\n\r\nabc",
       "1 200 OK|transfer-encoding: gzip, chunked|connection: close"},
      {kStatusOk + "Transfer-Encoding: identity\r\nContent-Length: 3\r\n\r\nabc",
       "1 200 OK|Content-Length: 3|connection: close"},
      {kStatusOk + "Transfer-Encoding: gzip\r\nContent-Length: 3\r\n\r\nabc",
       "1 200 OK|transfer-encoding: gzip, chunked|connection: close"},
      {kStatusOk + "Content-Length : 3\r\n\r\nabc", "1 200 OK|Content-Length: 3|connection: close"},
      {kStatusOk + "Transfer-Encoding:\r\n chunked\r\n" + kOneChunk,
       "1 200 OK|Transfer-Encoding: chunked|connection: close"},
  };
  for (const auto& [input, seen] : cases) {
    HttpProbe client(make<HttpClientCodec>(), make<ClosedAtTheEnd>());
    EXPECT_EQ(client.feed(input + kNoContent), "<HTTP/1." + seen + ">abc$");
  }
}

TEST(HttpFramingTest, BothFramingsLeaveNoDoubtWhereThereIsNoBody) {
  const std::tuple<HttpMethod, std::string, std::string> cases[] = {
      {HttpMethod::kGet, "204 No", kNoContentSeen},
      {HttpMethod::kGet, "304 Same", kNoContentSeen},
      {HttpMethod::kHead, "200 OK", kNoContentSeen},
      {HttpMethod::kConnect, "200 OK", "{" + kNoContent + "}"}};
  for (const auto& [method, status, next] : cases) {
    HttpProbe client(make<HttpClientCodec>());
    client.send(requestOf(method));
    client.send(requestOf(HttpMethod::kGet));
    EXPECT_EQ(
        client.feed(absl::StrCat("HTTP/1.1 ", status, "\r\nContent-Length: 5\r\n", kInChunks, "\r\n", kNoContent)),
        absl::StrCat("<HTTP/1.1 ", status, "|Content-Length: 5>$", next));
    EXPECT_TRUE(client.isOpen());
  }
}

TEST(HttpFramingTest, AResponseWithNoSingleReadingIsRefused) {
  for (const std::string fields : {"Content-Length: 1\r\nContent-Length: 2", "Content-Length: 1\r\n 2",
                                   " folded: first", "Transfer-Encoding: chunked, gzip", "A B: c", "A: b\r\n \x01"}) {
    EXPECT_THAT(HttpProbe(make<HttpClientCodec>()).feed(kStatusOk + fields + "\r\n\r\n"),
                EndsWith("$!CorruptedFrameException"))
        << fields;
  }
}

const std::string kAbc = kStatusOk + "Content-Length: 3\r\n\r\nabc";
const std::string kAbcSeen = "<HTTP/1.1 200 OK|Content-Length: 3>abc$";

TEST(HttpFramingTest, BytesBehindTheLastAnswerCloseTheChannelBeforeItEnds) {
  for (const std::string& extra : {kStatusOk + "X-Evil: ", kNoContent, std::string("\r\n\r\nH"), std::string("\n")}) {
    HttpProbe client(make<HttpClientCodec>(), make<ClosedAtTheEnd>());
    client.send(requestOf(HttpMethod::kGet));
    EXPECT_EQ(client.feed(kAbc + extra), kAbcSeen);
  }
}

TEST(HttpFramingTest, BlankLinesBetweenAnswersKeepTheConnection) {
  HttpProbe client(make<HttpClientCodec>());
  client.send(requestOf(HttpMethod::kGet));
  EXPECT_EQ(client.feed(kAbc + "\r\n\r"), kAbcSeen);
  EXPECT_EQ(client.feed("\n\r\n\r"), "");
  client.send(requestOf(HttpMethod::kGet));
  EXPECT_EQ(client.feed("\n" + kAbc), kAbcSeen);
  EXPECT_TRUE(client.isOpen());
}

TEST(HttpFramingTest, BytesOnAnIdleConnectionArePassedOnAndCloseIt) {
  const std::string cases[][2] = {
      {"HTTP/1.1 408 Late\r\nContent-Length: 1\r\n\r\nx", "<HTTP/1.1 408 Late|Content-Length: 1>x$"},
      {kStatusOk + "X-Evil: ", "<HTTP/1.1 200 OK>$!PrematureChannelClosureException"}};
  for (const auto& [input, seen] : cases) {
    HttpProbe client(make<HttpClientCodec>());
    client.send(requestOf(HttpMethod::kGet));
    client.feed(kAbc);
    EXPECT_EQ(client.feed(input), seen);
    EXPECT_FALSE(client.isOpen());
  }
}

TEST(HttpFramingTest, AResponseThatBeganBeforeTheFirstRequestIsNotItsAnswer) {
  for (const std::string& begun : {kStatusOk + "X-Evil: ", kStatusOk + "Content-Length: 99\r\n\r\n"}) {
    HttpProbe client(make<HttpClientCodec>());
    client.feed(begun);
    EXPECT_THAT(client.writeAndFlush(requestOf(HttpMethod::kGet)).cause().what(), HasSubstr("answer no request"));
    EXPECT_FALSE(client.isOpen());
    EXPECT_EQ(client.sent() + client.take(), "");
  }
}

TEST(HttpFramingTest, ARequestThatIsWrittenDuringAResponseIsAnsweredOnlyByLaterBytes) {
  struct AskingAgain final : ChannelHandler {
    void channelRead(ChannelHandlerContext& ctx, Message msg) override {
      if (msg.is<HttpResponse>()) ctx.writeAndFlush(requestOf(HttpMethod::kGet));
      ctx.fireChannelRead(std::move(msg));
    }
  };
  HttpProbe client(make<HttpClientCodec>(), make<AskingAgain>());
  client.send(requestOf(HttpMethod::kGet));
  std::string seen = client.feed(kAbc.substr(0, kAbc.size() - 1));
  seen += client.feed("c" + kAbc + kNoContent);
  EXPECT_EQ(seen, kAbcSeen + kAbcSeen);
  EXPECT_FALSE(client.isOpen());
}

TEST(HttpFramingTest, CloseNotifyEndsABodyAndTheConnectionButNotATunnel) {
  const std::tuple<HttpMethod, std::string, std::string> cases[] = {{HttpMethod::kGet, kStatusOk + "\r\nabc", ")$"},
                                                                    {HttpMethod::kGet, kAbc, ")"},
                                                                    {HttpMethod::kConnect, kStatusOk + "\r\n", ")"}};
  for (const auto& [method, input, end] : cases) {
    HttpProbe client(make<HttpClientCodec>());
    client.send(requestOf(method));
    client.feed(input);
    client.pipeline().fireUserEventTriggered(SslCloseCompletionEvent(Throwable()));
    client.runPendingTasks();
    EXPECT_THAT(client.take(), EndsWith(end));
    EXPECT_EQ(client.isOpen(), method == HttpMethod::kConnect);
  }
}

Ref<HttpResponse> headOfLength(int64_t length) {
  auto head = make<DefaultHttpResponse>(HttpVersion::kHttp11, HttpResponseStatus::kOk);
  HttpUtil::setContentLength(*head, length);
  return head;
}

TEST(HttpFramingTest, AWholeResponseOfTheWrongLengthFailsAfterTheEarlierOnesHaveGone) {
  for (const std::string length : {"1", "3", "two"}) {
    HttpProbe server(make<HttpServerCodec>());
    server.feed(kGet + kGet);
    const ChannelFuture good = server.write(responseOf("ok"));
    const Ref<FullHttpResponse> wrong = responseOf("no");
    wrong->headers().set("Content-Length", length);
    const Throwable cause = server.write(wrong).cause();
    EXPECT_TRUE(cause.is<EncoderException>());
    EXPECT_THAT(cause.what(), HasSubstr("Content-Length"));
    EXPECT_TRUE(good.isSuccess());
    EXPECT_EQ(server.sent(), "HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nok");
    EXPECT_FALSE(server.isOpen());
  }
}

// Writes a message to the channel as soon as the first part of another has passed.
class Interrupter final : public ChannelOutboundHandlerAdapter {
 public:
  explicit Interrupter(Message next) : next_(std::move(next)) {}

  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override {
    if (const auto* text = msg.as<std::string>()) msg = bytesOf(*text);
    ctx.write(std::move(msg), promise);
    if (next_) written = ctx.channel().write(std::exchange(next_, {}));
  }

  ChannelFuture written;

 private:
  Message next_;
};

// A body of this size goes out as a part of its own.
const std::string kLongBody(100'000, 'x');
const std::string kLongResponse = kStatusOk + "content-length: 100000\r\n\r\n" + kLongBody;

TEST(HttpFramingTest, AWrongLengthThatIsWrittenInsideAnotherResponseDoesNotCutThatOneShort) {
  const Ref<FullHttpResponse> wrong = responseOf("no");
  wrong->headers().set("Content-Length", "3");
  const auto interrupter = make<Interrupter>(wrong);
  HttpProbe server(interrupter, make<HttpServerCodec>());
  server.feed(kGet + kGet);
  EXPECT_TRUE(server.writeAndFlush(responseOf(kLongBody)).isSuccess());
  EXPECT_TRUE(server.sent() == kLongResponse);
  EXPECT_TRUE(std::exchange(interrupter->written, {}).cause().is<EncoderException>());
  EXPECT_FALSE(server.isOpen());
}

TEST(HttpFramingTest, AForeignMessageThatIsWrittenInsideAResponseFollowsIt) {
  HttpProbe server(make<Interrupter>(std::string("next")), make<HttpServerCodec>());
  server.feed(kGet);
  EXPECT_TRUE(server.send(responseOf(kLongBody)) == kLongResponse + "next");
}

TEST(HttpFramingTest, EveryKindOfPartCountsAgainstTheLength) {
  const std::string path = testing::TempDir() + "/two";
  std::ofstream(path) << "12";
  for (const int64_t length : {5, 6, 7, 8, 9}) {
    HttpProbe server(make<HttpServerCodec>());
    server.send(headOfLength(length));
    server.send(bytesOf("ab"));
    server.send(make<DefaultHttpContent>(bytesOf("cd")));
    EXPECT_EQ(server.writeAndFlush(make<DefaultFileRegion>(path)).isSuccess(), length >= 6);
    if (server.isOpen()) server.writeAndFlush(make<DefaultLastHttpContent>(bytesOf("ef")));
    EXPECT_EQ(server.isOpen(), length == 8) << length;
  }
}

TEST(HttpFramingTest, ARequestMustDeclareItsBody) {
  HttpProbe client(make<HttpClientCodec>());
  EXPECT_THROW(client.send(make<DefaultFullHttpRequest>(HttpVersion::kHttp11, HttpMethod::kPost, "/", bytesOf(kGet))),
               EncoderException);
  EXPECT_EQ(client.sent(), "");
  EXPECT_FALSE(client.isOpen());
}

TEST(HttpFramingTest, ABodyThatIsLeftOutOrPassesTheEncoderIsNotChecked) {
  HttpProbe server(make<ChunkedWriteHandler>(), make<HttpServerCodec>());
  server.feed("HEAD / HTTP/1.1\r\n\r\n" + kGet + kGet);
  for (const int32_t code : {200, 304}) {
    const Ref<FullHttpResponse> response = responseOf("", code);
    HttpUtil::setContentLength(*response, 9);
    EXPECT_THAT(server.send(response), EndsWith("content-length: 9\r\n\r\n"));
  }
  server.send(headOfLength(3));
  EXPECT_EQ(server.send(make<ChunkedStream>(std::make_unique<std::istringstream>("abc"))), "abc");
  server.send(LastHttpContent::emptyLastContent());
  EXPECT_TRUE(server.isOpen());

  HttpProbe bare(make<HttpResponseEncoder>());
  bare.send(headOfLength(3));
  bare.send(LastHttpContent::emptyLastContent());
  bare.send(headOfLength(3));
  EXPECT_THROW(bare.send(make<DefaultLastHttpContent>(bytesOf("a"))), EncoderException);
}

}  // namespace
}  // namespace netty::test
