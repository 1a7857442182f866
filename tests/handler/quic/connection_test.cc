// A QUIC connection's life: its handshake, its limits, its path and its end.
#include <fstream>
#include <iterator>

#include "netty_cpp/handler/codec/quic/quic_codec_dispatcher.h"
#include "netty_cpp/handler/ssl/ssl_exceptions.h"
#include "netty_cpp/tests/handler/quic/quic_rig.h"
#include "netty_cpp/tests/support/thrown.h"
#include "netty_cpp/transport/unix/unix_channel_option.h"
#ifdef __linux__
#include "netty_cpp/transport/epoll/epoll_datagram_channel.h"
#include "netty_cpp/transport/epoll/epoll_event_loop_group.h"
#include "netty_cpp/transport/io_uring/io_uring.h"
#include "netty_cpp/transport/io_uring/io_uring_datagram_channel.h"
#include "netty_cpp/transport/io_uring/io_uring_event_loop_group.h"
#endif

namespace netty::test {
namespace {

using namespace std::chrono_literals;
using testing::IsSubstring;

class QuicConnectionTest : public QuicRig {};

TEST_F(QuicConnectionTest, HandshakeMakesBothSidesActiveAndCloseTellsThePeer) {
  listen();
  const Ref<QuicChannel> client = connect();
  EXPECT_EQ(client->sslEngine()->getApplicationProtocol(), "test");
  EXPECT_EQ(client->sslEngine()->getSession().getPeerPrincipal(), "CN=localhost");
  EXPECT_EQ(client->peerTransportParameters().value().initialMaxStreamsBidi, 100);
  EXPECT_EQ(exchange(*client, bufferOf("hello")).get(), "hello");
  EXPECT_EQ(serverConnection()->remoteAddress(), client->localAddress());
  EXPECT_GT(client->collectStats().get().recvBytes, 0);
  EXPECT_GE(client->collectPathStats().get().pmtu, 1200);
  client->close();
  const std::string events = onServer.await("removed");
  EXPECT_TRUE(events.starts_with("added registered active event:SslHandshakeCompletionEvent")) << events;
  EXPECT_TRUE(events.ends_with("event:QuicConnectionCloseEvent inactive unregistered removed")) << events;
}

TEST_F(QuicConnectionTest, UntrustedCertificateWrongNameAndUnknownProtocolFail) {
  listen();
  const auto failure = [this](const std::string& host) { return thrownBy([&] { newClient(host).connect().get(); }); };
  EXPECT_PRED_FORMAT2(IsSubstring, "mismatch", failure("127.0.0.1"));
  clientCodec.sslContext(QuicSslContextBuilder::forClient().applicationProtocols({"test"}).build());
  EXPECT_PRED_FORMAT2(IsSubstring, "self-signed", failure("localhost"));
  clientCodec.sslContext(clientTls().applicationProtocols({"other"}).build());
  EXPECT_PRED_FORMAT2(IsSubstring, "no application protocol", failure("localhost"));
  EXPECT_EQ(onServer.count("active") + onClient.count("active"), 0);
}

TEST_F(QuicConnectionTest, ClientWithoutTheRequiredCertificateNeverBecomesActive) {
  serverCodec.sslContext(
      serverTls().trustManager(InsecureTrustManagerFactory::kInstance).clientAuth(ClientAuth::kRequire).build());
  listen();
  newClient().connect().await();
  onClient.await("removed");
  onServer.await("removed");
  EXPECT_EQ(onServer.count("active"), 0);
}

TEST_F(QuicConnectionTest, SecondConnectionResumesTheSession) {
  listen();
  const Ref<QuicChannel> first = connect();
  EXPECT_EQ(exchange(*first, bufferOf("a")).get(), "a");
  EXPECT_FALSE(first->sslEngine()->getSession().isResumed());
  EXPECT_TRUE(connect()->sslEngine()->getSession().isResumed());
}

TEST_F(QuicConnectionTest, VersionTwoWorks) {
  clientCodec.version(0x6b3343cf);
  listen();
  EXPECT_EQ(exchange(*connect(), bufferOf("a")).get(), "a");
}

TEST_F(QuicConnectionTest, SilentServerTimesTheHandshakeOut) {
  clientCodec.handshakeTimeout(100ms);
  listen();
  addRelay();
  relay->isCut = true;
  EXPECT_EQ(outcomeOf(newClient().connect()), "SslHandshakeTimeoutException");
}

TEST_F(QuicConnectionTest, AddressIsValidatedOnlyUnderLoad) {
  serverCodec.maxUnvalidatedHandshakes(1);
  listen();
  const int32_t direct = port;
  addRelay();
  EXPECT_EQ(exchange(*connect(), bufferOf("a")).get(), "a");
  EXPECT_EQ(relay->retries, 0);

  // This client's handshake stays under way, since it hears nothing.
  relay->isCutTowardsClient = true;
  const auto deaf = newClient().connect();
  onServer.await("registered", 2);
  const auto alsoDeaf = newClient().connect();
  port = direct;
  EXPECT_EQ(exchange(*connect(), bufferOf("b")).get(), "b");
  EXPECT_GT(relay->retries, 0);
  EXPECT_EQ(onServer.count("registered"), 3);
  EXPECT_TRUE(deaf.cancel() && alsoDeaf.cancel());
  onClient.await("removed", 2);
}

TEST_F(QuicConnectionTest, SignedTokenIsGoodAtOneAddressOnly) {
  const Ref<QuicTokenHandler> tokens = QuicTokenHandler::signing();
  const InetSocketAddress client("127.0.0.1", 1000);
  ByteBuf token = Unpooled::buffer();
  ASSERT_TRUE(tokens->writeToken(token, bufferOf("12345678"), client));
  EXPECT_EQ(token.readableView().substr(tokens->validateToken(token, client)), "12345678");
  EXPECT_EQ(tokens->validateToken(token, InetSocketAddress("127.0.0.1", 1001)), -1);
  EXPECT_EQ(tokens->validateToken(token, InetSocketAddress("127.0.0.2", 1000)), -1);
  for (int32_t i = 0; i < token.readableBytes(); ++i) {
    EXPECT_EQ(tokens->validateToken(token.copy().setByte(i, token.getByte(i) ^ 1), client), -1) << i;
    EXPECT_EQ(tokens->validateToken(token.slice(0, i), client), -1) << i;
  }
}

TEST_F(QuicConnectionTest, ClientPastTheLimitIsRefusedUntilAnotherHasGone) {
  serverCodec.maxConnections(1);
  listen();
  const Ref<QuicChannel> first = connect();
  EXPECT_PRED_FORMAT2(IsSubstring, "QuicClosedChannelException", thrownBy([&] { connect(); }));
  first->close();
  onServer.await("removed");
  EXPECT_EQ(exchange(*connect(), bufferOf("a")).get(), "a");
}

TEST_F(QuicConnectionTest, SenselessPacketsCostNoState) {
  serverCodec.maxConnections(1).maxHandshakes(1);
  listen();
  const Ref<Channel> stranger = bind(bootstrapOn(*clientLoops), make<ChannelInboundHandlerAdapter>());
  for (int32_t i = 0; i < 300; ++i) {
    ByteBuf packet = patternOf(i % 3 == 0 ? i : 1200, i).copy();
    // A third of them have the whole header of a first packet.
    if (i % 3 == 1) packet.setByte(0, 0xc0).setInt(1, 1).setByte(5, 8).setMedium(14, 0x44).setByte(17, 0x9e);
    stranger->writeAndFlush(make<DatagramPacket>(std::move(packet), serverUdp->localAddress())).sync();
  }
  EXPECT_EQ(exchange(*connect(), bufferOf("a")).get(), "a");
  EXPECT_EQ(onServer.count("added"), 1);
}

TEST_F(QuicConnectionTest, DatagramsPassUpToTheirLimit) {
  serverCodec.datagram(8, 8);
  clientCodec.datagram(8, 8);
  listen();
  const Ref<QuicChannel> client = connect();
  onClient.await("event:QuicDatagramExtensionEvent");
  EXPECT_EQ(outcomeOf(client->writeAndFlush(patternOf(1200))), "IllegalArgumentException");
  client->writeAndFlush(bufferOf("ping"));
  onServer.await("read:ping");
  serverConnection()->writeAndFlush(patternOf(1156));
  onClient.await("read:many");
}

TEST_F(QuicConnectionTest, ServerFollowsAClientThatMoves) {
  listen();
  addRelay(2);
  const Ref<QuicChannel> client = connect();
  EXPECT_EQ(exchange(*client, bufferOf("here")).get(), "here");
  relay->towardsServer = 1;
  EXPECT_EQ(exchange(*client, bufferOf("there")).get(), "there");
  onServer.await("event:Validated");
  onServer.await("event:PeerMigrated");
  EXPECT_EQ(serverConnection()->remoteAddress(), relay->channels[1]->localAddress());
}

TEST_F(QuicConnectionTest, PeerThatVanishesLeavesNothing) {
  serverCodec.maxIdleTimeout(500ms).streamHandler([this](Channel& stream) {
    stream.pipeline().addLast(make<Recorder>(onServerStream));
    relay->isCut = true;
    onServerStream.watch("write", stream.writeAndFlush(stream.alloc().buffer(4 << 20).writeZero(4 << 20)));
  });
  listen();
  addRelay();
  const Ref<QuicChannel> client = connect();
  EXPECT_EQ(outcomeOf(exchange(*client, bufferOf("a"))), "QuicTimeoutClosedChannelException");
  onServerStream.await("write:ClosedChannelException");
  onServerStream.await("removed");
  onServer.await("removed");
  EXPECT_TRUE(serverConnection()->isTimedOut());
  serverLoops->submit([] {}).sync();
  // The datagram channels are still open, and may each hold the buffer of a read.
  EXPECT_LT(alloc.metric().liveBytes, 512 * 1024);
}

TEST_F(QuicConnectionTest, ClientThatAwaitsAnAnswerOutlastsTheIdleTimeout) {
  serverCodec.maxIdleTimeout(1s).streamHandler([](Channel& stream) {
    stream.eventLoop().schedule(
        [stream = Ref(stream)] { stream->writeAndFlush(make<QuicStreamFrame>(bufferOf("late"), true)); }, 1500ms);
  });
  listen();
  const Ref<QuicChannel> client = connect();
  EXPECT_EQ(exchange(*client, Unpooled::emptyBuffer()).get(), "late");
  onClient.await("inactive");
  EXPECT_TRUE(client->isTimedOut());
}

TEST_F(QuicConnectionTest, ErrorCodeAndReasonReachThePeer) {
  serverCodec.streamHandler([this](QuicStreamChannel& stream) {
    const auto close = [&stream](ChannelHandlerContext&) { stream.connection().close(true, 77, bufferOf("enough")); };
    stream.pipeline().addLast(make<Recorder>(onServerStream, Recorder::Hooks{{"read", close}}));
  });
  listen();
  const Future<std::string> answer = exchange(*connect(), bufferOf("a"));
  ASSERT_EQ(outcomeOf(answer), "QuicClosedChannelException");
  const QuicConnectionCloseEvent event = answer.cause().as<QuicClosedChannelException>()->event().value();
  EXPECT_TRUE(event.isApplicationClose());
  EXPECT_EQ(event.error(), 77);
  EXPECT_EQ(event.reason(), "enough");
  onServerStream.await("exception:QuicClosedChannelException");
}

TEST_F(QuicConnectionTest, ServerThatHasForgottenAConnectionResetsIt) {
  listen();
  const Ref<QuicChannel> client = connect();
  EXPECT_EQ(exchange(*client, bufferOf("a")).get(), "a");
  serverUdp->deregister().sync();
  onServer.await("removed");
  serverLoops->registerChannel(serverUdp).sync();
  client->createStream(QuicStreamType::kBidirectional, nullptr)
      .addListener([](const Future<Ref<QuicStreamChannel>>& stream) {
        if (stream.isSuccess()) stream.get()->writeAndFlush(patternOf(100));
      });
  onClient.await("inactive");
  EXPECT_FALSE(client->isTimedOut());
}

TEST_F(QuicConnectionTest, QlogIsWrittenOnRequest) {
  const std::string path = testing::TempDir() + "/trace.sqlog";
  listen();
  newClient().option(QuicChannelOption::kQlog, {path}).connect().get()->close().sync();
  std::ifstream file(path);
  EXPECT_PRED_FORMAT2(IsSubstring, "packet_sent", std::string(std::istreambuf_iterator<char>(file), {}));
}

TEST_F(QuicConnectionTest, DrainCutsWhatIsOpenAtItsTimeout) {
  listen();
  addRelay();
  const Ref<QuicChannel> client = connect();
  // The server's data is never acknowledged, and its last word must still go out.
  const Ref<QuicStreamChannel> stream =
      serverConnection()->createStream(QuicStreamType::kUnidirectional, nullptr).get();
  relay->isCutTowardsServer = true;
  stream->writeAndFlush(bufferOf("a")).sync();
  EXPECT_EQ(drainGracefully(*serverUdp, *serverLoops, 50ms).get(), 1);
  EXPECT_FALSE(serverUdp->isOpen());
  onClient.await("event:QuicConnectionCloseEvent");
}

#ifdef __linux__
class SharedPortTest : public QuicRig {
 protected:
  class Dispatcher final : public QuicCodecDispatcher {
   public:
    explicit Dispatcher(QuicServerCodecBuilder builder) : builder_(std::move(builder)) {}

   private:
    void initChannel(Channel& channel, int32_t idLength, Ref<QuicConnectionIdGenerator> ids) override {
      channel.pipeline().addLast(
          builder_.clone().localConnectionIdLength(idLength).connectionIdAddressGenerator(ids).build());
    }

    const QuicServerCodecBuilder builder_;
  };

  static constexpr int32_t kLoops = 4;

  // With twelve addresses, the kernel all but surely gives some of them to another loop.
  void serveAMovingClient() {
    const auto dispatcher = make<Dispatcher>(serverCodec);
    for (int32_t i = 0; i < kLoops; ++i) {
      serverUdp = bind(bootstrapOn(*serverLoops).option(UnixChannelOption::kSoReuseport, true), dispatcher, port);
      port = serverUdp->localAddress().as<InetSocketAddress>().value().getPort();
    }
    addRelay(12);
    const Ref<QuicChannel> client = connect();
    for (size_t address = 0; address < relay->channels.size(); ++address) {
      relay->towardsServer = address;
      const ByteBuf request = patternOf(200'000, address);
      ASSERT_TRUE(exchange(*client, request).get() == request.readableView()) << address;
    }
    EXPECT_EQ(onServer.count("active"), 1);
  }
};

TEST_F(SharedPortTest, PacketsReachTheirLoopOnEpoll) {
  useTransport<EpollEventLoopGroup, EpollDatagramChannel>(kLoops);
  serveAMovingClient();
}

TEST_F(SharedPortTest, PacketsReachTheirLoopOnIoUring) {
  if (!IoUring::isAvailable()) GTEST_SKIP() << "this system has no io_uring";
  useTransport<IoUringEventLoopGroup, IoUringDatagramChannel>(kLoops);
  serveAMovingClient();
}
#endif

}  // namespace
}  // namespace netty::test
