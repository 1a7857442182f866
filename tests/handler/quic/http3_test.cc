// HTTP/3 between our client and server, and against a peer that writes raw bytes.
#include "netty_cpp/handler/codec/http3/http3.h"

#include "netty_cpp/examples/http/hello_handler.h"
#include "netty_cpp/handler/codec/http/full_http_request.h"
#include "netty_cpp/handler/codec/http/full_http_response.h"
#include "netty_cpp/handler/codec/http/http_object_aggregator.h"
#include "netty_cpp/handler/codec/http3/http3_frame_to_http_object_codec.h"
#include "netty_cpp/handler/codec/http3/http3_request_stream_inbound_handler.h"
#include "netty_cpp/tests/handler/quic/quic_rig.h"

namespace netty::test {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;
using enum Http3ErrorCode;

// GET https://a/, from QPACK's static table.
const std::string kRawGet = "\x01\x08\0\0\xd1\xd7\xc1\x50\x01"s + "a";

class Answer final : public SimpleChannelInboundHandler<FullHttpResponse> {
 public:
  explicit Answer(Promise<std::string> result) : result_(std::move(result)) {}

  void channelRead0(ChannelHandlerContext& /*ctx*/, FullHttpResponse& response) override {
    result_.trySuccess(fmt::format("{} {}{}", response.status().code(), response.content().readableView(),
                                   response.trailingHeaders().get("sum").value_or(AsciiString())));
  }
  void exceptionCaught(ChannelHandlerContext& /*ctx*/, const Throwable& cause) override { result_.tryFailure(cause); }

 private:
  const Promise<std::string> result_;
};

class FrameRecorder final : public Http3RequestStreamInboundHandler {
 public:
  explicit FrameRecorder(Events& events) : events_(events) {}

 private:
  void channelRead(ChannelHandlerContext& /*ctx*/, Http3HeadersFrame& frame) override {
    events_.add(frame.headers().toString());
  }
  void channelRead(ChannelHandlerContext& /*ctx*/, Http3DataFrame& frame) override {
    events_.add(std::string(frame.content().readableView()));
  }
  void channelInputClosed(ChannelHandlerContext& /*ctx*/) override { events_.add("end"); }
  void handleQuicException(ChannelHandlerContext& /*ctx*/, const QuicException& /*error*/) override {
    events_.add("reset");
  }
  void handleHttp3Exception(ChannelHandlerContext& /*ctx*/, const Http3Exception& error) override {
    events_.add(error.what());
  }

  Events& events_;
};

class Http3Test : public QuicRig {
 protected:
  Http3Test() {
    serverCodec.streamHandler(Ref<ChannelHandler>());
    initServerConnection = [this](QuicChannel& connection) {
      const auto handler =
          make<Http3ServerConnectionHandler>([this](QuicStreamChannel& stream) { initStream(stream); });
      handler->setIdleTimeout(idleTimeout);
      connection.pipeline().addLast(handler);
    };
  }

  // The server's streams then record their frames, and the test answers the first.
  void answerByHand() {
    accepted = serverLoops->next().newPromise<Ref<QuicStreamChannel>>();
    initStream = [this](QuicStreamChannel& stream) {
      stream.pipeline().addLast(make<FrameRecorder>(onServerStream));
      accepted.trySuccess(stream);
    };
  }
  Ref<QuicChannel> connectHttp3() {
    return newClient()
        .handler([this](Channel& ch) {
          ch.pipeline().addLast(make<Http3ClientConnectionHandler>(make<Recorder>(onControl)),
                                make<Recorder>(onClient));
        })
        .connect()
        .get();
  }
  static Ref<FullHttpRequest> requestOf(const HttpMethod& method, std::string_view uri,
                                        ByteBuf body = Unpooled::emptyBuffer()) {
    auto request = make<DefaultFullHttpRequest>(HttpVersion::kHttp11, method, uri, std::move(body));
    request->headers().add("host", "localhost");
    return request;
  }
  static Future<std::string> send(QuicChannel& connection, const Ref<FullHttpRequest>& request) {
    const auto answer = connection.eventLoop().newPromise<std::string>();
    const auto opened = Http3::newRequestStream(connection, [answer](Channel& ch) {
      ch.pipeline().addLast(make<Http3FrameToHttpObjectCodec>(false), make<HttpObjectAggregator>(8 << 20),
                            make<Answer>(answer));
    });
    opened.get()->writeAndFlush(request).addListener(ChannelFutureListener::kFireExceptionOnFailure);
    return answer;
  }
  static Future<std::string> fetch(QuicChannel& connection) {
    return send(connection, requestOf(HttpMethod::kGet, "/plaintext"));
  }
  static int64_t codeIn(const Future<std::string>& answer) {
    if (outcomeOf(answer) == "QuicStreamResetException")
      return answer.cause().as<QuicStreamResetException>()->applicationProtocolCode();
    const auto* closed = answer.cause().as<QuicClosedChannelException>();
    return closed != nullptr && closed->event() ? closed->event()->error() : -1;
  }
  void TearDown() override {
    serverLoops->submit([this] { accepted = {}; }).sync();
    QuicRig::TearDown();
  }

  Events onControl;
  Duration idleTimeout = 75s;
  Promise<Ref<QuicStreamChannel>> accepted;
  std::function<void(QuicStreamChannel&)> initStream = [](QuicStreamChannel& stream) {
    stream.pipeline().addLast(make<Http3FrameToHttpObjectCodec>(true), make<example::HelloHandler>());
  };
};

TEST_F(Http3Test, HandlerForHttp1ServesMoreRequestsThanOneWindowOfStreams) {
  listen();
  const Ref<QuicChannel> client = connectHttp3();
  for (int32_t i = 0; i < 250; ++i) ASSERT_EQ(fetch(*client).get(), "200 Hello, World!");
  EXPECT_EQ(send(*client, requestOf(HttpMethod::kHead, "/plaintext")).get(), "200 ");
  EXPECT_EQ(send(*client, requestOf(HttpMethod::kGet, "/none")).get(), "404 Not found\n");
}

TEST_F(Http3Test, LongBodyAndTrailersPassBothWays) {
  listen();
  const ByteBuf body = patternOf(3 << 20);
  const Ref<FullHttpRequest> request = requestOf(HttpMethod::kPost, "/echo", body.slice());
  request->trailingHeaders().add("Sum", "1234");
  EXPECT_TRUE(send(*connectHttp3(), request).get() == "200 " + std::string(body.readableView()) + "1234");
}

TEST_F(Http3Test, FramesAreWrittenInTheOrderOfAMessageOnly) {
  answerByHand();
  listen();
  const Ref<QuicStreamChannel> stream =
      Http3::newRequestStream(*connectHttp3(), make<FrameRecorder>(onClientStream)).get();
  EXPECT_EQ(outcomeOf(stream->writeAndFlush(make<Http3DataFrame>(bufferOf("early")))), "Http3Exception");
  EXPECT_EQ(outcomeOf(stream->writeAndFlush(bufferOf("raw"))), "UnsupportedMessageTypeException");
  stream->writeAndFlush(make<Http3HeadersFrame>(Http3Headers().method("GET").scheme("https").authority("a").path("/")))
      .addListener(QuicStreamChannel::kShutdownOutput);
  EXPECT_EQ(onServerStream.await("end"), "[:method: GET, :scheme: https, :authority: a, :path: /] end");
  QuicStreamChannel& server = *accepted.get();
  server.write(make<Http3HeadersFrame>(Http3Headers().status("103")));
  server.write(make<Http3HeadersFrame>(Http3Headers().status("200")));
  server.write(make<Http3DataFrame>(bufferOf("body")));
  server.write(make<Http3HeadersFrame>(Http3Headers().add("a", "b")));
  EXPECT_EQ(outcomeOf(server.writeAndFlush(make<Http3DataFrame>(bufferOf("late")))), "Http3Exception");
  server.close();
  EXPECT_EQ(onClientStream.await("end"), "[:status: 103] [:status: 200] body [a: b] end");
}

TEST_F(Http3Test, ResponseThatIsCutNeverLooksWhole) {
  initStream = [](QuicStreamChannel& stream) {
    stream.pipeline().addLast(make<Http3FrameToHttpObjectCodec>(true));
    stream.write(make<DefaultHttpResponse>(HttpVersion::kHttp11, HttpResponseStatus::kOk));
    stream.writeAndFlush(bufferOf("half")).addListener(ChannelFutureListener::kClose);
  };
  listen();
  EXPECT_EQ(codeIn(fetch(*connectHttp3())), codeOf(kH3RequestCancelled));
}

TEST_F(Http3Test, LongHeadersGet431AndAreNotSentToAPeerThatHasToldItsLimit) {
  listen();
  const Ref<QuicChannel> client = connectHttp3();
  const Ref<FullHttpRequest> longName = requestOf(HttpMethod::kGet, "/plaintext"),
                             longValue = requestOf(HttpMethod::kGet, "/");
  longName->headers().add(std::string(1000, 'n'), "v");
  EXPECT_EQ(send(*client, longName).get(), "431 ");
  onControl.await("readComplete");
  longValue->headers().add("n", std::string(8192, 'v'));
  EXPECT_EQ(outcomeOf(send(*client, longValue)), "IllegalArgumentException");
  EXPECT_EQ(fetch(*client).get(), "200 Hello, World!");

  // This frame says that it has 1 GiB, and the answer does not wait for it.
  EXPECT_EQ(exchange(*connect(), bufferOf("\x01\xbf\xff\xff\xff")).get().substr(0, 1), "\x01");
}

TEST_F(Http3Test, MalformedMessageEndsItsStreamAlone) {
  listen();
  const Ref<QuicChannel> raw = connect();
  EXPECT_EQ(codeIn(exchange(*raw, bufferOf("\x01\x03\0\0\xd1"s))), codeOf(kH3MessageError));
  EXPECT_EQ(codeIn(exchange(*raw, Unpooled::emptyBuffer())), codeOf(kH3RequestIncomplete));
  // This one has a content-length of zero, and a body.
  EXPECT_EQ(codeIn(exchange(*raw, bufferOf("\x01\x09" + kRawGet.substr(2) + "\xc4\0\x01x"s))), codeOf(kH3MessageError));
  // Frames of an unknown type and empty ones mean nothing.
  EXPECT_TRUE(exchange(*raw, bufferOf("\x21\x02xy" + kRawGet + "\0\0\x21\0"s)).get().ends_with("Not found\n"));
}

TEST_F(Http3Test, FaultOfFramingEndsTheConnectionWithItsCode) {
  listen();
  const std::pair<std::string, Http3ErrorCode> onRequest[] = {{"\0\x01x"s, kH3FrameUnexpected},
                                                              {"\x04\0"s, kH3FrameUnexpected},
                                                              {kRawGet + "\x06\0"s, kH3FrameUnexpected},
                                                              {kRawGet + "\0\x02x"s, kH3FrameError},
                                                              {"\x01\x03\x02\0\x80"s, kQpackDecompressionFailed}};
  for (const auto& [bytes, error] : onRequest) {
    EXPECT_EQ(codeIn(exchange(*connect(), bufferOf(bytes))), codeOf(error)) << testing::PrintToString(bytes);
  }
  const std::pair<std::string, Http3ErrorCode> oneWay[] = {{"\0\x21\0\x08\0"s, kH3MissingSettings},
                                                           {"\0\x07\x01\0"s, kH3MissingSettings},
                                                           {"\0\x04\0\x04\0"s, kH3FrameUnexpected},
                                                           {"\0\x04\x02\x02\0"s, kH3SettingsError},
                                                           {"\0\x04\x04\x06\0\x06\0"s, kH3SettingsError},
                                                           {"\0\x04\x7f\xff"s, kH3ExcessiveLoad},
                                                           {"\0\x04\0\x07\x01\0\x07\x01\x01"s, kH3IdError},
                                                           {"\0\x04\0"s, kH3ClosedCriticalStream},
                                                           {"\x01", kH3StreamCreationError},
                                                           {"\x02\x21", kQpackEncoderStreamError}};
  for (const auto& [bytes, error] : oneWay) {
    const Ref<QuicChannel> raw = connect();
    const auto answer = raw->eventLoop().newPromise<std::string>();
    raw->createStream(QuicStreamType::kBidirectional, newCollector(answer)).sync();
    raw->createStream(QuicStreamType::kUnidirectional, nullptr)
        .get()
        ->writeAndFlush(make<QuicStreamFrame>(bufferOf(bytes), true));
    EXPECT_EQ(codeIn(answer), codeOf(error)) << testing::PrintToString(bytes);
  }
}

TEST_F(Http3Test, FloodOfResetsEndsTheConnection) {
  listen();
  const Ref<QuicChannel> raw = connect();
  for (int32_t i = 0; i < 200; ++i)
    ASSERT_EQ(codeIn(exchange(*raw, Unpooled::emptyBuffer())), codeOf(kH3RequestIncomplete));
  EXPECT_EQ(codeIn(exchange(*raw, Unpooled::emptyBuffer())), codeOf(kH3ExcessiveLoad));
}

TEST_F(Http3Test, FloodOfCancelledWholeRequestsEndsTheConnection) {
  serverCodec.initialMaxStreamsBidirectional(201);
  answerByHand();
  listen();
  const Ref<QuicChannel> raw = connect();
  std::vector<Ref<QuicStreamChannel>> requests(201);
  for (Ref<QuicStreamChannel>& request : requests) {
    request = raw->createStream(QuicStreamType::kBidirectional, nullptr).get();
    request->writeAndFlush(make<QuicStreamFrame>(bufferOf(kRawGet), true));
  }
  onServerStream.await("end", 201);
  for (const Ref<QuicStreamChannel>& request : requests) request->shutdownInput(codeOf(kH3RequestCancelled));
  onServer.await("exception:Http3Exception");
}

TEST_F(Http3Test, MessageWhoseTrailersAreRefusedDoesNotArriveAsWhole) {
  answerByHand();
  listen();
  const Ref<QuicChannel> client = connectHttp3();
  onControl.await("readComplete");
  const Ref<FullHttpRequest> request = requestOf(HttpMethod::kPost, "/", bufferOf("body"));
  request->trailingHeaders().add("sum", std::string(9000, '1'));
  EXPECT_EQ(outcomeOf(send(*client, request)), "IllegalArgumentException");
  EXPECT_EQ(onServerStream.await("reset"), "reset");
}

TEST_F(Http3Test, ClientThatNeverFinishesItsHeadersIsIdle) {
  idleTimeout = 300ms;
  listen();
  connect()
      ->createStream(QuicStreamType::kBidirectional, nullptr)
      .addListener([](const Future<Ref<QuicStreamChannel>>& stream) {
        if (stream.isSuccess()) stream.get()->writeAndFlush(bufferOf(kRawGet.substr(0, 4)));
      });
  onClient.await("event:QuicConnectionCloseEvent");
}

TEST_F(Http3Test, DrainFinishesTheRequestUnderWayAndTakesNoOther) {
  answerByHand();
  listen();
  const Ref<QuicChannel> client = connectHttp3();
  const Future<std::string> slow = fetch(*client);
  onServerStream.await("end");
  const Future<int32_t> drained = drainGracefully(*serverUdp, *serverLoops, kTimeout);
  onControl.await("read:Http3GoAwayFrame", 2);
  EXPECT_TRUE(client->pipeline().get<Http3ConnectionHandler>()->isGoAwayReceived());
  const Future<std::string> late = fetch(*client);
  ASSERT_EQ(outcomeOf(late), "Http3Exception");
  EXPECT_EQ(late.cause().as<Http3Exception>()->errorCode(), kH3RequestRejected);
  EXPECT_EQ(outcomeOf(newClient().connect()), "QuicClosedChannelException");
  EXPECT_FALSE(drained.isDone());

  accepted.get()
      ->writeAndFlush(make<Http3HeadersFrame>(Http3Headers().status("204")))
      .addListener(QuicStreamChannel::kShutdownOutput);
  EXPECT_EQ(slow.get(), "204 ");
  EXPECT_EQ(drained.get(), 0);
  EXPECT_FALSE(serverUdp->isOpen());
}

TEST_F(Http3Test, GoAwayRejectsTheRequestsPastItsId) {
  answerByHand();
  listen();
  const Ref<QuicChannel> client = connectHttp3();
  const Future<std::string> first = fetch(*client), second = fetch(*client);
  onServerStream.await("end", 2);
  Http3::getLocalControlStream(*serverConnection())->writeAndFlush(make<Http3GoAwayFrame>(4));
  EXPECT_EQ(outcomeOf(second), "Http3Exception");
  accepted.get()
      ->writeAndFlush(make<Http3HeadersFrame>(Http3Headers().status("204")))
      .addListener(ChannelFutureListener::kClose);
  EXPECT_EQ(first.get(), "204 ");

  // This client takes no notice of GOAWAY.
  const Ref<QuicChannel> raw = connect();
  onServer.await("event:SslHandshakeCompletionEvent", 2);
  Http3::getLocalControlStream(*serverConnection())->writeAndFlush(make<Http3GoAwayFrame>(0)).sync();
  EXPECT_EQ(codeIn(exchange(*raw, bufferOf(kRawGet))), codeOf(kH3RequestRejected));
}

}  // namespace
}  // namespace netty::test
