// Http2ConnectionHandler, its adapters and the upgrade. The conformance scenarios hold their order of events to
// Netty's; these tests are for what Netty lacks, or does otherwise.
#include <functional>

#include "gmock/gmock.h"
#include "netty_cpp/handler/codec/compression/zlib_encoder.h"
#include "netty_cpp/handler/codec/http2/cleartext_http2_server_upgrade_handler.h"
#include "netty_cpp/handler/codec/http2/delegating_decompressor_frame_listener.h"
#include "netty_cpp/handler/codec/http2/http2_data_chunked_input.h"
#include "netty_cpp/handler/codec/http2/http2_server_upgrade_codec.h"
#include "netty_cpp/handler/codec/http2/http_conversion_util.h"
#include "netty_cpp/handler/codec/http2/http_to_http2_connection_handler.h"
#include "netty_cpp/handler/codec/http2/inbound_http2_to_http_adapter.h"
#include "netty_cpp/handler/stream/chunked_write_handler.h"
#include "netty_cpp/tests/handler/http2/http2_end.h"
#include "netty_cpp/tests/handler/http2/raw_frames.h"
#include "netty_cpp/transport/channel_exceptions.h"

namespace netty::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

std::string wireOf(EmbeddedChannel& channel) {
  channel.runPendingTasks();
  std::string wire;
  while (const std::optional<ByteBuf> bytes = channel.readOutbound<ByteBuf>()) wire += bytes->readableView();
  return wire;
}

void exchange(Http2End& end, EmbeddedChannel& other) {
  for (std::string there = end.takeWire(), back = wireOf(other);
       !there.empty() || !back.empty() || other.hasPendingTasks(); there = end.takeWire(), back = wireOf(other)) {
    if (!back.empty()) end.receive(back);
    if (!there.empty() && other.isOpen()) other.writeInbound(Unpooled::copiedBuffer(there));
  }
}

// It is every listener of its own.
class SelfListening final : public Http2ConnectionHandler,
                            public Http2EventAdapter,
                            public Http2RemoteFlowController::Listener {
 public:
  using Http2ConnectionHandler::Http2ConnectionHandler;
  ~SelfListening() override { *isDestroyed = true; }

  int32_t onDataRead(ChannelHandlerContext&, int32_t, ByteBuf& data, int32_t, bool) override {
    received += data.readableBytes();
    largestPiece = std::max(largestPiece, data.readableBytes());
    if (onData) onData();
    return consumes ? data.readableBytes() : 0;
  }
  void onRstStreamRead(ChannelHandlerContext&, int32_t, Http2Error) override { events += "reset "; }
  void onPingRead(ChannelHandlerContext&, int64_t) override { events += "ping at " + std::to_string(received) + " "; }
  void onStreamAdded(Http2Stream&) override {
    if (onAdded) onAdded();
  }
  void onStreamHalfClosed(Http2Stream&) override { receivedAtHalfClose = received; }
  void writabilityChanged(Http2Stream& stream) override {
    events += encoder().flowController().isWritable(stream) ? "writable " : "unwritable ";
  }

  std::shared_ptr<bool> isDestroyed = std::make_shared<bool>();
  std::function<void()> onData;
  std::function<void()> onAdded;
  std::string events;
  int64_t received = 0;
  int64_t receivedAtHalfClose = -1;
  int32_t largestPiece = 0;
  bool consumes = true;
};

class SelfListeningBuilder final : public AbstractHttp2ConnectionHandlerBuilder<SelfListening, SelfListeningBuilder> {
 public:
  using AbstractHttp2ConnectionHandlerBuilder::build;

 private:
  Ref<SelfListening> build(Ref<Http2ConnectionDecoder> decoder, Ref<Http2ConnectionEncoder> encoder,
                           const Http2Settings& settings) override {
    auto handler = make<SelfListening>(decoder, encoder, settings);
    frameListener(handler);
    handler->connection()->addListener(handler);
    encoder->flowController().listener(handler);
    return handler;
  }
};

TEST(Http2ConnectionOwnership, AHandlerThatListensToItselfIsFreedThoughItWasNeverAdded) {
  SelfListeningBuilder builder;
  Ref<SelfListening> handler = builder.build();
  const std::shared_ptr<bool> isDestroyed = handler->isDestroyed;
  const Ref<Http2ConnectionEncoder> encoder = handler->encoder();
  handler = nullptr;
  EXPECT_TRUE(*isDestroyed);
  EmbeddedChannel other(make<ChunkedWriteHandler>());
  const ChannelFuture late = encoder->writePing(*other.pipeline().firstContext(), false, 1, other.newPromise());
  EXPECT_TRUE(late.cause().is<ClosedChannelException>());
  EXPECT_THROW(Http2ConnectionHandlerBuilder().connection(encoder->connection()).build(), IllegalStateException);
}

TEST(Http2ConnectionOwnership, AHandlerBehindADecoratorIsFreedThoughItWasNeverAdded) {
  Ref<SelfListening> handler = SelfListeningBuilder().build();
  const std::shared_ptr<bool> isDestroyed = handler->isDestroyed;
  handler->decoder().frameListener(make<DelegatingDecompressorFrameListener>(handler->connection(), handler));
  handler = nullptr;
  EXPECT_TRUE(*isDestroyed);
}

TEST(Http2ConnectionOwnership, AHandlerThatRemovesItselfInsideCreateStreamOutlastsItsCallback) {
  SelfListeningBuilder builder;
  builder.server(false);
  Ref<SelfListening> handler = builder.build();
  const std::shared_ptr<bool> isDestroyed = handler->isDestroyed;
  const Ref<Http2Connection> connection = handler->connection();
  EmbeddedChannel channel(handler);
  channel.flush();
  wireOf(channel);
  bool wasAlive = false;
  handler->onAdded = [&] {
    channel.pipeline().removeFirst();
    wasAlive = !*isDestroyed;
  };
  handler = nullptr;
  EXPECT_EQ(connection->local().createStream(3)->state(), Http2Stream::State::kClosed);
  EXPECT_TRUE(wasAlive);
  channel.runPendingTasks();
  EXPECT_TRUE(*isDestroyed);
}

class Http2ConnectionHandlerTest : public testing::Test {
 protected:
  Ref<Http2StreamChannel> post(Http2Headers extra = {}) {
    Ref<Http2StreamChannel> stream = client.open();
    const Ref<Http2HeadersFrame> head = request("/", false);
    for (const auto& [name, value] : extra) head->headers().add(name, value);
    stream->writeAndFlush(head);
    exchange(client, server);
    return stream;
  }
  Ref<Http2StreamChannel> postGzipped(int64_t limit) {
    handler->decoder().frameListener(make<DelegatingDecompressorFrameListener>(connection, handler, limit));
    return post(Http2Headers().add("content-encoding", "gzip"));
  }
  static std::string gzipped(const std::string& text) {
    EmbeddedChannel encoder(make<ZlibEncoder>(ZlibWrapper::kGzip));
    encoder.writeOutbound(Unpooled::copiedBuffer(text));
    encoder.finish();
    return wireOf(encoder);
  }
  ChannelHandlerContext& ctx() { return *server.pipeline().firstContext(); }

  const Ref<SelfListening> handler = SelfListeningBuilder().build();
  const Ref<Http2Connection> connection = handler->connection();
  Http2End client{Http2FrameCodecBuilder::forClient()};
  EmbeddedChannel server{handler};
};

TEST_F(Http2ConnectionHandlerTest, APropertyThatHoldsItsStreamGoesWithTheStream) {
  const auto key = connection->newKey<Ref<Http2Stream>>();
  const auto number = connection->newKey<int>();
  const Ref<Http2StreamChannel> call = post();
  const Ref<Http2Stream> stream = connection->stream(1);
  stream->setProperty(key, stream);
  EXPECT_EQ(stream->setProperty(number, 1), std::nullopt);
  EXPECT_EQ(stream->setProperty(number, 2), 1);
  EXPECT_EQ(*stream->getProperty(number), 2);
  call->close();
  exchange(client, server);
  EXPECT_EQ(stream->getProperty(key), nullptr);
  stream->setProperty(key, stream);
  EXPECT_EQ(stream->refCnt(), 1);
}

TEST_F(Http2ConnectionHandlerTest, AFlushFromTheHandlersOwnContextSendsWhatTheEncoderWrote) {
  post();
  handler->encoder().writeHeaders(ctx(), 1, Http2Headers().status("200"), 0, false, ctx().newPromise());
  handler->encoder().writeData(ctx(), 1, Unpooled::copiedBuffer("hi"), 0, false, ctx().newPromise());
  EXPECT_EQ(wireOf(server), "");
  ctx().flush();
  client.receive(wireOf(server));
  EXPECT_EQ(client.take(), "1:200 1:hi");
}

TEST_F(Http2ConnectionHandlerTest, AWriteThatCannotBeMadeFailsOnlyItself) {
  post();
  Http2ConnectionEncoder& encoder = handler->encoder();
  const auto headersOn = [&](int32_t id) {
    return encoder.writeHeaders(ctx(), id, Http2Headers().status("200"), 0, false, ctx().newPromise());
  };
  EXPECT_THAT(headersOn(9).cause().what(), HasSubstr("there is no stream 9"));
  EXPECT_THAT(headersOn(0).cause().what(), HasSubstr("there is no stream 0"));
  EXPECT_THAT(encoder.writeData(ctx(), 1, Unpooled::emptyBuffer(), 0, true, ctx().newPromise()).cause().what(),
              HasSubstr("must start with headers"));
  EXPECT_TRUE(encoder.writeFrame(ctx(), 4, 0, Http2Flags(), Unpooled::emptyBuffer(), ctx().newPromise())
                  .cause()
                  .is<IllegalArgumentException>());
  const ChannelFuture sound = headersOn(1);
  server.flush();
  EXPECT_TRUE(sound.isSuccess());
}

TEST_F(Http2ConnectionHandlerTest, AWiderWindowLetsMoreComeUnconsumed) {
  handler->consumes = false;
  post()->writeAndFlush(dataFrame(std::string(200'000, 'x')));
  exchange(client, server);
  EXPECT_EQ(handler->received, 65'535);
  EXPECT_THROW(handler->decoder().flowController().consumeBytes(connection->stream(1), 65'536),
               Http2Exception::StreamException);
  handler->decoder().flowController().incrementWindowSize(connection->stream(1), 1000);
  server.flush();
  exchange(client, server);
  EXPECT_EQ(handler->received, 66'535);
  handler->decoder().flowController().initialWindowSize(100'000);
  server.flush();
  exchange(client, server);
  EXPECT_EQ(handler->received, 101'000);
}

TEST_F(Http2ConnectionHandlerTest, DataThatWaitsMakesItsStreamUnwritable) {
  post()->config().setAutoRead(false);
  handler->encoder().writeHeaders(ctx(), 1, Http2Headers().status("200"), 0, false, ctx().newPromise());
  handler->encoder().writeData(ctx(), 1, Unpooled::copiedBuffer(std::string(200'000, 'x')), 0, false,
                               ctx().newPromise());
  server.flush();
  exchange(client, server);
  EXPECT_EQ(handler->events, "unwritable ");
  EXPECT_TRUE(handler->encoder().flowController().hasFlowControlled(connection->stream(1)));
  client.streams[0]->config().setAutoRead(true);
  exchange(client, server);
  EXPECT_EQ(handler->events, "unwritable writable ");
  EXPECT_EQ(client.body.size(), 200'000);
}

TEST_F(Http2ConnectionHandlerTest, AListenerMayRemoveTheHandler) {
  handler->onData = [this] { server.pipeline().removeIfExists(handler); };
  const Ref<Http2StreamChannel> call = post();
  call->write(dataFrame("a"));
  call->writeAndFlush(make<Http2ResetFrame>(Http2Error::kCancel));
  exchange(client, server);
  EXPECT_EQ(handler->received, 1);
  EXPECT_EQ(connection->numActiveStreams(), 0);
  EXPECT_FALSE(handler->decoder().frameListener());
}

TEST_F(Http2ConnectionHandlerTest, ALargeInflationTakesSeveralTurnsAndKeepsItsPlaceAmongTheFrames) {
  constexpr int64_t kSize = 8 << 20;
  postGzipped(kSize)->writeAndFlush(dataFrame(gzipped(std::string(kSize, 'x')), true));
  client.channel.writeAndFlush(make<Http2PingFrame>(1));
  int64_t inFirstTurn = kSize;
  handler->onData = [&] {
    if (handler->received > 65'536) return;
    server.eventLoop().execute([&] { inFirstTurn = server.channel().isReadPaused() ? handler->received : kSize; });
  };
  exchange(client, server);
  EXPECT_LT(inFirstTurn, kSize / 4);
  EXPECT_EQ(handler->events, "ping at 8388608 ");
  EXPECT_EQ(handler->largestPiece, 65'536);
  EXPECT_FALSE(server.channel().isReadPaused());
}

TEST_F(Http2ConnectionHandlerTest, ALargeInflationStopsWhenTheChannelHasClosed) {
  constexpr int64_t kSize = 8 << 20;
  postGzipped(kSize)->writeAndFlush(dataFrame(gzipped(std::string(kSize, 'x')), true));
  handler->onData = [&] { server.channel().unsafe().close(server.channel().voidPromise()); };
  server.channel().pipeline().fireChannelRead(Unpooled::copiedBuffer(wireOf(client.channel)));
  server.runPendingTasks();
  EXPECT_GT(handler->received, 0);
  EXPECT_LT(handler->received, kSize / 4);
}

TEST_F(Http2ConnectionHandlerTest, AStreamIsHalfClosedOnlyAfterTheLastOfALargeInflation) {
  constexpr int32_t kSize = 4 << 20;
  postGzipped(kSize)->writeAndFlush(dataFrame(gzipped(std::string(kSize, 'x')), true));
  exchange(client, server);
  EXPECT_EQ(handler->receivedAtHalfClose, kSize);
  EXPECT_EQ(connection->stream(1)->state(), Http2Stream::State::kHalfClosedRemote);
}

TEST_F(Http2ConnectionHandlerTest, InflatedBytesThatAreNotConsumedHoldTheWindowShut) {
  handler->consumes = false;
  std::string noise(300'000, ' ');
  uint32_t state = 1;
  for (char& c : noise) c = static_cast<char>('a' + (state = state * 1'103'515'245 + 12'345) / (1 << 28));
  postGzipped(INT32_MAX)->writeAndFlush(dataFrame(gzipped(noise), true));
  exchange(client, server);
  EXPECT_LT(handler->received, 140'000);
  Http2LocalFlowController& flow = handler->decoder().flowController();
  EXPECT_EQ(flow.unconsumedBytes(connection->stream(1)), handler->received);
  handler->consumes = true;
  EXPECT_TRUE(flow.consumeBytes(connection->stream(1), static_cast<int32_t>(handler->received)));
  server.flush();
  exchange(client, server);
  EXPECT_EQ(handler->received, 300'000);
}

TEST_F(Http2ConnectionHandlerTest, ABodyThatCannotBeInflatedResetsOnlyItsStream) {
  const std::string whole = gzipped(std::string(5000, 'x'));
  postGzipped(4999)->writeAndFlush(dataFrame(whole, true));
  exchange(client, server);
  postGzipped(5000)->writeAndFlush(dataFrame(whole.substr(0, whole.size() - 1), true));
  exchange(client, server);
  postGzipped(5000)->writeAndFlush(dataFrame("this is not gzip"));
  exchange(client, server);
  EXPECT_EQ(client.take(), "1:reset(2) 1:inactive 3:reset(2) 3:inactive 5:reset(2) 5:inactive");
  EXPECT_TRUE(server.isOpen());
}

class Zeros final : public ChunkedInput {
 public:
  bool isEndOfInput() override { return read_ == 1 << 20; }
  Message readChunk(ByteBufAllocator& allocator) override {
    read_ += 8192;
    return allocator.buffer(8192).writeZero(8192);
  }
  int64_t progress() const override { return read_; }

 private:
  int64_t read_ = 0;
};

TEST(Http2DataChunkedInputTest, ItIsReadOnlyAsFastAsThePeersWindowOpens) {
  Http2End client(Http2FrameCodecBuilder::forClient());
  EmbeddedChannel server(Http2FrameCodecBuilder::forServer().build(), make<ChunkedWriteHandler>());
  const Ref<Http2StreamChannel> call = client.open();
  call->config().setAutoRead(false);
  call->writeAndFlush(request("/", true));
  exchange(client, server);
  Ref<Http2FrameStream> stream;
  while (const Ref<Http2Frame> frame = server.readInbound<Http2Frame>()) {
    if (const auto* head = frame.as<Http2HeadersFrame>()) stream = head->stream();
  }
  const auto input = make<Zeros>();
  server.write(response("200", false)->stream(stream));
  const ChannelFuture sent = server.writeAndFlush(make<Http2DataChunkedInput>(input, stream));
  exchange(client, server);
  EXPECT_LE(input->progress(), 3 * 65'536);
  call->config().setAutoRead(true);
  exchange(client, server);
  EXPECT_TRUE(sent.isSuccess());
  EXPECT_EQ(client.body.size(), 1 << 20);
  EXPECT_THAT(client.take(), testing::EndsWith(". 1:inactive"));
}

TEST(Http2FrameCodecConnection, ItStartsFromTheStreamsThatAreOpenAlready) {
  Http2End client(Http2FrameCodecBuilder::forClient());
  Http2End server(Http2FrameCodecBuilder::forServer().initialSettings(Http2Settings().maxConcurrentStreams(2)));
  client.open()->writeAndFlush(request("/", true));
  carry(client, server);
  const Ref<Http2Connection> connection = client.channel.pipeline().get<Http2FrameCodec>()->connection();
  EXPECT_EQ(connection->stream(1)->state(), Http2Stream::State::kHalfClosedLocal);
  EXPECT_TRUE(connection->local().canOpenStream());
  client.open()->writeAndFlush(request("/", true));
  EXPECT_FALSE(connection->local().canOpenStream());
  server.streams[0]->writeAndFlush(response("204", true));
  carry(client, server);
  EXPECT_EQ(connection->forEachActiveStream([](Http2Stream&) { return false; })->id(), 3);
  server.channel.writeAndFlush(make<Http2GoAwayFrame>(Http2Error::kNoError));
  carry(client, server);
  EXPECT_TRUE(connection->goAwayReceived());
}

class Http2AdaptersTest : public testing::Test {
 protected:
  static Ref<FullHttpRequest> get() {
    return make<DefaultFullHttpRequest>(HttpVersion::kHttp11, HttpMethod::kGet, "http://h/");
  }

  const Ref<Http2Connection> connection = make<DefaultHttp2Connection>(false);
  EmbeddedChannel client{HttpToHttp2ConnectionHandlerBuilder()
                             .connection(connection)
                             .frameListener(InboundHttp2ToHttpAdapterBuilder(connection).maxContentLength(4).build())
                             .build()};
  Http2End server{Http2FrameCodecBuilder::forServer()};
};

TEST_F(Http2AdaptersTest, AClientHearsOfAResponseThatIsTooLong) {
  client.writeAndFlush(get());
  exchange(server, client);
  server.streams[0]->write(response("200", false));
  server.streams[0]->writeAndFlush(dataFrame("12345"));
  EXPECT_THROW(exchange(server, client), Http2Exception::StreamException);
  EXPECT_TRUE(client.isOpen());
}

TEST_F(Http2AdaptersTest, TrailersAfterAnEmptyBodyAreSent) {
  const Ref<FullHttpRequest> withTrailers = get();
  withTrailers->trailingHeaders().add("sum", "0");
  client.writeAndFlush(withTrailers);
  exchange(server, client);
  EXPECT_EQ(server.take(), "3:/ 3:trailers.");
}

TEST_F(Http2AdaptersTest, ABodyThatBreaksItsLengthResetsItsStream) {
  const auto head = make<DefaultHttpRequest>(HttpVersion::kHttp11, HttpMethod::kPut, "http://h/");
  head->headers().setInt("content-length", 2);
  client.writeAndFlush(head);
  EXPECT_TRUE(client.writeAndFlush(make<DefaultLastHttpContent>(Unpooled::copiedBuffer("x"))).cause());
  exchange(server, client);
  EXPECT_EQ(server.take(), "3:/ 3:reset(2) 3:inactive");
}

TEST_F(Http2AdaptersTest, AStreamThatGetsItsHeadersTooLateFailsAndIsNoLongerActive) {
  connection->local().createStream(3);
  connection->local().createStream(5);
  client.writeAndFlush(get());
  const Ref<FullHttpRequest> late = get();
  late->headers().setInt(HttpConversionUtil::ExtensionHeaderNames::kStreamId, 3);
  EXPECT_THAT(client.writeAndFlush(late).cause().what(), HasSubstr("after a later one"));
  EXPECT_EQ(connection->numActiveStreams(), 2);
  client.unsafe().close(client.voidPromise());
  client.runPendingTasks();
  EXPECT_EQ(connection->numActiveStreams(), 0);
}

TEST(Http2ExtendedConnect, ItKeepsItsPathAndProtocolAsAnHttpRequest) {
  const Http2Headers headers =
      Http2Headers().method("CONNECT").protocol("websocket").scheme("https").authority("h").path("/chat");
  const Ref<HttpRequest> converted = HttpConversionUtil::toHttpRequest(1, headers);
  EXPECT_EQ(converted->uri(), "/chat");
  EXPECT_EQ(converted->headers().get("x-http2-protocol"), "websocket");
  EXPECT_EQ(HttpConversionUtil::toHttp2Headers(*converted).toString(), headers.toString());
}

class Http2UpgradeTest : public testing::Test {
 protected:
  Http2UpgradeTest() {
    const auto codec = make<HttpServerCodec>();
    const auto upgradeCodec = [](std::string_view) {
      return make<Http2ServerUpgradeCodec>(Http2FrameCodecBuilder::forServer().build());
    };
    server.pipeline().addLast(make<CleartextHttp2ServerUpgradeHandler>(
        codec, make<HttpServerUpgradeHandler>(codec, upgradeCodec), Http2FrameCodecBuilder::forServer().build()));
  }

  void offer(const std::string& headers) {
    server.writeInbound(Unpooled::copiedBuffer(
        "GET / HTTP/1.1\r\nConnection: upgrade, http2-settings\r\nUpgrade: h2c\r\n" + headers + "\r\n\r\n"));
  }

  EmbeddedChannel server;
};

TEST_F(Http2UpgradeTest, AnOfferThatHttp2CannotTakeStaysOnHttp1) {
  const std::string tooMany(33 * 8, 'A');
  for (const std::string& headers : std::vector<std::string>{
           "HTTP2-Settings: AAQAAAAF", "Host: h\r\nHTTP2-Settings: AAQA", "Host: h\r\nHTTP2-Settings: !",
           "Host: h\r\nHTTP2-Settings: AAUAAAAB", "Host: h\r\nHTTP2-Settings: " + tooMany,
           "Host: h\r\nHTTP2-Settings:\r\nHTTP2-Settings:"}) {
    offer(headers);
    EXPECT_TRUE(server.readInbound<FullHttpRequest>()) << headers;
    server.writeOutbound(make<DefaultFullHttpResponse>(HttpVersion::kHttp11, HttpResponseStatus::kNoContent));
    EXPECT_THAT(wireOf(server), StartsWith("HTTP/1.1 204")) << headers;
  }
}

TEST_F(Http2UpgradeTest, TheResponseWaitsForTheClientsPreface) {
  offer("Host: h\r\nHTTP2-Settings:");
  EXPECT_THAT(wireOf(server), StartsWith("HTTP/1.1 101"));
  const ChannelFuture sent =
      server.writeAndFlush(response("204", true)->stream(server.readInbound<Http2HeadersFrame>()->stream()));
  EXPECT_EQ(wireOf(server), "");
  server.writeInbound(Unpooled::copiedBuffer(std::string(Http2CodecUtil::kConnectionPreface) + frame(kSettings, 0, 0)));
  EXPECT_TRUE(sent.isSuccess());
}

TEST_F(Http2UpgradeTest, AClientThatNeverSendsItsPrefaceIsIdle) {
  server.freezeTime();
  offer("Host: h\r\nHTTP2-Settings:");
  server.writeAndFlush(response("204", true)->stream(server.readInbound<Http2HeadersFrame>()->stream()));
  for (int32_t second = 0; second < 600 && server.isOpen(); ++second) {
    server.advanceTimeBy(std::chrono::seconds(1));
    server.runPendingTasks();
  }
  EXPECT_FALSE(server.isOpen());
}

TEST_F(Http2UpgradeTest, APrefaceInPiecesIsKnown) {
  for (const char c : std::string(Http2CodecUtil::kConnectionPreface) + frame(kSettings, 0, 0)) {
    server.writeInbound(Unpooled::buffer().writeByte(c));
  }
  EXPECT_TRUE(server.readInbound<Http2SettingsFrame>());
  EXPECT_FALSE(server.pipeline().get<HttpServerCodec>());
}

}  // namespace
}  // namespace netty::test
