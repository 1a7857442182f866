// TLS over real sockets, where pauses, limits and the end of input take effect.
#include "netty_cpp/handler/ssl/sni_handler.h"
#include "netty_cpp/tests/handler/ssl/tls_pair.h"
#include "netty_cpp/tests/transport/contract/transport_fixture.h"

namespace netty::test {
namespace {

class TlsSocketTest : public LoopTest {
 protected:
  // Sets `channel` to the client, once it has shaken hands.
  void connectTo(const SocketAddress& address, const Init& init) {
    const Ref<SslHandler> ssl = handlerOf(clientContext);
    channel = client([ssl, init](Channel& ch) {
                ch.pipeline().addLast(ssl);
                init(ch);
              })
                  .connect(address)
                  .sync()
                  .channel();
    ASSERT_TRUE(ssl->handshakeFuture().await(kTimeout));
    EXPECT_EQ(ssl->handshakeFuture().get(), channel);
  }

  const Ref<SslContext> clientContext = clientBuilder().build();
  const Ref<SslContext> serverContext = serverBuilder().build();
};

TEST_F(TlsSocketTest, AHandshakeReadsThroughAPauseThatThenHolds) {
  ReadPause pause;
  const SocketAddress address = listen([&](Channel& ch) {
    pause = ch.pauseReading();
    ch.pipeline().addLast(make<SniHandler>([&](const std::string&) { return serverContext; }));
    recording()(ch);
  });
  connectTo(address, [](Channel&) {});
  events.await("event:SslHandshakeCompletionEvent");
  channel->writeAndFlush(bytes("a")).sync();
  settle();
  EXPECT_EQ(events.count("read:a"), 0);
  onLoop([&] { pause.release(); });
  events.await("read:a");
}

TEST_F(TlsSocketTest, AMessageOverTheDefaultLimitPassesAlthoughItWaitsForTheHandshake) {
  static constexpr int32_t kHuge = 257 << 20;
  const auto sendHuge = [&](Context& ctx) {
    ByteBuf huge = Unpooled::buffer(kHuge);
    events.watch("huge", ctx.writeAndFlush(std::move(huge.writeZero(kHuge))));
  };
  const SocketAddress address = listen([&](Channel& ch) {
    ch.pipeline().addLast(handlerOf(serverContext));
    recording({{"active", sendHuge}})(ch);
  });
  connectTo(address, [](Channel&) {});
  events.await("huge:ok");
}

TEST_F(TlsSocketTest, TheEndOfInputDoesNotWaitForWritesThatNeedTheHandshake) {
  connectPeer([&](Channel& ch) {
    const Ref<SslHandler> ssl = handlerOf(serverContext);
    ssl->setHandshakeTimeout(1h);
    ch.pipeline().addLast(ssl);
  });
  const ChannelFuture greeting = channel->writeAndFlush(bytes("greeting"));
  settle();
  peer.shutdownOutput();
  EXPECT_EQ(outcomeOf(greeting), "ClosedChannelException");
}

TEST_F(TlsSocketTest, ADeregisteredChannelClosesWhenItIsDropped) {
  const SocketAddress address = listen([&](Channel& ch) {
    ch.pipeline().addLast(handlerOf(serverContext));
    recording()(ch);
  });
  connectTo(address, [](Channel&) {});
  const Future<Ref<Channel>> handshake = channel->pipeline().get<SslHandler>()->handshakeFuture();
  const ChannelFuture closed = channel->closeFuture();
  channel->deregister().sync();
  channel.reset();
  EXPECT_EQ(outcomeOf(closed), "ok");
  events.await("removed");
  EXPECT_FALSE(handshake.get()->isOpen());
}

}  // namespace
}  // namespace netty::test
