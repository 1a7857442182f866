// The http2 example with TLS.
#include <csignal>
#include <fstream>
#include <string>

#include "netty_cpp/tests/examples/process.h"
#include "netty_cpp/tests/handler/http2/http2_end.h"
#include "netty_cpp/tests/handler/ssl/tls_pair.h"

namespace netty::test {
namespace {

TEST_P(ExampleTest, AnHttp2ConnectionWhoseHandshakeFollowsTheSignalGetsGoAway) {
  const std::string pem = testing::TempDir() + "/http2.pem";
  std::ofstream(pem) << localhostCertificate().certificate().text() << localhostCertificate().privateKey().text();
  Server server("http2", GetParam(), {"--drain_seconds=600", "--threads=1", "--cert=" + pem});
  const RawSocket late = server.connect(), early = server.connect();

  const Ref<SslContext> tls = clientBuilder().applicationProtocolConfig(ApplicationProtocolConfig({"h2"})).build();
  // Shakes hands, and gives what the client makes of the connection until the server ends it.
  const auto converse = [&](const RawSocket& socket, bool signals) {
    Http2End client(Http2FrameCodecBuilder::forClient());
    const std::string preface = client.takeWire();  // It was written before there was TLS to carry it.
    client.channel.pipeline().addFirst(handlerOf(tls));
    client.channel.writeAndFlush(Unpooled::copiedBuffer(preface));
    for (std::string byte = " "; !byte.empty() && client.words.empty(); client.receive(byte)) {
      const std::string wire = client.takeWire();
      socket.send(wire);
      if (signals && !wire.empty() && client.channel.pipeline().get<SslHandler>()->handshakeFuture().isDone()) {
        server.signal(SIGTERM);
        signals = false;
      }
      byte = socket.receive(1);
    }
    socket.shutdownOutput();
    return client.take();
  };
  // The GOAWAY of the one connection shows that the drain has reached the other, which shares its loop.
  EXPECT_EQ(converse(early, true), "goaway(0)");
  EXPECT_EQ(converse(late, false), "goaway(0)");
  EXPECT_EQ(server.wait(), 0);
}

}  // namespace
}  // namespace netty::test
