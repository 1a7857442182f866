// What only a real connection, or real TLS, can show.
#include "gmock/gmock.h"
#include "netty_cpp/handler/codec/http2/http2_multiplex_handler.h"
#include "netty_cpp/handler/codec/http2/http2_stream_channel_bootstrap.h"
#include "netty_cpp/handler/ssl/self_signed_certificate.h"
#include "netty_cpp/handler/ssl/ssl_context_builder.h"
#include "netty_cpp/handler/ssl/ssl_handler.h"
#include "netty_cpp/tests/handler/http2/http2_end.h"
#include "netty_cpp/tests/transport/contract/transport_fixture.h"

namespace netty::test {
namespace {

class Http2SocketTest : public LoopTest {};

TEST_F(Http2SocketTest, TheGoAwayForAFaultReachesAClientThatIsStillSending) {
  connectPeer([this](Channel& ch) {
    ch.pipeline().addLast(Http2FrameCodecBuilder::forServer().build(), make<Recorder>(events));
  });
  // It is more than the socket buffers hold, so a reset would reach the sender before it has finished.
  peer.send(std::string(16 << 20, 'x'));
  Http2End reader(Http2FrameCodecBuilder::forClient());
  reader.receive(peer.receiveAll());
  EXPECT_EQ(reader.take(), "goaway(1)");
}

TEST_F(Http2SocketTest, AStreamIsToldOfAResetThatAnotherWriteMeets) {
  connectPeer([](Channel& ch) {
    ch.pipeline().addLast(Http2FrameCodecBuilder::forClient().build(), make<Http2MultiplexHandler>());
  });
  const Ref<Http2StreamChannel> stream = Http2StreamChannelBootstrap(*channel).handler(recording()).open().get();
  ASSERT_EQ(outcomeOf(stream->writeAndFlush(request("/", true))), "ok");
  // The loop cannot read between these two, so the write is the first to know.
  onLoop([this] {
    peer.reset();
    events.watch("ping", channel->writeAndFlush(make<Http2PingFrame>(1)));
  });
  EXPECT_THAT(events.await("inactive"), testing::ContainsRegex("exception:[A-Za-z]+ inactive"));
}

// In TLS 1.3 the client's handshake has succeeded before the server looks at the client's certificate.
TEST(Http2TlsTest, EachStreamIsToldThatTheServerRefusedTheCertificate) {
  const SelfSignedCertificate own("localhost"), stranger("stranger");
  Http2End client(Http2FrameCodecBuilder::forClient(),
                  SslContextBuilder::forClient()
                      .protocols({"TLSv1.3"})
                      .trustManager(own.certificate())
                      .keyManager(stranger.certificate(), stranger.privateKey())
                      .build()
                      ->newHandler(ByteBufAllocator::defaultAllocator(), "localhost", 443));
  Http2End server(Http2FrameCodecBuilder::forServer(), SslContextBuilder::forServer(own.certificate(), own.privateKey())
                                                           .clientAuth(ClientAuth::kRequire)
                                                           .trustManager(own.certificate())
                                                           .build()
                                                           ->newHandler(ByteBufAllocator::defaultAllocator()));
  server.receive(client.takeWire());
  client.receive(server.takeWire());
  ASSERT_TRUE(client.channel.pipeline().get<SslHandler>()->handshakeFuture().isSuccess());
  for (int i = 0; i < 2; ++i) ASSERT_TRUE(client.open()->writeAndFlush(request("/", true)).isSuccess());
  carry(client, server);
  EXPECT_THAT(client.take(),
              testing::MatchesRegex("1:DecoderException.*SSLException.* 3:DecoderException.*SSLException.*"
                                    " 1:inactive 3:inactive"));
  EXPECT_THAT(client.lastError, testing::ContainsRegex("alert|ALERT"));
}

}  // namespace
}  // namespace netty::test
