#include "absl/strings/str_replace.h"
#include "netty_cpp/handler/codec/http/http_object_aggregator.h"
#include "netty_cpp/handler/codec/websocket/web_socket13_frame_encoder.h"
#include "netty_cpp/handler/codec/websocket/web_socket_client_handshaker_factory.h"
#include "netty_cpp/handler/codec/websocket/web_socket_frame_aggregator.h"
#include "netty_cpp/handler/codec/websocket/web_socket_server_handshaker_factory.h"
#include "netty_cpp/tests/handler/websocket/endpoint.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/channel_shutdown_events.h"
#include "netty_cpp/transport/simple_channel_inbound_handler.h"

namespace netty::test {
namespace {

struct ServerEnd : Endpoint {
  explicit ServerEnd(const WebSocketServerProtocolConfig& config = {.websocketPath = "/ws"})
      : Endpoint(make<HttpServerCodec>(), make<WebSocketServerProtocolHandler>(config)) {}
};

struct OpenServer : ServerEnd {
  explicit OpenServer(const WebSocketServerProtocolConfig& config = {}) : ServerEnd(config) {
    EXPECT_EQ(feed(upgradeRequest("/")), "complete open:/,-");
    EXPECT_EQ(sent(), upgradeResponse());
  }
};

struct ClientEnd : Endpoint {
  explicit ClientEnd(const WebSocketClientProtocolConfig& config = {.webSocketUri = "ws://h"})
      : Endpoint(make<HttpClientCodec>(), make<WebSocketClientProtocolHandler>(config)) {}
  void open() { EXPECT_EQ(feed(acceptance()), "issued complete"); }
};

// With and without the aggregator, and with the codec whole or in halves.
void addHttp(Endpoint& end, int shape, bool isServer) {
  ChannelPipeline& pipeline = end.pipeline();
  if (shape % 2 == 1) pipeline.addAfter("wire", "", make<HttpObjectAggregator>(100));
  if (shape < 2 && isServer) pipeline.addAfter("wire", "", make<HttpServerCodec>());
  if (shape < 2 && !isServer) pipeline.addAfter("wire", "", make<HttpClientCodec>());
  if (shape >= 2 && isServer) {
    pipeline.addAfter("wire", "", make<HttpResponseEncoder>()).addAfter("wire", "", make<HttpRequestDecoder>());
  }
  if (shape >= 2 && !isServer) {
    pipeline.addAfter("wire", "", make<HttpResponseDecoder>()).addAfter("wire", "", make<HttpRequestEncoder>());
  }
}

TEST(ServerHandshakeTest, FramesFollowTheEventsWhereverInputIsCut) {
  const std::string input = upgradeRequest() + clientFrame(0x81, "hi") + clientFrame(0x89, "p");
  for (int shape = 0; shape < 4; ++shape) {
    for (size_t piece = 1; piece <= input.size(); ++piece) {
      Endpoint server(make<WebSocketServerProtocolHandler>("/ws"));
      addHttp(server, shape, true);
      ASSERT_EQ(server.feed(input, piece), "complete open:/ws,- text:hi") << shape << " " << piece;
      ASSERT_EQ(server.sent(), upgradeResponse() + serverFrame(0x8a, "p"));
      ASSERT_THAT(server.pipeline().names(),
                  testing::ElementsAre("wire", "wsencoder", "wsdecoder", "Utf8FrameValidator#0",
                                       "WebSocketServerProtocolHandler#0", testing::_, "back"));
    }
  }
}

TEST(ServerHandshakeTest, EarlyFramesWaitUntilTheResponseIsSent) {
  ServerEnd server;
  server.holdFlushes = true;
  EXPECT_EQ(server.feed(upgradeRequest() + clientFrame(0x81, "a")), "");
  EXPECT_EQ(server.feed(clientFrame(0x81, "b")), "");
  server.resume();
  EXPECT_EQ(server.after(1min), "complete open:/ws,- text:a text:b");
}

TEST(ServerCloseTest, AnsweringAnErrorWithAVoidWriteRaisesNoFurtherError) {
  struct Answerer : ChannelInboundHandlerAdapter {
    void exceptionCaught(ChannelHandlerContext& ctx, const Throwable&) override {
      if (++errors < 10) ctx.write(make<TextWebSocketFrame>("sorry"), ctx.voidPromise());
    }
    int errors = 0;
  };
  for (const Ref<ChannelHandler>& refuser : std::vector<Ref<ChannelHandler>>{
           make<WebSocket13FrameEncoder>(false), make<WebSocketServerProtocolHandler>("/")}) {
    const auto answerer = make<Answerer>();
    EmbeddedChannel channel(refuser, answerer);
    channel.write(make<CloseWebSocketFrame>());
    channel.pipeline().fireExceptionCaught(IOException("bang"));
    EXPECT_EQ(answerer->errors, 1);
  }
}

TEST(DrainTest, AHandshakeThatEndsAfterTheEventIsClosedToo) {
  for (const bool responseIsQueued : {false, true}) {
    ServerEnd server;
    server.holdFlushes = true;
    if (responseIsQueued) server.feed(upgradeRequest());
    server.pipeline().fireUserEventTriggered(ChannelDrainEvent());
    if (!responseIsQueued) server.feed(upgradeRequest());
    server.resume();
    EXPECT_THAT(server.after(0s), HasSubstr("complete open:/ws"));
    EXPECT_EQ(server.sent(), upgradeResponse() + serverFrame(0x88,
                                                             "\x03\xe9"
                                                             "Endpoint unavailable"));
    server.feed(clientFrame(0x88));
    EXPECT_FALSE(server.isOpen());
  }
  ClientEnd client;
  const std::string response = client.acceptance();
  client.pipeline().fireUserEventTriggered(ChannelDrainEvent());
  client.feed(response);
  EXPECT_EQ(client.sentFrames(), "close:1001");
}

TEST(ServerHandshakeTest, TimesOutAfterTenSeconds) {
  ServerEnd server;
  server.holdFlushes = true;
  server.feed(upgradeRequest());
  EXPECT_EQ(server.after(9999ms), "");
  EXPECT_THAT(server.after(1ms), StartsWith("timeout"));
  EXPECT_FALSE(server.isOpen());
}

TEST(ServerHandshakeTest, TakesOnlyItsPath) {
  for (const std::string uri : {"/", "/ws?a", "/ws/a", "/wsa"}) {
    const std::string passed = "request:" + uri + " content";
    EXPECT_EQ(ServerEnd().feed(upgradeRequest(uri)), passed);
    EXPECT_EQ(ServerEnd({.websocketPath = "/ws", .checkStartsWith = true}).feed(upgradeRequest(uri)),
              uri == "/" || uri == "/wsa" ? passed : "complete open:" + uri + ",-");
  }
}

TEST(ServerHandshakeTest, TakesTheClientsFirstSubprotocolThatItKnows) {
  const std::string request = upgradeRequest("/", "Sec-WebSocket-Protocol: x\r\nSec-WebSocket-Protocol: b, a\r\n");
  for (const auto& [ours, chosen] : {std::pair("a, b", "b"s), {"*", "x"}, {"c", ""}, {"", ""}}) {
    ServerEnd server({.subprotocols = ours});
    EXPECT_EQ(server.feed(request), "complete open:/," + (chosen.empty() ? "-" : chosen));
    EXPECT_EQ(server.sent(), upgradeResponse(chosen.empty() ? "" : "sec-websocket-protocol: " + chosen + "\r\n"));
  }
}

TEST(ServerHandshakeTest, RefusesWhatIsNotAHandshake) {
  const std::pair<const char*, const char*> edits[] = {{"GET", "POST"},
                                                       {"HTTP/1.1", "HTTP/1.0"},
                                                       {": websocket", ": h2c"},
                                                       {": Upgrade", ": other"},
                                                       {"-Key", "-Other"},
                                                       {"ZQ==", ""},
                                                       {"-Version", "-Other"},
                                                       {"Host: h", "Content-Length: 1"},
                                                       {"Host: h", "Transfer-Encoding: chunked"},
                                                       {"Host:", "Host :"},
                                                       {": 13", ": 8"}};
  for (const auto& [from, to] : edits) {
    ServerEnd server;
    EXPECT_EQ(server.feed(absl::StrReplaceAll(upgradeRequest(), {{from, to}})), "inactive") << to;
    const bool otherVersion = from == ": 13"s;
    EXPECT_THAT(server.sent(), StartsWith(otherVersion ? "HTTP/1.1 426 Upgrade Required\r\ncontent-length: 0\r\n"
                                                         "sec-websocket-version: 13\r\n"
                                                       : "HTTP/1.1 400 "));
  }
}

TEST(ServerHandshakeTest, WorksWithoutTheProtocolHandler) {
  class Upgrader : public SimpleChannelInboundHandler<HttpRequest> {
    void channelRead0(ChannelHandlerContext& ctx, HttpRequest& request) override {
      WebSocketServerHandshakerFactory("ws://h/ws", "", false)
          .newHandshaker(request)
          ->handshake(ctx.channel(), request, HttpHeaders().add("a", "b"));
    }
  };
  Endpoint server(make<HttpServerCodec>(), make<Upgrader>());
  EXPECT_EQ(server.feed(upgradeRequest() + clientFrame(0x89, "p")), "ping:p");
  EXPECT_THAT(server.sent(), HasSubstr("\r\na: b\r\n"));
  make<WebSocketServerHandshaker>("", "")->close(server.channel(), make<CloseWebSocketFrame>(3000, ""));
  EXPECT_EQ(server.sentFrames(), "close:3000");
  EXPECT_FALSE(server.isOpen());
}

TEST(ProtocolHandlerTest, RefusesBadSettingsAtOnce) {
  EXPECT_THROW(ServerEnd({.subprotocols = "a b"}), IllegalArgumentException);
  EXPECT_THROW(ServerEnd({.handshakeTimeout = 0s}), IllegalArgumentException);
  EXPECT_THROW(ServerEnd({.sendCloseFrame = WebSocketCloseStatus::kEmpty}), IllegalArgumentException);
  for (const char* uri : {"", "http://h", "ws://", "ws://:1", "ws://h:", "ws://h:0", "ws://h:65536", "ws://[::1",
                          "ws://[::1]1", "ws://u@h", "ws://h/#a", "ws://h/a\r\nb: c"}) {
    EXPECT_THROW(ClientEnd({.webSocketUri = uri}), IllegalArgumentException) << uri;
  }
}

TEST(ProtocolHandlerTest, SwallowsControlFramesUnlessToldNotTo) {
  const std::string input =
      clientFrame(0x89, "a") + clientFrame(0x8a, "b") + clientFrame(0x88, closePayload(3000, "c"));
  OpenServer usual, passing({.handleCloseFrames = false, .dropPongFrames = false});
  EXPECT_EQ(usual.feed(input), "inactive");
  EXPECT_EQ(usual.sent(), serverFrame(0x8a, "a") + serverFrame(0x88, closePayload(3000, "c")));
  EXPECT_EQ(passing.feed(input), "pong:b close:3000");
  EXPECT_EQ(passing.sentFrames(), "pong:a");
}

TEST(ProtocolHandlerTest, WithAutoReadOffASwallowedFrameAsksForAnotherRead) {
  OpenServer server;
  server.config().setAutoRead(false);
  const auto readsAfter = [&](const std::string& input) {
    server.readRequests = 0;
    server.feed(input);
    return server.readRequests;
  };
  EXPECT_EQ(readsAfter(clientFrame(0x89)), 1);
  EXPECT_EQ(readsAfter(clientFrame(0x8a)), 1);
  EXPECT_EQ(readsAfter(clientFrame(0x81)), 0);
  EXPECT_EQ(readsAfter(clientFrame(0x89) + clientFrame(0x81)), 0);
}

TEST(ProtocolHandlerTest, APeerThatNeverReadsGetsFewPongsAndTheLatest) {
  OpenServer server;
  server.holdFlushes = true;
  std::string pings, pongs;
  for (int i = 0; i < 2000; ++i) {
    pings += clientFrame(0x89, std::to_string(i));
    if (i < 256 || i == 1999) pongs += serverFrame(0x8a, std::to_string(i));
  }
  server.feed(pings);
  server.resume();
  EXPECT_TRUE(server.sent() == pongs);
}

TEST(ProtocolHandlerTest, CloseSendsOneCloseFrame) {
  OpenServer usual, own, silent({.sendCloseFrame = std::nullopt});
  EXPECT_TRUE(usual.close().isSuccess());
  EXPECT_EQ(usual.sent(), serverFrame(0x88, closePayload(1000, "Bye")));
  own.writeOutbound(make<CloseWebSocketFrame>(3000, ""));
  EXPECT_THROW(own.writeOutbound(make<TextWebSocketFrame>("late")), ClosedChannelException);
  EXPECT_EQ(own.feed(clientFrame(0x81, "a") + clientFrame(0x89) + clientFrame(0x88)), "text:a inactive");
  EXPECT_EQ(own.sentFrames(), "close:3000");
  silent.close();
  EXPECT_EQ(silent.sent(), "");
  ServerEnd unopened;
  unopened.close();
  EXPECT_FALSE(unopened.finish());
}

TEST(ProtocolHandlerTest, CloseWaitsOnlySoLongForItsFrameToBeSent) {
  for (const bool peerCloses : {false, true}) {
    OpenServer server({.forceCloseTimeout = 3s});
    server.holdFlushes = true;
    peerCloses ? void(server.feed(clientFrame(0x88))) : void(server.channel().close());
    EXPECT_EQ(server.after(2999ms), "");
    EXPECT_EQ(server.after(1ms), "inactive");
  }
  OpenServer usual;
  usual.holdFlushes = true;
  usual.channel().close();
  EXPECT_EQ(usual.after(0s), "inactive");
}

TEST(ProtocolHandlerTest, AnswersThatAreQueuedOutliveThePeersClose) {
  OpenServer server;
  server.holdFlushes = true;
  server.writeAndFlush(make<TextWebSocketFrame>("a"));
  server.feed(clientFrame(0x88));
  EXPECT_EQ(server.after(1s), "");
  server.resume();
  EXPECT_EQ(server.sentFrames(), "text:a close:-1");
  EXPECT_FALSE(server.isOpen());
}

TEST(ProtocolHandlerTest, APeerThatClosesAndNeverReadsIsDroppedAfterTenSeconds) {
  OpenServer server;
  server.holdFlushes = true;
  server.feed(clientFrame(0x88));
  server.after(9999ms);
  EXPECT_TRUE(server.isOpen());
  server.after(1ms);
  EXPECT_FALSE(server.isOpen());
}

TEST(ProtocolHandlerTest, ChecksTextUnlessToldNotTo) {
  OpenServer server;
  server.feed(clientFrame(0x81, "\xff"));
  EXPECT_EQ(server.sentFrames(), "close:1007");
  EXPECT_EQ(OpenServer({.decoderConfig = {.withUTF8Validator = false}}).feed(clientFrame(0x81, "\xff")), "text:\xff");
  ClientEnd client;
  client.open();
  client.feed(serverFrame(0x81, "\xff"));
  EXPECT_EQ(client.sentFrames(), "close:1007");
}

TEST(ClientHandshakeTest, FramesFollowTheEventsWhereverInputIsCut) {
  for (int shape = 0; shape < 4; ++shape) {
    for (size_t piece = 1; piece < 150; ++piece) {
      Endpoint client(make<WebSocketClientProtocolHandler>(
          WebSocketClientHandshakerFactory::newHandshaker("ws://h", WebSocketVersion::kV13, "", false, {})));
      addHttp(client, shape, false);
      const std::string input = client.acceptance() + serverFrame(0x81, "hi") + serverFrame(0x89, "p");
      ASSERT_EQ(client.feed(input, piece), "issued complete text:hi") << shape << " " << piece;
      ASSERT_EQ(OpenServer({.dropPongFrames = false}).feed(client.sent()), "pong:p");
      ASSERT_THAT(client.pipeline().toString(), testing::Not(HasSubstr("Http")));
    }
  }
}

TEST(ClientHandshakeTest, WritesItsRequestFromTheUri) {
  const auto requestFor = [](const WebSocketClientProtocolConfig& config) {
    ClientEnd client(config);
    client.acceptance();
    return client.request;
  };
  EXPECT_THAT(requestFor({.webSocketUri = "WSS://h:443?a=b"}),
              StartsWith("GET /?a=b HTTP/1.1\r\nhost: h\r\norigin: https://h\r\nupgrade: websocket\r\n"));
  EXPECT_THAT(
      requestFor({.webSocketUri = "ws://[::1]:81/a", .absoluteUpgradeUrl = true, .generateOriginHeader = false}),
      StartsWith("GET ws://[::1]:81/a HTTP/1.1\r\nhost: [::1]:81\r\nupgrade:"));
  EXPECT_THAT(requestFor({.webSocketUri = "ws://h", .customHeaders = HttpHeaders().add("Origin", "o")}),
              HasSubstr("\r\nhost: h\r\nOrigin: o\r\nupgrade:"));
  EXPECT_NE(requestFor({.webSocketUri = "ws://h"}), requestFor({.webSocketUri = "ws://h"}));
  EXPECT_EQ(WebSocketUri("ws://[::1]").getHost(), "::1");
}

TEST(ClientHandshakeTest, RefusesAResponseThatDoesNotAccept) {
  const std::pair<const char*, const char*> edits[] = {{"101", "403"},
                                                       {": websocket", ": h2c"},
                                                       {"connection:", "other:"},
                                                       {"accept: ", "accept: x"},
                                                       {"protocol: b", "protocol: c"},
                                                       {"protocol: b", "other: b"},
                                                       {"x: y", "sec-websocket-extensions: permessage-deflate"},
                                                       {"x: y", "malformed"}};
  const WebSocketClientProtocolConfig config = {
      .webSocketUri = "ws://h", .subprotocol = "a, b", .allowExtensions = true};
  const std::string more = "sec-websocket-protocol: b\r\nx: y\r\n";
  for (const auto& [from, to] : edits) {
    ClientEnd client(config);
    const std::string response = absl::StrReplaceAll(client.acceptance(more), {{from, to}});
    EXPECT_EQ(client.feed(response + serverFrame(0x81)), "issued WebSocketClientHandshakeException inactive") << to;
  }
  ClientEnd client(config);
  EXPECT_EQ(client.feed(client.acceptance(more)), "issued complete");
  EXPECT_EQ(client.pipeline().get<WebSocketClientProtocolHandler>()->handshaker().actualSubprotocol(), "b");
}

TEST(ClientHandshakeTest, TimesOutAfterTenSeconds) {
  ClientEnd waiting, answered;
  waiting.acceptance();
  EXPECT_EQ(waiting.after(9999ms), "issued");
  EXPECT_EQ(waiting.after(1ms), "timeout inactive");
  answered.open();
  EXPECT_EQ(answered.after(1min), "");
}

TEST(ClientHandshakeTest, AHandlerThatIsRemovedAsItBeginsLeavesNoTimer) {
  struct Remover : ChannelInboundHandlerAdapter {
    void channelActive(ChannelHandlerContext& ctx) override { ctx.pipeline().remove<WebSocketClientProtocolHandler>(); }
  };
  const WebSocketClientProtocolConfig config{.webSocketUri = "ws://h"};
  EmbeddedChannel channel(make<HttpClientCodec>(), make<WebSocketClientProtocolHandler>(config), make<Remover>());
  EXPECT_EQ(channel.runScheduledPendingTasks(), std::nullopt);
}

TEST(ClientCloseTest, AnswersTheServersCloseFrame) {
  ClientEnd client;
  client.open();
  EXPECT_EQ(client.feed(serverFrame(0x88, closePayload(1001))), "inactive");
  EXPECT_EQ(client.sentFrames(), "close:1001");
}

TEST(ClientCloseTest, WaitsOnlySoLongForTheServerToClose) {
  ClientEnd client({.webSocketUri = "ws://h", .forceCloseTimeout = 2s});
  client.open();
  client.pipeline().get<WebSocketClientProtocolHandler>()->handshaker().close(client.channel(),
                                                                              make<CloseWebSocketFrame>());
  EXPECT_EQ(client.sentFrames(), "close:-1");
  EXPECT_EQ(client.after(1999ms), "");
  EXPECT_EQ(client.after(1ms), "inactive");
}

TEST(ClientCloseTest, WaitsTenSecondsForAServerThatDoesNotRead) {
  ClientEnd client({.webSocketUri = "ws://h"});
  client.open();
  client.holdFlushes = true;
  const ChannelFuture closed = client.channel().close();
  EXPECT_EQ(client.after(9999ms), "");
  EXPECT_EQ(client.after(1ms), "inactive");
  EXPECT_TRUE(closed.isSuccess());
}

TEST(ServerHandshakeTest, EveryAnswerWaitsForEarlierResponses) {
  const std::string cases[][2] = {{upgradeRequest() + clientFrame(0x81, "early"), "HTTP/1.1 101 "},
                                  {"GET /ws HTTP/1.1\r\n\r\n", "HTTP/1.1 400 "},
                                  {"GET /ws HTTP/1.1\r\nSec-WebSocket-Version: 8\r\n\r\n", "HTTP/1.1 426 "}};
  for (const auto& [request, answer] : cases) {
    Endpoint server(make<HttpServerCodec>(), make<HttpObjectAggregator>(100),
                    make<WebSocketServerProtocolHandler>("/ws"));
    server.feed("GET /page HTTP/1.1\r\n\r\n" + request);
    EXPECT_EQ(server.sent(), "");
    server.writeOutbound(make<DefaultFullHttpResponse>(HttpVersion::kHttp11, HttpResponseStatus::kNoContent));
    EXPECT_THAT(server.sent(), StartsWith("HTTP/1.1 204 No Content\r\n\r\n" + answer));
    EXPECT_THAT(server.take(), EndsWith(answer == "HTTP/1.1 101 " ? "text:early" : "inactive"));
  }
}

template <class Decoder>
struct CountingDecoder final : Decoder {
  using Decoder::Decoder;
  void decode(ChannelHandlerContext& ctx, WebSocketFrame& frame, MessageList& out) override {
    ++frames;
    Decoder::decode(ctx, frame, out);
  }

  int32_t frames = 0;
};

TEST(WebSocketSubclassTest, ItsDecodeSeesEveryFrame) {
  const auto protocol = make<CountingDecoder<WebSocketServerProtocolHandler>>("/ws");
  const auto aggregator = make<CountingDecoder<WebSocketFrameAggregator>>(100);
  Endpoint server(make<HttpServerCodec>(), protocol, aggregator);
  server.feed(upgradeRequest());
  EXPECT_EQ(server.feed(clientFrame(0x81, "a") + clientFrame(0x81, "b")), "text:a text:b");
  EXPECT_EQ(std::pair(protocol->frames, aggregator->frames), std::pair(2, 2));
}

TEST(WebSocketSubclassTest, ItsEncodeSeesEveryFrame) {
  struct Doubling final : WebSocket13FrameEncoder {
    Doubling() : WebSocket13FrameEncoder(false) {}
    void encode(ChannelHandlerContext& ctx, WebSocketFrame& frame, MessageList& out) override {
      for (int i = 0; i < 2; ++i) WebSocket13FrameEncoder::encode(ctx, frame, out);
    }
  };
  Endpoint server(make<Doubling>());
  server.writeOutbound(make<TextWebSocketFrame>("a"));
  EXPECT_EQ(server.sentFrames(), "text:a text:a");
}

TEST(AllowedOriginsTest, OtherPagesGet403) {
  const auto answerTo = [](const std::string& headers, const std::vector<std::string>& allowed) {
    Endpoint server(make<HttpServerCodec>(), make<WebSocketServerProtocolHandler>(WebSocketServerProtocolConfig{
                                                 .websocketPath = "/ws", .allowedOrigins = allowed}));
    server.feed(upgradeRequest("/ws", headers));
    return server.sent().substr(9, 3) + (server.isOpen() ? "" : " closed");
  };
  const std::vector<std::string> allowed = {"HTTPS://App.example:443/", "self"};
  EXPECT_EQ(answerTo("", allowed), "101");
  EXPECT_EQ(answerTo("Origin: http://other\r\n", {}), "101");
  for (const std::string origin : {"https://app.example", "http://h", "https://H"}) {
    EXPECT_EQ(answerTo("Origin: " + origin + "\r\n", allowed), "101") << origin;
  }
  for (const std::string origin : {"http://app.example", "https://app.example.other", "http://h:81", "http://x@h",
                                   "null", "self", "", "http://h\r\nOrigin: http://other"}) {
    EXPECT_EQ(answerTo("Origin: " + origin + "\r\n", allowed), "403 closed") << origin;
  }
  EXPECT_THROW(answerTo("", {"app.example"}), IllegalArgumentException);
}

}  // namespace
}  // namespace netty::test
