#include <algorithm>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "netty_cpp/handler/ssl/domain_wildcard_mapping_builder.h"
#include "netty_cpp/handler/ssl/internal/native_ssl_context.h"
#include "netty_cpp/handler/ssl/sni_handler.h"
#include "netty_cpp/netty.h"
#include "netty_cpp/tests/handler/ssl/tls_pair.h"
#include "netty_cpp/tests/support/log_capture.h"
#include "netty_cpp/tests/support/raw_socket.h"
#include "netty_cpp/tests/support/recorder.h"

namespace netty::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

class SslHandlerTest : public testing::TestWithParam<std::string> {
 protected:
  void shakeHands() {
    pair.exchange();
    ASSERT_EQ(client.take(), "handshake:ok");
    ASSERT_EQ(server.take(), "handshake:ok");
  }

  const Ref<SslContext> clientContext = clientBuilder().protocols({GetParam()}).build();
  const Ref<SslContext> serverContext = serverBuilder().build();
  TlsPair pair{handlerOf(clientContext), handlerOf(serverContext)};
  TlsEnd& client = pair.client;
  TlsEnd& server = pair.server;
};

INSTANTIATE_TEST_SUITE_P(Versions, SslHandlerTest, testing::Values("TLSv1.2", "TLSv1.3"));

TEST_P(SslHandlerTest, WritesWaitForTheHandshakeHoweverTheInputIsCut) {
  const ChannelFuture early = client.send("early");
  client.channel.write(Unpooled::copiedBuffer("unflushed"));
  server.send("greeting");
  EXPECT_FALSE(early.isDone());
  EXPECT_EQ(client.ssl()->engine().getSession().getProtocol(), "NONE");
  pair.exchange(1);
  EXPECT_TRUE(early.isSuccess());
  EXPECT_EQ(server.take(), "handshake:ok earlyunflushed");
  EXPECT_EQ(client.take(), "handshake:ok greeting");
  EXPECT_EQ(client.ssl()->handshakeFuture().get().get(), &client.channel.channel());

  const SSLSession session = client.ssl()->engine().getSession();
  EXPECT_EQ(session.getProtocol(), GetParam());
  EXPECT_THAT(session.getCipherSuite(), testing::StartsWith("TLS_"));
  EXPECT_EQ(session.getPeerPrincipal(), "CN=localhost");
  EXPECT_EQ(session.getPeerCertificate(), localhostCertificate().certificate().text());
  EXPECT_THROW(server.ssl()->engine().getSession().getPeerPrincipal(), SSLPeerUnverifiedException);
}

TEST_P(SslHandlerTest, SmallWritesShareARecordAndACancelledOneIsLeftOut) {
  shakeHands();
  const ChannelFuture a = client.channel.write(Unpooled::copiedBuffer("a"));
  client.channel.write(Unpooled::copiedBuffer("b")).cancel();
  const ChannelFuture c = client.channel.write(Unpooled::copiedBuffer("c"));
  const ChannelFuture empty = client.send("");
  pair.exchange();
  EXPECT_EQ(server.take(), "ac");
  EXPECT_TRUE(a.isSuccess() && c.isSuccess() && empty.isSuccess() && client.send("").isSuccess());
  EXPECT_EQ(client.channel.channel().bytesBeforeUnwritable(), 64 * 1024 + 1);
}

TEST_P(SslHandlerTest, WhatWaitsCountsAgainstTheWaterMarks) {
  const std::string large(100'000, 'x');
  client.send("<");
  client.send(large);
  client.send(">");
  EXPECT_FALSE(client.channel.isWritable());
  pair.exchange(1000);
  EXPECT_EQ(client.channel.channel().bytesBeforeUnwritable(), 64 * 1024 + 1);
  std::string got = server.take();
  std::erase(got, ' ');
  EXPECT_TRUE(got == "handshake:ok<" + large + ">");
}

TEST_P(SslHandlerTest, WhatWaitsCountsAgainstTheChannelsLimit) {
  client.channel.config().setMaxPendingWriteBytes(10'000);
  const ChannelFuture first = client.send(std::string(6000, 'a'));
  EXPECT_EQ(outcomeOf(client.send(std::string(6000, 'b'))), "WriteBufferOverflowException");
  EXPECT_FALSE(client.channel.isOpen());
  EXPECT_EQ(outcomeOf(first), "ClosedChannelException");
}

TEST_P(SslHandlerTest, AMessageThatIsNoBufferIsRefused) {
  EXPECT_EQ(outcomeOf(client.channel.writeAndFlush("text")), "UnsupportedMessageTypeException");
}

TEST_P(SslHandlerTest, ClosingSendsThePlainTextAndThenCloseNotify) {
  shakeHands();
  client.channel.write(Unpooled::copiedBuffer("last"));
  EXPECT_TRUE(client.channel.close().isSuccess());
  pair.exchange();
  EXPECT_EQ(server.take(), "last close:ok");
  EXPECT_TRUE(server.ssl()->sslCloseFuture().isSuccess());
  server.channel.close();
  EXPECT_EQ(server.take(), "inactive");
}

TEST_P(SslHandlerTest, AnEndWithoutCloseNotifyIsAFailure) {
  shakeHands();
  server.channel.pipeline().fireUserEventTriggered(ChannelInputShutdownEvent());
  EXPECT_EQ(server.take(), "close:ClosedChannelException");
  EXPECT_TRUE(server.send("still open").isSuccess());
  server.channel.close();
  EXPECT_EQ(server.take(), "inactive");
}

TEST_P(SslHandlerTest, ClosingWaitsThreeSecondsAtMost) {
  shakeHands();
  client.holdFlushes = true;
  const ChannelFuture write = client.send("stuck");
  const ChannelFuture first = client.channel.pipeline().close(), second = client.channel.pipeline().close();
  EXPECT_EQ(outcomeOf(client.send("late")), "SslClosedEngineException");
  client.pass(2999ms);
  EXPECT_TRUE(client.channel.isOpen());
  client.pass(1ms);
  EXPECT_TRUE(first.isSuccess() && second.isSuccess());
  EXPECT_EQ(outcomeOf(write), "ClosedChannelException");
}

TEST_P(SslHandlerTest, ClosingCanWaitForThePeersCloseNotify) {
  shakeHands();
  client.ssl()->setCloseNotifyReadTimeout(1s);
  const ChannelFuture closed = client.channel.pipeline().close();
  EXPECT_FALSE(closed.isDone());
  EXPECT_TRUE(server.ssl()->closeOutbound().isSuccess());
  pair.exchange();
  EXPECT_TRUE(closed.isSuccess());
  EXPECT_EQ(client.take(), "close:ok inactive");
}

TEST_P(SslHandlerTest, OnlyTls13CanBeHalfClosed) {
  shakeHands();
  client.ssl()->closeOutbound();
  pair.exchange();
  const std::string outcome = outcomeOf(server.send("answer"));
  pair.exchange();
  EXPECT_EQ(outcome + " " + client.take(), GetParam() == "TLSv1.3" ? "ok answer" : "SslClosedEngineException close:ok");
}

TEST_P(SslHandlerTest, AChangedRecordEndsTheConnection) {
  shakeHands();
  client.send("good");
  client.send("changed");
  std::string wire = client.takeWire();
  wire.back() ^= 1;
  server.receive(wire);
  EXPECT_EQ(server.take(), "good error:SSLException close:ClosedChannelException inactive");
  pair.exchange();
  EXPECT_EQ(client.take(), "error:SSLException close:ClosedChannelException inactive");
}

TEST_P(SslHandlerTest, PlainTextIsRefusedAtItsFirstByteAndLogsNothing) {
  const LogCapture log;
  const ChannelFuture waiting = server.send("greeting");
  server.receive("G");
  EXPECT_EQ(server.take(),
            "handshake:NotSslRecordException error:NotSslRecordException close:ClosedChannelException inactive");
  EXPECT_EQ(outcomeOf(waiting), "NotSslRecordException");
  EXPECT_EQ(server.takeWire(), "");
  EXPECT_EQ(log.text(), "");
  EXPECT_FALSE(SslHandler::isEncrypted(Unpooled::copiedBuffer("GET /")));
  EXPECT_TRUE(SslHandler::isEncrypted(Unpooled::copiedBuffer(client.takeWire())));
}

TEST_P(SslHandlerTest, TheHandshakeHasTenSeconds) {
  const Future<Ref<Channel>> handshake = server.ssl()->handshakeFuture();
  server.pass(9999ms);
  EXPECT_FALSE(handshake.isDone());
  server.pass(1ms);
  EXPECT_EQ(server.take(), "handshake:SslHandshakeTimeoutException close:ClosedChannelException inactive");
  EXPECT_TRUE(handshake.cause().is<SslHandshakeTimeoutException>());
}

TEST_P(SslHandlerTest, TheTimeoutEndsWithTheHandshake) {
  shakeHands();
  server.pass(1h);
  EXPECT_TRUE(server.channel.isOpen());
}

TEST_P(SslHandlerTest, ClosingOrRemovingDuringTheHandshakeFailsWhatWaits) {
  const ChannelFuture clients = client.send("a"), servers = server.send("b");
  client.channel.close();
  server.channel.pipeline().remove<SslHandler>();
  EXPECT_EQ(outcomeOf(clients) + " " + outcomeOf(servers), "SslClosedEngineException ChannelException");
  EXPECT_EQ(client.take(), "handshake:ClosedChannelException close:ClosedChannelException inactive");
  EXPECT_EQ(server.take(), "handshake:SSLHandshakeException close:SSLHandshakeException");
}

TEST_P(SslHandlerTest, AHandshakeMessageThatCannotBeWrittenFailsTheHandshakeAtOnce) {
  struct Broken final : ChannelHandler {
    void write(ChannelHandlerContext&, Message, const ChannelPromise&) override { throw IOException("broken"); }
  };
  server.channel.pipeline().addFirst(make<Broken>());
  const ChannelFuture waiting = server.send("a");
  server.receive(client.takeWire());
  EXPECT_EQ(outcomeOf(waiting), "SSLException");
  EXPECT_EQ(server.take(), "handshake:SSLException close:ClosedChannelException inactive");
}

TEST_P(SslHandlerTest, AnOutputThatIsClosedDuringTheHandshakeEndsWithCloseNotify) {
  EXPECT_EQ(outcomeOf(client.ssl()->closeOutbound()), "SslClosedEngineException");
  pair.exchange();
  EXPECT_EQ(server.take(), "handshake:ok close:ok");
}

TEST_P(SslHandlerTest, TheHandshakeAsksForReadsWhenAutoReadIsOff) {
  TlsEnd manual(handlerOf(serverContext), false);
  EXPECT_EQ(manual.readRequests, 1);
  manual.receive(client.takeWire());
  EXPECT_EQ(manual.readRequests, 2);
}

TEST_P(SslHandlerTest, HandlersAndListenersMayWriteAndCloseInsideItsCallbacks) {
  server.onWord = [](ChannelHandlerContext& ctx, const std::string& word) {
    if (word != "handshake:ok") return;
    ctx.writeAndFlush(Unpooled::copiedBuffer("one")).addListener([&ctx](const ChannelFuture&) {
      ctx.write(Unpooled::copiedBuffer("two"));
      ctx.close();
    });
  };
  pair.exchange();
  EXPECT_EQ(client.take(), "handshake:ok one two close:ok");
}

TEST_P(SslHandlerTest, RemovedAtCloseNotifyItHandsOnWhatFollows) {
  shakeHands();
  server.onWord = [](ChannelHandlerContext& ctx, const std::string& word) {
    if (word == "close:ok") ctx.pipeline().remove<SslHandler>();
  };
  client.send("secret");
  client.ssl()->closeOutbound();
  server.receive(client.takeWire() + "plain");
  EXPECT_EQ(server.take(), "secret close:ok plain");
  client.receive(server.takeWire());
  EXPECT_EQ(client.take(), GetParam() == std::string("TLSv1.2") ? "close:ok" : "");
}

TEST_P(SslHandlerTest, StartTlsSendsTheFirstFlushAsItIs) {
  TlsPair upgrading(handlerOf(clientContext), handlerOf(serverBuilder().startTls(true).build()));
  upgrading.server.send("220 Go ahead\r\n");
  upgrading.server.send("secret");
  EXPECT_EQ(upgrading.server.takeWire(), "220 Go ahead\r\n");
  upgrading.exchange();
  EXPECT_EQ(upgrading.client.take(), "handshake:ok secret");
}

TEST_P(SslHandlerTest, StartTlsSendsNothingPlainAfterAnEmptyFlush) {
  TlsEnd upgrading(handlerOf(serverBuilder().startTls(true).build()));
  upgrading.channel.flush();
  upgrading.send("secret");
  EXPECT_EQ(upgrading.takeWire(), "");
}

TEST_P(SslHandlerTest, StartTlsSendsNothingPlainOnceThePeerHasBegun) {
  TlsPair eager(handlerOf(clientContext), handlerOf(serverBuilder().startTls(true).build()));
  eager.exchange();
  EXPECT_EQ(eager.server.take(), "handshake:ok");
  eager.server.send("secret");
  eager.exchange();
  EXPECT_EQ(eager.client.take(), "handshake:ok secret");
}

TEST_P(SslHandlerTest, AnsweringAnErrorWithAVoidWriteRaisesNoFurtherError) {
  TlsEnd sni(make<SniHandler>(DomainWildcardMappingBuilder(serverContext).build()));
  for (TlsEnd* end : {&server, &sni}) {
    int errors = 0;
    end->onWord = [&](ChannelHandlerContext& ctx, const std::string& word) {
      if (word.starts_with("error") && ++errors < 10)
        ctx.writeAndFlush(Unpooled::copiedBuffer("no"), ctx.voidPromise());
    };
    end->receive("G");
    end->onWord = nullptr;
    EXPECT_EQ(errors, 1);
  }
}

TEST_P(SslHandlerTest, AClientResumesItsSessionWithTheSameServerOnly) {
  const Ref<SslContext> trusting = SslContextBuilder::forClient()
                                       .trustManager(InsecureTrustManagerFactory::kInstance)
                                       .protocols({GetParam()})
                                       .sessionCacheSize(2)
                                       .build();
  std::string resumed;
  for (const char* host : {"a", "a", "a", "b", "c", "a", "c"}) {
    const TlsPair connection(trusting, serverContext, host);
    resumed += connection.server.ssl()->engine().getSession().isResumed() ? 'y' : 'n';
  }
  EXPECT_EQ(resumed, "nyynnny");
}

TEST_P(SslHandlerTest, AClientKeepsASessionForItsOwnTimeoutAtMost) {
  for (const auto& [age, kept] : {std::pair(0s, true), {601s, false}}) {
    const Ref<SslContext> brief = clientBuilder().protocols({GetParam()}).sessionTimeout(600).build();
    const TlsPair connection(brief, serverContext);
    internal::ClientSessionCache& cache = static_cast<internal::NativeSslContext&>(*brief).clientSessions();
    EXPECT_EQ(cache.take("localhost 443", std::chrono::steady_clock::now() + age) != nullptr, kept);
  }
}

TEST_P(SslHandlerTest, MutualTls) {
  const SelfSignedCertificate known("known"), stranger("stranger");
  const auto connect = [&](ClientAuth auth, const SelfSignedCertificate* identity) {
    SslContextBuilder builder = clientBuilder().protocols({GetParam()});
    if (identity != nullptr) builder.keyManager(identity->certificate(), identity->privateKey());
    const Ref<SslContext> caller = builder.build();
    const Ref<SslContext> checker = serverBuilder().clientAuth(auth).trustManager(known.certificate()).build();
    const TlsPair first(caller, checker), resumed(caller, checker);
    if (!resumed.server.channel.isOpen()) return resumed.server.lastFailure;
    return identity != nullptr ? resumed.server.ssl()->engine().getSession().getPeerPrincipal() : "anonymous";
  };
  EXPECT_EQ(connect(ClientAuth::kRequire, &known), "CN=known");
  EXPECT_THAT(connect(ClientAuth::kRequire, nullptr), HasSubstr("did not return a certificate"));
  EXPECT_EQ(connect(ClientAuth::kOptional, nullptr), "anonymous");
  EXPECT_THAT(connect(ClientAuth::kOptional, &stranger), HasSubstr("certificate verify failed"));
}

TEST_P(SslHandlerTest, EchoesMegabytesOverASocketFromAnotherThread) {
  const std::string sent = randomBytes(size_t{4} << 20);
  struct Collector final : SimpleChannelInboundHandler<ByteBuf> {
    void channelRead0(ChannelHandlerContext& ctx, ByteBuf& bytes) override {
      got += bytes.readableView();
      if (got.size() == size_t{4} << 20) ctx.close();
    }
    std::string got;
  };
  const auto collector = make<Collector>();
  NioEventLoopGroup group(2);
  ServerBootstrap listener;
  listener.group(group).channel<NioServerSocketChannel>().childHandler(
      [&](SocketChannel& ch) { ch.pipeline().addLast(serverContext->newHandler(ch.alloc()), make<Echo>()); });
  const Ref<SslHandler> ssl = handlerOf(clientContext);
  const Future<Ref<Channel>> handshake = ssl->handshakeFuture();
  Bootstrap caller;
  caller.group(group).channel<NioSocketChannel>().handler(
      [&](SocketChannel& ch) { ch.pipeline().addLast(ssl, collector); });
  caller.connect(listener.bind("127.0.0.1", 0).sync().channel()->localAddress());

  const Ref<Channel> channel = handshake.get();
  EXPECT_EQ(ssl->engine().getSession().getProtocol(), GetParam());
  for (size_t at = 0; at < sent.size(); at += 50'000) {
    const std::span<const std::byte> piece = std::as_bytes(std::span(sent)).subspan(at);
    channel->writeAndFlush(Unpooled::copiedBuffer(piece.first(std::min<size_t>(piece.size(), 50'000))));
  }
  ASSERT_EQ(outcomeOf(channel->closeFuture()), "ok");
  EXPECT_TRUE(collector->got == sent);
}

// A server whose client's request comes in one read with the end of the handshake.
class TicketTest : public testing::Test {
 protected:
  // Each flush would be a system call on a socket.
  struct Socket final : ChannelHandler {
    void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override {
      unsent.emplace_back(std::move(msg), promise);
    }
    void flush(ChannelHandlerContext& ctx) override {
      if (!unsent.empty()) ++sends;
      for (auto& [msg, promise] : std::exchange(unsent, {})) ctx.write(std::move(msg), promise);
      ctx.flush();
    }

    std::vector<std::pair<Message, ChannelPromise>> unsent;
    int32_t sends = 0;
  };
  struct AtReadComplete final : ChannelHandler {
    explicit AtReadComplete(std::function<void(ChannelHandlerContext&)> action) : action(std::move(action)) {}
    void channelReadComplete(ChannelHandlerContext& ctx) override {
      if (const auto once = std::exchange(action, nullptr)) once(ctx);
    }

    std::function<void(ChannelHandlerContext&)> action;
  };

  void receiveRequest(std::function<void(ChannelHandlerContext&)> atReadComplete) {
    pair.client.send("request");
    pair.server.receive(pair.client.takeWire());
    pair.client.receive(pair.server.takeWire());
    pair.server.channel.pipeline().addFirst(socket).addLast(make<AtReadComplete>(std::move(atReadComplete)));
    pair.server.receive(pair.client.takeWire());
    EXPECT_EQ(pair.server.take(), "handshake:ok request");
  }

  const Ref<Socket> socket = make<Socket>();
  TlsPair pair{handlerOf(clientBuilder().build()), handlerOf(serverBuilder().build())};
};

TEST_F(TicketTest, ItIsSentWithTheAnswer) {
  receiveRequest([](ChannelHandlerContext& ctx) { ctx.writeAndFlush(Unpooled::copiedBuffer("answer")); });
  EXPECT_EQ(socket->sends, 1);
  pair.client.receive(pair.server.takeWire());
  EXPECT_EQ(pair.client.take(), "handshake:ok answer");
}

TEST_F(TicketTest, ItDoesNotWaitForALaterAnswer) {
  receiveRequest([](ChannelHandlerContext&) {});
  EXPECT_EQ(socket->sends, 1);
  EXPECT_NE(pair.server.takeWire(), "");
}

TEST_F(TicketTest, ItsLossToAShutdownOfTheOutputLeavesTheInputOpen) {
  receiveRequest([this](ChannelHandlerContext&) {
    ASSERT_EQ(socket->unsent.size(), 1);
    std::exchange(socket->unsent, {})[0].second.setFailure(ChannelOutputShutdownException("shut down"));
  });
  pair.client.send("more");
  pair.server.receive(pair.client.takeWire());
  EXPECT_EQ(pair.server.take(), "more");
}

}  // namespace
}  // namespace netty::test
