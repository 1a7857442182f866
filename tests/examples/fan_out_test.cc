#include <string>

#include "netty_cpp/tests/examples/process.h"

namespace netty::test {
namespace {

using testing::EndsWith;
using testing::StartsWith;

std::string upstreamsFlag(const SocketAddress& a, const SocketAddress& b, const SocketAddress& c) {
  const auto port = [](const SocketAddress& address) { return address.as<InetSocketAddress>()->getPort(); };
  return fmt::format("--upstreams=127.0.0.1:{},127.0.0.1:{},127.0.0.1:{}", port(a), port(b), port(c));
}

std::string get(const Server& server, const std::string& path) {
  const RawSocket client = server.connect();
  client.send("GET " + path + " HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n");
  return client.receiveAll();
}

TEST_P(ExampleTest, FanOutJoinsThreeAnswersOrSaysWhyNot) {
  const Server upstream("http", GetParam());
  const SocketAddress good = upstream.address();
  const Server server("fan_out", GetParam(), {upstreamsFlag(good, good, good), "--deadline_ms=20000"});
  EXPECT_THAT(get(server, "/plaintext"), EndsWith("\r\n\r\nHello, World!Hello, World!Hello, World!"));
  EXPECT_THAT(get(server, "/nothing"), StartsWith("HTTP/1.1 502 "));
  EXPECT_THAT(get(server, "/plaintext"), StartsWith("HTTP/1.1 200 "));

  const RawSocket silent = RawSocket::listen();
  const Server late("fan_out", GetParam(), {upstreamsFlag(good, silent.address(), good), "--deadline_ms=100"});
  EXPECT_THAT(get(late, "/plaintext"), StartsWith("HTTP/1.1 504 "));
}

}  // namespace
}  // namespace netty::test
