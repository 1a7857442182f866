#include "absl/strings/str_cat.h"
#include "netty_cpp/handler/codec/websocket/web_socket_client_compression_handler.h"
#include "netty_cpp/handler/codec/websocket/web_socket_server_compression_handler.h"
#include "netty_cpp/tests/handler/websocket/endpoint.h"
#include "netty_cpp/tests/support/raw_socket.h"

namespace netty::test {
namespace {

// "Hello" twice, as RFC 7692 compresses it in section 7.2.3.
const std::string kFirstHello = "\xf2\x48\xcd\xc9\xc9\x07\x00"s;
const std::string kSecondHello = "\xf2\x00\x11\x00\x00"s;
const std::string kDeflate = "permessage-deflate";

std::string extensions(const std::string& value) {
  return value.empty() ? "" : "sec-websocket-extensions: " + value + "\r\n";
}

struct DeflateServer : Endpoint {
  explicit DeflateServer(const std::string& offer = kDeflate, const WebSocketCompressionConfig& config = {})
      : Endpoint(make<HttpServerCodec>(), make<WebSocketServerCompressionHandler>(config),
                 make<WebSocketServerProtocolHandler>("/ws", "", true)) {
    feed(upgradeRequest("/ws", extensions(offer)));
    response = sent();
  }

  std::string response;
};

struct DeflateClient : Endpoint {
  explicit DeflateClient(const std::string& answer = kDeflate, const WebSocketCompressionConfig& config = {})
      : Endpoint(make<HttpClientCodec>(), make<WebSocketClientCompressionHandler>(config),
                 make<WebSocketClientProtocolHandler>(
                     WebSocketClientProtocolConfig{.webSocketUri = "ws://h", .allowExtensions = true})) {
    opened = feed(acceptance(extensions(answer))) == "issued complete";
  }

  bool opened;
};

std::string twoHellos(Endpoint&& end) {
  end.writeOutbound(make<TextWebSocketFrame>("Hello"), make<TextWebSocketFrame>("Hello"));
  return end.sentFrames();
}

TEST(DeflateTest, TheServerTakesTheFirstValidOffer) {
  for (const std::string parameters :
       {"; x", "; server_max_window_bits", "; server_max_window_bits=7", "; client_max_window_bits=16",
        "; client_max_window_bits=09", "; client_max_window_bits=", "; server_no_context_takeover=1",
        "; client_no_context_takeover; client_no_context_takeover"}) {
    EXPECT_EQ(DeflateServer(kDeflate + parameters).response, upgradeResponse()) << parameters;
    EXPECT_EQ(DeflateServer(absl::StrCat("other, ", kDeflate, parameters, ", ", kDeflate)).response,
              upgradeResponse(extensions(kDeflate)));
  }
  EXPECT_EQ(DeflateServer(kDeflate + ";client_max_window_bits; server_max_window_bits = \"10\"").response,
            upgradeResponse(extensions(kDeflate + "; server_max_window_bits=10")));
  const WebSocketCompressionConfig thrifty = {
      .noContextTakeover = true, .peerMaxWindowBits = 11, .peerNoContextTakeover = true};
  const std::string noContexts = kDeflate + "; server_no_context_takeover; client_no_context_takeover";
  EXPECT_EQ(DeflateServer(kDeflate, thrifty).response, upgradeResponse(extensions(noContexts)));
  EXPECT_EQ(DeflateServer(kDeflate + "; client_max_window_bits", thrifty).response,
            upgradeResponse(extensions(noContexts + "; client_max_window_bits=11")));
}

TEST(DeflateTest, TheClientTakesOnlyAnAnswerToItsOffer) {
  EXPECT_THAT(DeflateClient().request, HasSubstr(extensions(kDeflate + "; client_max_window_bits")));
  for (const std::string& answer : {""s, kDeflate, kDeflate + "; client_max_window_bits=8; server_max_window_bits=8"}) {
    EXPECT_TRUE(DeflateClient(answer).opened) << answer;
  }
  for (const std::string& answer :
       {"other"s, absl::StrCat(kDeflate, ", ", kDeflate), kDeflate + "; client_max_window_bits"}) {
    const DeflateClient client(answer);
    EXPECT_FALSE(client.opened || client.isOpen()) << answer;
    EXPECT_THAT(client.lastError.what(), HasSubstr("do not answer the offer"));
  }
  EXPECT_FALSE(DeflateClient(kDeflate, {.peerNoContextTakeover = true}).opened);
  EXPECT_FALSE(DeflateClient(kDeflate + "; server_max_window_bits=11", {.peerMaxWindowBits = 10}).opened);
  EXPECT_THROW(DeflateClient("", {.maxWindowBits = 8}), IllegalArgumentException);
}

TEST(DeflateTest, TheHeaderIsReadByTheGrammarOfRfc6455) {
  for (const char* offer :
       {R"(other; a="b, permessage-deflate, c")", R"(other; a="\", permessage-deflate, ")", "permessage-deflate;",
        R"(permessage-deflate; server_max_window_bits=1\0)", R"(permessage-deflate; server_max_window_bits="10\")"}) {
    EXPECT_EQ(DeflateServer(offer).response, upgradeResponse()) << offer;
  }
  EXPECT_EQ(DeflateServer(R"(other; a="\\",, permessage-deflate; server_max_window_bits="1\0")").response,
            upgradeResponse(extensions(kDeflate + "; server_max_window_bits=10")));
  EXPECT_TRUE(DeflateClient(", " + kDeflate + " ,").opened);
  EXPECT_FALSE(DeflateClient(kDeflate + ";").opened);
}

TEST(DeflateTest, WritesTheExamplesOfRfc7692) {
  const std::string shared = "text4:" + kFirstHello + " text4:" + kSecondHello;
  const std::string apart = "text4:" + kFirstHello + " text4:" + kFirstHello;
  EXPECT_EQ(twoHellos(DeflateServer()), shared);
  EXPECT_EQ(twoHellos(DeflateClient(kDeflate + "; server_no_context_takeover")), shared);
  EXPECT_EQ(twoHellos(DeflateServer(kDeflate + "; server_no_context_takeover")), apart);
  EXPECT_EQ(twoHellos(DeflateClient(kDeflate + "; client_no_context_takeover")), apart);
  EXPECT_EQ(twoHellos(DeflateServer("")), "text:Hello text:Hello");
  EXPECT_EQ(twoHellos(DeflateServer(kDeflate + "; server_max_window_bits=8")), "text:Hello text:Hello");
}

TEST(DeflateTest, ReadsTheExamplesOfRfc7692WhereverAMessageIsCut) {
  const std::string stored = "\x00\x05\x00\xfa\xffHello\x00"s, finalBlock = "\xf3\x48\xcd\xc9\xc9\x07\x00\x00"s;
  const std::string twoBlocks = "\xf2\x48\x05\x00\x00\x00\xff\xff\xca\xc9\xc9\x07\x00"s;
  DeflateServer server;
  EXPECT_EQ(server.feed(clientFrame(0xc1, kFirstHello) + clientFrame(0x81, "plain") + clientFrame(0xc1) +
                        clientFrame(0xc1, kSecondHello)),
            "text:Hello text:plain text: text:Hello");
  for (const std::string& message : {kFirstHello, stored, finalBlock, finalBlock.substr(0, 7), twoBlocks}) {
    for (size_t cut = 0; cut <= message.size(); ++cut) {
      std::string words = server.feed(clientFrame(0x41, message.substr(0, cut)) + clientFrame(0x89) +
                                      clientFrame(0x80, message.substr(cut)));
      ASSERT_THAT(words, HasSubstr(" more:"));
      EXPECT_EQ(words.erase(words.find(" more:"), 6), "text+:Hello");
    }
  }
  EXPECT_EQ(server.feed(clientFrame(0xc1, finalBlock.substr(0, 7) + kFirstHello)), "text:HelloHello");
  EXPECT_EQ(DeflateServer().feed(clientFrame(0xc1, finalBlock) + clientFrame(0xc1, kSecondHello)),
            "text:Hello text:Hello");
}

TEST(DeflateTest, EmptyAndFragmentedMessagesGoThrough) {
  DeflateClient client;
  const std::string noise = randomBytes(50'000);
  client.writeOutbound(make<TextWebSocketFrame>(""), make<TextWebSocketFrame>(""),
                       make<TextWebSocketFrame>(false, 0, "a"), make<PingWebSocketFrame>(),
                       make<ContinuationWebSocketFrame>(false, 0, ""), make<ContinuationWebSocketFrame>(""),
                       make<BinaryWebSocketFrame>(Unpooled::copiedBuffer(noise)));
  EXPECT_TRUE(DeflateServer().feed(client.sent()) == "text: text: text+:a more+: more: binary:" + noise);
}

TEST(DeflateTest, KeepsToTheAgreedWindow) {
  const std::string noise = randomBytes(2000);
  const auto sizeWith = [&](const std::string& bits) {
    DeflateServer server(kDeflate + "; server_max_window_bits=" + bits);
    server.writeOutbound(make<BinaryWebSocketFrame>(Unpooled::copiedBuffer(noise + noise)));
    return server.sent().size();
  };
  EXPECT_GT(sizeWith("10"), 4000U);
  EXPECT_LT(sizeWith("12"), 2200U);
}

TEST(DeflateTest, TheLimitCountsAllFragmentsOfOneMessage) {
  EXPECT_EQ(WebSocketCompressionConfig().maxInflatedSize, 64 << 20);
  DeflateServer server(kDeflate, {.maxInflatedSize = 1000});
  DeflateClient client;
  for (const size_t rest : {400, 400, 401}) {
    EXPECT_TRUE(server.isOpen());
    client.writeOutbound(make<TextWebSocketFrame>(false, 0, std::string(600, 'a')),
                         make<ContinuationWebSocketFrame>(std::string(rest, 'a')));
    server.feed(client.sent());
  }
  EXPECT_EQ(server.sentFrames(), "close:1009");
  EXPECT_THAT(server.lastError.toString(), StartsWith("DecompressionException: a message inflates past the limit"));
}

TEST(DeflateTest, ClosesOnViolations) {
  const std::tuple<std::string, std::string, const char*> cases[] = {
      {kDeflate, clientFrame(0xc2, "\xff\xff"), "close:1007"},
      {kDeflate, clientFrame(0xc1, "\x00\x01\x00\xfe\xff\xff\x00"s), "close:1007"},  // Inflates to what is not UTF-8.
      {kDeflate, clientFrame(0xc9), "close:1002"},
      {kDeflate, clientFrame(0x01) + clientFrame(0xc0), "close:1002"},
      {kDeflate, clientFrame(0xa1), "close:1002"},
      {"", clientFrame(0xc1, kFirstHello), "close:1002"}};
  for (const auto& [offer, input, answer] : cases) {
    DeflateServer server(offer);
    EXPECT_THAT(server.feed(input + clientFrame(0x81, "later")), testing::Not(HasSubstr("later")));
    EXPECT_EQ(server.sentFrames(), answer);
    EXPECT_FALSE(server.isOpen());
  }
}

TEST(DeflateTest, WithoutTermsAReservedBitEndsTheFrames) {
  DeflateServer server("");
  EXPECT_EQ(server.feed(clientFrame(0x81, "a") + clientFrame(0xc1, kFirstHello) + clientFrame(0x81, "b")),
            "text:a CorruptedWebSocketFrameException inactive");
  EXPECT_EQ(server.sentFrames(), "close:1002");
}

TEST(ExtensionTest, WhatIsWrittenIntoTheHeaderMustBeTokens) {
  EXPECT_THROW(WebSocketExtensionData("a", {{"b", "c, permessage-deflate"}}), IllegalArgumentException);
  const std::optional<WebSocketExtensionData> data = WebSocketExtensionData::tryParse(R"(a ;b = "c"; d)");
  EXPECT_EQ(data, WebSocketExtensionData("a", {{"b", "c"}, {"d", std::nullopt}}));
  EXPECT_EQ(data->parameter("b"), "c");
  EXPECT_TRUE(data->hasParameter("d") && !data->parameter("d") && !data->hasParameter("e"));
  EXPECT_THROW(make<WebSocketServerExtensionHandler>(), IllegalArgumentException);
}

TEST(ExtensionTest, ALaterRequestLeavesTheOffersOfTheUpgradeAlone) {
  EmbeddedChannel server(make<WebSocketServerExtensionHandler>(make<DeflateFrameServerExtensionHandshaker>(6, 9)));
  const auto upgrade = make<DefaultHttpRequest>(HttpVersion::kHttp11, HttpMethod::kGet, "/");
  const auto answer = make<DefaultHttpResponse>(HttpVersion::kHttp11, HttpResponseStatus::kSwitchingProtocols);
  answer->headers().add("connection", "upgrade").add("upgrade", "websocket");
  upgrade->headers().add(answer->headers()).add("sec-websocket-extensions", "deflate-frame");
  server.writeInbound(upgrade, make<DefaultHttpRequest>(HttpVersion::kHttp11, HttpMethod::kGet, "/"));
  server.writeOutbound(answer);
  EXPECT_EQ(server.readOutbound<HttpResponse>()->headers().get("sec-websocket-extensions"), "deflate-frame");
}

TEST(ExtensionTest, DeflateFrameLimitsAWholeMessage) {
  Endpoint server(make<HttpServerCodec>(),
                  make<WebSocketServerExtensionHandler>(make<DeflateFrameServerExtensionHandshaker>(6, 9)),
                  make<WebSocketServerProtocolHandler>("/ws", "", true));
  server.feed(upgradeRequest("/ws", extensions("deflate-frame")));
  server.sent();
  EXPECT_EQ(server.feed(clientFrame(0x41, kFirstHello)), "text+:Hello");
  server.feed(clientFrame(0xc0, kSecondHello));
  EXPECT_EQ(server.sentFrames(), "close:1009");
}

}  // namespace
}  // namespace netty::test
