#include <sstream>

#include "absl/strings/str_cat.h"
#include "netty_cpp/handler/codec/http/cors/cors_handler.h"
#include "netty_cpp/handler/codec/http/http_chunked_input.h"
#include "netty_cpp/handler/codec/http/http_server_expect_continue_handler.h"
#include "netty_cpp/handler/codec/http/http_server_keep_alive_handler.h"
#include "netty_cpp/handler/codec/http/http_util.h"
#include "netty_cpp/handler/flow/flow_control_handler.h"
#include "netty_cpp/handler/stream/chunked_stream.h"
#include "netty_cpp/handler/stream/chunked_write_handler.h"
#include "netty_cpp/tests/handler/http/http_probe.h"

namespace netty::test {
namespace {

const std::string kChunkedPut = "PUT / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n";
const std::string kTooLarge = "HTTP/1.1 413 Request Entity Too Large\r\ncontent-length: 0\r\n";
const std::string kFullGetSeen = "<GET / HTTP/1.1|content-length: 0>$";

std::string putOf(size_t length, const std::string& headers = "") {
  return "PUT / HTTP/1.1\r\n" + headers + "Content-Length: " + std::to_string(length) + "\r\n\r\n";
}

struct AggregatingServer : HttpProbe {
  explicit AggregatingServer(bool closeOnExpectationFailed = false)
      : HttpProbe(make<HttpServerCodec>(), make<HttpObjectAggregator>(4, closeOnExpectationFailed)) {}
};

TEST(HttpAggregatorTest, JoinsAMessageOfUpToItsLimit) {
  EXPECT_EQ(
      AggregatingServer().feed(kChunkedPut + "1\r\na\r\n3\r\nbcd\r\n0\r\nT: 1\r\n\r\n" + putOf(4) + "efgh" + kGet, 1),
      "<PUT / HTTP/1.1|content-length: 4>abcd$|T: 1<PUT / HTTP/1.1|Content-Length: 4>efgh$" + kFullGetSeen);
}

TEST(HttpAggregatorTest, AMessageWithAnotherTransferCodingGetsNoLength) {
  EXPECT_EQ(AggregatingServer().feed("PUT / HTTP/1.1\r\nTransfer-Encoding: gzip, chunked\r\n\r\n1\r\na\r\n0\r\n\r\n"),
            "<PUT / HTTP/1.1|transfer-encoding: gzip, chunked>a$");
}

TEST(HttpAggregatorTest, ADeclaredExcessGets413AndItsBodyIsNotTakenForARequest) {
  AggregatingServer server;
  EXPECT_EQ(server.feed(putOf(kGet.size())), "");
  EXPECT_EQ(server.sent(), kTooLarge + "\r\n");
  EXPECT_EQ(server.feed(kGet), "");
  EXPECT_EQ(server.feed(kGet), kFullGetSeen);
}

// The client may send the body or its next request, so neither reading of the bytes that follow is safe.
TEST(HttpAggregatorTest, RefusingAnExpectationClosesWithEitherKindOfCodec) {
  for (const std::string expectation : {"100-continue", "more"}) {
    HttpProbe apart(make<HttpRequestDecoder>(), make<HttpResponseEncoder>(), make<HttpObjectAggregator>(4));
    AggregatingServer together;
    const std::string input = fmt::format("{}{}{}", putOf(kGet.size(), "Expect: " + expectation + "\r\n"), kGet, kGet);
    for (HttpProbe* server : {&apart, static_cast<HttpProbe*>(&together)}) {
      EXPECT_EQ(server->feed(input), "(HttpExpectationFailedEvent)");
      EXPECT_THAT(server->sent(), EndsWith("\r\ncontent-length: 0\r\nconnection: close\r\n\r\n"));
      EXPECT_FALSE(server->isOpen());
    }
  }
}

TEST(HttpServerCodecTest, AnAnswerInPlaceOfContinueIsTheLast) {
  HttpProbe server(make<HttpServerCodec>());
  server.feed(kGet + putOf(9, "Expect: 100-continue\r\n"));
  EXPECT_EQ(server.send(responseOf()), "HTTP/1.1 200 OK\r\ncontent-length: 0\r\n\r\n");
  const Ref<HttpResponse> head = chunkedHead();
  EXPECT_THAT(server.send(head), HasSubstr("connection: close"));
  EXPECT_TRUE(HttpUtil::isKeepAlive(*head));
  EXPECT_THAT(server.feed("123456789" + kGet), EndsWith("123456789$"));
  EXPECT_TRUE(server.isOpen());
  server.send(LastHttpContent::emptyLastContent());
  EXPECT_FALSE(server.isOpen());
}

TEST(HttpServerCodecTest, TheConnectionGoesOnIfTheBodyWasInvitedOrHasBegun) {
  for (const bool invited : {false, true}) {
    HttpProbe server(make<HttpServerCodec>());
    server.feed(putOf(2, "Expect: 100-continue\r\n") + (invited ? "" : "a"));
    if (invited) server.send(responseOf("", 100));
    EXPECT_THAT(server.send(responseOf("", 401)), testing::Not(HasSubstr("close")));
    EXPECT_THAT(server.feed((invited ? "ab" : "b") + kGet), EndsWith(kGetSeen));
  }
}

TEST(HttpAggregatorTest, ReadsGetThroughAFlowControlHandlerBeforeIt) {
  HttpProbe server(make<HttpServerCodec>(), make<FlowControlHandler>(), make<HttpObjectAggregator>(4));
  server.config().setAutoRead(false);
  server.read();
  EXPECT_EQ(server.feed(putOf(1) + "a" + putOf(1) + "b"), "<PUT / HTTP/1.1|Content-Length: 1>a$");
  server.read();
  EXPECT_EQ(server.take(), "<PUT / HTTP/1.1|Content-Length: 1>b$");
}

TEST(HttpAggregatorTest, ClosesAfter413WhenItCannotGoOn) {
  for (const std::string& input :
       {kChunkedPut + "3\r\nabc\r\n2\r\nde", putOf(5, "Connection: close\r\n"), putOf(5, "Expect: 100-continue\r\n")}) {
    AggregatingServer server(true);
    EXPECT_THAT(server.feed(input), testing::Not(HasSubstr("PUT")));
    EXPECT_EQ(server.sent(), kTooLarge + "connection: close\r\n\r\n");
    EXPECT_FALSE(server.isOpen());
  }
}

TEST(HttpAggregatorTest, AnswersExpectations) {
  AggregatingServer server;
  EXPECT_EQ(server.feed(putOf(2, "Expect: 100-Continue\r\n")), "");
  EXPECT_EQ(server.sent(), "HTTP/1.1 100 Continue\r\n\r\n");
  EXPECT_EQ(server.feed("hi"), "<PUT / HTTP/1.1|Content-Length: 2>hi$");
  server.send(responseOf());
  EXPECT_EQ(server.feed("GET / HTTP/1.1\r\nExpect: more\r\n\r\n"), "(HttpExpectationFailedEvent)");
  EXPECT_THAT(server.sent(), StartsWith("HTTP/1.1 417 "));
  EXPECT_EQ(server.feed(kGet), kFullGetSeen);
}

const std::string kOk = "HTTP/1.1 200 OK\r\ncontent-length: 0\r\n\r\n";

TEST(HttpAggregatorTest, ItsAnswersWaitForTheEndOfEarlierResponses) {
  const std::string cases[][2] = {{putOf(5), "HTTP/1.1 413 "},
                                  {kChunkedPut + "5\r\nhello", "HTTP/1.1 413 "},
                                  {putOf(2, "Expect: 100-continue\r\n"), "HTTP/1.1 100 "},
                                  {putOf(2, "Expect: more\r\n"), "HTTP/1.1 417 "}};
  for (const auto& [request, answer] : cases) {
    AggregatingServer server;
    EXPECT_EQ(server.feed(absl::StrCat(kGet, kGet, request)), kFullGetSeen + kFullGetSeen);
    EXPECT_TRUE(server.channel().isReadPaused());
    EXPECT_EQ(server.send(responseOf()), kOk);
    EXPECT_EQ(server.send(responseOf("", 103)), "HTTP/1.1 103 Early Hints\r\n\r\n");
    EXPECT_THAT(server.send(chunkedHead()), EndsWith("chunked\r\n\r\n"));
    EXPECT_THAT(server.send(LastHttpContent::emptyLastContent()), StartsWith("0\r\n\r\n" + answer));
    EXPECT_FALSE(server.channel().isReadPaused());
  }
}

TEST(HttpAggregatorTest, WhatFollowsAWaitingRequestKeepsItsPlace) {
  AggregatingServer server;
  EXPECT_EQ(server.feed(kGet + putOf(5) + "hello" + kGet), kFullGetSeen);
  server.pipeline().fireUserEventTriggered(ChannelInputShutdownEvent());
  EXPECT_EQ(server.take(), "");
  EXPECT_EQ(server.send(responseOf()), kOk + kTooLarge + "\r\n");
  EXPECT_EQ(server.take(), kFullGetSeen + "(ChannelInputShutdownEvent)");
}

TEST(HttpAggregatorTest, ARequestThatWaitsIsDeliveredBeforeTheChannelIsInactive) {
  AggregatingServer server;
  server.feed(kGet + putOf(2, "Expect: 100-continue\r\n") + "hi");
  EXPECT_THAT(server.end(), EndsWith("<PUT / HTTP/1.1|Content-Length: 2>hi$"));
}

TEST(HttpAggregatorTest, AChunkedInputEndsAResponse) {
  HttpProbe server(make<HttpServerCodec>(), make<ChunkedWriteHandler>(), make<HttpObjectAggregator>(4));
  server.feed(kGet + putOf(5));
  server.send(chunkedHead());
  EXPECT_EQ(server.send(make<HttpChunkedInput>(make<ChunkedStream>(std::make_unique<std::istringstream>("a")))),
            "1\r\na\r\n0\r\n\r\n" + kTooLarge + "\r\n");
}

TEST(HttpExpectContinueTest, ItsAnswerWaitsForEarlierResponses) {
  HttpProbe server(make<HttpServerCodec>(), make<HttpServerExpectContinueHandler>());
  EXPECT_EQ(server.feed(kGet + putOf(2, "Expect: 100-continue\r\n")), kGetSeen);
  EXPECT_EQ(server.send(responseOf()), kOk + "HTTP/1.1 100 Continue\r\n\r\n");
  EXPECT_EQ(server.feed("hi"), "<PUT / HTTP/1.1|Content-Length: 2>hi$");
}

TEST(HttpAggregatorTest, PassesFaultsOn) {
  EXPECT_EQ(AggregatingServer().feed(kChunkedPut + "1\r\nab"),
            "<PUT / HTTP/1.1|content-length: 1>a$!CorruptedFrameException");
  EXPECT_EQ(AggregatingServer().feed("?"), "<GET /bad-request HTTP/1.0>$!CorruptedFrameException");
  AggregatingServer server;
  server.feed(putOf(2) + "h");
  EXPECT_EQ(server.end(), "[PrematureChannelClosureException]");
}

TEST(HttpAggregatorTest, ALongResponseIsAnErrorUnlessItHasNoBody) {
  HttpProbe client(make<HttpClientCodec>(), make<HttpObjectAggregator>(4));
  client.writeOutbound(requestOf(HttpMethod::kHead), requestOf(HttpMethod::kGet));
  const std::string head = "HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\n";
  EXPECT_EQ(client.feed(head), "<HTTP/1.1 200 OK|Content-Length: 5>$");
  EXPECT_EQ(client.feed(head + "a"), "[TooLongHttpContentException]");
  EXPECT_FALSE(client.isOpen());
}

TEST(HttpKeepAliveTest, ClosesAfterTheAnswerToTheLastRequest) {
  for (const std::string last : {"GET / HTTP/1.0\r\n\r\n", "GET / HTTP/1.1\r\nConnection: te, Close\r\n\r\n"}) {
    HttpProbe server(make<HttpServerCodec>(), make<HttpServerKeepAliveHandler>());
    EXPECT_EQ(std::ranges::count(
                  server.feed(absl::StrCat("GET / HTTP/1.0\r\nConnection: keep-alive\r\n\r\n", last, kGet)), '$'),
              2);
    EXPECT_EQ(server.send(responseOf()), "HTTP/1.1 200 OK\r\ncontent-length: 0\r\n\r\n");
    server.send(responseOf("", 100));
    EXPECT_THAT(server.send(chunkedHead()), HasSubstr("connection: close"));
    EXPECT_TRUE(server.isOpen());
    server.writeAndFlush(LastHttpContent::emptyLastContent(), server.voidPromise());
    EXPECT_EQ(server.sent(), "0\r\n\r\n");
    EXPECT_FALSE(server.isOpen());
  }
}

TEST(HttpKeepAliveTest, ClosesAfterAResponseOfUnknownLength) {
  for (const int32_t code : {200, 204, 304}) {
    HttpProbe server(make<HttpServerCodec>(), make<HttpServerKeepAliveHandler>());
    server.feed(kGet + kGet);
    server.send(make<DefaultFullHttpResponse>(HttpVersion::kHttp11, HttpResponseStatus::valueOf(code)));
    EXPECT_EQ(server.isOpen(), code != 200);
  }
}

TEST(HttpExpectContinueTest, AcceptsOrDropsTheWholeRequest) {
  class Picky final : public HttpServerExpectContinueHandler {
    Ref<FullHttpResponse> acceptMessage(HttpRequest& request) override {
      return request.headers().getInt("content-length") == 2 ? HttpServerExpectContinueHandler::acceptMessage(request)
                                                             : nullptr;
    }
  };
  HttpProbe server(make<HttpServerCodec>(), make<Picky>());
  EXPECT_EQ(server.feed(putOf(0, "Expect: 100-continue\r\n"), 1), "(HttpExpectationFailedEvent)");
  EXPECT_EQ(server.sent(), "HTTP/1.1 417 Expectation Failed\r\ncontent-length: 0\r\n\r\n");
  EXPECT_EQ(server.feed(putOf(2, "Expect: 100-continue\r\n") + "hi"), "<PUT / HTTP/1.1|Content-Length: 2>hi$");
  EXPECT_EQ(server.sent(), "HTTP/1.1 100 Continue\r\n\r\n");
  server.feed("PUT / HTTP/1.0\r\nExpect: 100-continue\r\n\r\n");
  EXPECT_EQ(server.sent(), "");

  HttpProbe refusing(make<HttpRequestDecoder>(), make<HttpResponseEncoder>(), make<Picky>());
  EXPECT_EQ(refusing.feed(putOf(3, "Expect: 100-continue\r\n") + "abc" + kGet), "(HttpExpectationFailedEvent)");
  EXPECT_EQ(refusing.sent(), "HTTP/1.1 417 Expectation Failed\r\ncontent-length: 0\r\nconnection: close\r\n\r\n");
  EXPECT_FALSE(refusing.isOpen());
}

TEST(HttpExpectContinueTest, AsksForAnotherReadWhenItDropsWithAutoReadOff) {
  class Refuser final : public HttpServerExpectContinueHandler {
    Ref<FullHttpResponse> acceptMessage(HttpRequest& request) override { return nullptr; }
  };
  struct ReadCounter final : ChannelHandler {
    void read(ChannelHandlerContext& ctx) override { ++reads; }
    int reads = 0;
  };
  const auto counter = make<ReadCounter>();
  HttpProbe server(counter, make<HttpServerCodec>(), make<Refuser>());
  server.config().setAutoRead(false);
  counter->reads = 0;
  server.feed(putOf(0, "Expect: 100-continue\r\n"));
  EXPECT_EQ(counter->reads, 2);  // One for the head, and one for its end.
}

// The protocol "shout" greets at once, and puts "!" after whatever it reads.
class Shout final : public ChannelInboundHandlerAdapter {
  void handlerAdded(ChannelHandlerContext& ctx) override { ctx.writeAndFlush(bytesOf("greeting")); }
  void channelRead(ChannelHandlerContext& ctx, Message msg) override {
    ctx.fireChannelRead(std::string(msg.take<ByteBuf>().readableView()) + "!");
  }
};

class ServerShout final : public HttpServerUpgradeHandler::UpgradeCodec {
  std::vector<std::string> requiredUpgradeHeaders() const override { return {"volume"}; }
  bool prepareUpgradeResponse(ChannelHandlerContext& ctx, FullHttpRequest& request, HttpHeaders& headers) override {
    headers.add("volume", "agreed");
    return request.headers().getInt("volume") == 11;
  }
  void upgradeTo(ChannelHandlerContext& ctx, FullHttpRequest& request) override {
    ctx.pipeline().addAfter(ctx, "", make<Shout>());
  }
};

class ClientShout final : public HttpClientUpgradeHandler::UpgradeCodec {
  std::string protocol() const override { return "shout"; }
  std::vector<std::string> setUpgradeHeaders(ChannelHandlerContext& ctx, HttpRequest& request) override {
    request.headers().addInt("volume", 11);
    return {"volume"};
  }
  void upgradeTo(ChannelHandlerContext& ctx, FullHttpResponse& response) override {
    ctx.pipeline().addAfter(ctx, "", make<Shout>());
  }
};

class HttpUpgradeTest : public testing::Test {
 protected:
  static Ref<ServerShout> codecFor(std::string_view protocol) {
    return protocol == "shout" ? make<ServerShout>() : nullptr;
  }

  const Ref<HttpServerCodec> serverCodec_ = make<HttpServerCodec>();
  const Ref<HttpClientCodec> clientCodec_ = make<HttpClientCodec>();
  HttpProbe server_{serverCodec_, make<HttpServerUpgradeHandler>(serverCodec_, codecFor)};
  HttpProbe client_{clientCodec_, make<HttpClientUpgradeHandler>(clientCodec_, make<ClientShout>(), 0)};
};

TEST_F(HttpUpgradeTest, BytesThatFollowTheHandshakeReachTheNewHandlers) {
  const std::string request = client_.send(requestOf(HttpMethod::kGet));
  EXPECT_EQ(request, "GET / HTTP/1.1\r\nupgrade: shout\r\nvolume: 11\r\nconnection: volume,upgrade\r\n\r\n");
  EXPECT_THROW(client_.send(requestOf(HttpMethod::kGet)), IllegalStateException);
  EXPECT_EQ(server_.feed(request + "early"), "(UpgradeEvent(shout)){early!}");
  const std::string response = server_.sent();
  EXPECT_EQ(
      response,
      "HTTP/1.1 101 Switching Protocols\r\nconnection: upgrade\r\nupgrade: shout\r\nvolume: agreed\r\n\r\ngreeting");
  EXPECT_EQ(client_.feed(response), "(issued)(successful){greeting!}");
  EXPECT_EQ(server_.feed(client_.sent()), "{greeting!}");
  for (const HttpProbe* side : {&server_, &client_}) EXPECT_TRUE(side->pipeline().first().is<Shout>());
}

TEST_F(HttpUpgradeTest, AServerPassesOnWhatItDoesNotUpgrade) {
  for (const std::string& request : std::initializer_list<std::string>{
           putOf(2, "Connection: upgrade\r\nUpgrade: other\r\n") + "hi",
           "GET / HTTP/1.1\r\nConnection: volume\r\nUpgrade: shout\r\nVolume: 11\r\n\r\n",
           "GET / HTTP/1.1\r\nConnection: upgrade\r\nUpgrade: shout\r\nVolume: 11\r\n\r\n",
           "GET / HTTP/1.1\r\nConnection: upgrade, volume\r\nUpgrade: shout\r\nVolume: 3\r\n\r\n",
           "GET / HTTP/1.0\r\nConnection: upgrade, volume\r\nUpgrade: shout\r\nVolume: 11\r\n\r\n"}) {
    EXPECT_THAT(server_.feed(request), EndsWith("$")) << request;
    EXPECT_EQ(server_.sent(), "");
    server_.send(responseOf());
  }
  EXPECT_EQ(
      server_.feed("GET / HTTP/1.1\r\nConnection: Upgrade, Volume\r\nUpgrade: other, shout\r\nVolume: 11\r\n\r\n"),
      "(UpgradeEvent(shout))");
}

TEST_F(HttpUpgradeTest, AnUpgradeWaitsForEarlierResponses) {
  EXPECT_EQ(server_.feed(kGet + client_.send(requestOf(HttpMethod::kGet)) + "early"), kGetSeen);
  EXPECT_THAT(server_.send(responseOf()), StartsWith(kOk + "HTTP/1.1 101 "));
  EXPECT_EQ(server_.take(), "(UpgradeEvent(shout)){early!}");
  EXPECT_FALSE(server_.channel().isReadPaused());
}

TEST_F(HttpUpgradeTest, AClientThatIsRefusedStaysWithHttp) {
  client_.send(requestOf(HttpMethod::kGet));
  EXPECT_EQ(client_.feed("HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nhi"),
            "(issued)<HTTP/1.1 100 Continue>$(rejected)<HTTP/1.1 200 OK|Content-Length: 2>hi$");
  EXPECT_EQ(client_.send(requestOf(HttpMethod::kGet)), kGet);
}

TEST_F(HttpUpgradeTest, AClientClosesIfTheServerPicksAnotherProtocol) {
  client_.send(requestOf(HttpMethod::kGet));
  EXPECT_EQ(client_.feed("HTTP/1.1 101 Switching Protocols\r\nUpgrade: other\r\n\r\n"),
            "(issued)[IllegalStateException]");
  EXPECT_FALSE(client_.isOpen());
}

TEST(HttpChunkedInputTest, WritesTheBodyAndThenItsEnd) {
  HttpProbe probe(make<HttpResponseEncoder>(), make<ChunkedWriteHandler>());
  const auto streamOf = [](const char* text) {
    return make<ChunkedStream>(std::make_unique<std::istringstream>(text), 3);
  };
  const Ref<LastHttpContent> last = LastHttpContent::emptyLastContent();
  last->trailingHeaders().add("T", "1");
  probe.send(chunkedHead());
  EXPECT_EQ(probe.send(make<HttpChunkedInput>(streamOf("abcde"), last)), "3\r\nabc\r\n2\r\nde\r\n0\r\nT: 1\r\n\r\n");
  probe.send(chunkedHead());
  EXPECT_EQ(probe.send(make<HttpChunkedInput>(streamOf(""))), "0\r\n\r\n");
}

TEST(HttpKeepAliveTest, LeavesTheLastResponseUnchanged) {
  for (const Ref<HttpResponse>& shared : {Ref<HttpResponse>(responseOf("hi")), chunkedHead()}) {
    HttpProbe server(make<HttpServerCodec>(), make<HttpServerKeepAliveHandler>());
    server.feed("GET / HTTP/1.1\r\nConnection: close\r\n\r\n");
    EXPECT_THAT(server.send(shared), HasSubstr("connection: close"));
    EXPECT_FALSE(shared->headers().contains("connection"));
  }
}

TEST_F(HttpUpgradeTest, AClientLeavesItsRequestUnchanged) {
  const Ref<FullHttpRequest> shared = requestOf(HttpMethod::kGet);
  EXPECT_THAT(client_.send(shared), HasSubstr("upgrade: shout"));
  EXPECT_TRUE(shared->headers().isEmpty());
}

TEST(CorsTest, OriginsAreTakenAsPeopleWriteThemOrRefused) {
  EXPECT_EQ(
      CorsConfigBuilder::forOrigins(" HTTPS://A.example:443/", "http://b:443", "https://a.example").build().origins(),
      (std::vector<std::string>{"https://a.example", "http://b:443"}));
  for (const char* origin :
       {"a.example", "https://*.example", "https://a/path", "https://u@a", "https://", "https://é"}) {
    EXPECT_THROW(CorsConfigBuilder::forOrigin(origin), IllegalArgumentException) << origin;
  }
  EXPECT_THROW(CorsConfigBuilder::forAnyOrigin().exposeHeaders("a\r\nb"), IllegalArgumentException);
  EXPECT_THROW(CorsConfigBuilder::forAnyOrigin().preflightResponseHeader("a", "\n"), IllegalArgumentException);
}

TEST(CorsTest, ASharedResponseStaysUnchangedAndARefusedBodyGoesNoFurther) {
  HttpProbe server(make<HttpServerCodec>(),
                   make<CorsHandler>(CorsConfigBuilder::forOrigin("http://a").shortCircuit().build()));
  const Ref<FullHttpResponse> shared = responseOf();
  server.feed("GET / HTTP/1.1\r\nOrigin: http://a\r\n\r\n");
  EXPECT_THAT(server.send(shared), HasSubstr("access-control-allow-origin: http://a"));
  EXPECT_EQ(shared->headers().size(), 1);
  EXPECT_EQ(server.feed("POST / HTTP/1.1\r\nOrigin: http://b\r\nContent-Length: 2\r\n\r\nhi" + kGet), "");
  EXPECT_THAT(server.sent(), testing::AllOf(StartsWith("HTTP/1.1 403"), HasSubstr("connection: close")));
}

}  // namespace
}  // namespace netty::test
