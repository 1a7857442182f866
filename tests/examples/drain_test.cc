// Stopping and restarting the examples while they have work.
#include <csignal>

#include "netty_cpp/tests/examples/process.h"

namespace netty::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

const std::string kGet = "GET /plaintext HTTP/1.1\r\nHost: h\r\n\r\n";

std::string receiveThrough(const RawSocket& socket, std::string_view end) {
  std::string text;
  for (std::string byte = " "; !byte.empty() && !text.ends_with(end); text += byte) byte = socket.receive(1);
  return text;
}

// Replaces an http server while 120 of its responses are half sent, and gives how many of them complete.
int completedAcrossRestart(const std::string& transport, const std::string& drainSeconds) {
  Server old("http", transport, {"--reuse_port", "--drain_seconds=" + drainSeconds});
  std::vector<RawSocket> slow(120);
  for (RawSocket& socket : slow) {
    socket = old.connect();
    socket.send("POST /echo HTTP/1.1\r\nHost: h\r\nContent-Length: 10\r\n\r\nfirst");
    EXPECT_THAT(receiveThrough(socket, "first"), EndsWith("first"));
  }
  const RawSocket idle = old.connect();
  idle.send(kGet);
  receiveThrough(idle, "World!");

  const Server successor("http", transport, {"--reuse_port", old.portFlag()});
  old.signal(SIGTERM);
  EXPECT_EQ(idle.receiveAll(), "");  // So the old one has stopped accepting.
  if (drainSeconds == "0") old.wait();
  int completed = 0;
  idle.shutdownOutput();
  for (RawSocket& socket : slow) {
    const RawSocket fresh = successor.connect();
    fresh.send(kGet);
    EXPECT_THAT(receiveThrough(fresh, "World!"), EndsWith("Hello, World!"));
    socket.send("-last");
    completed += socket.receive(5) == "-last" && socket.receiveAll().empty();
    socket.close();
  }
  if (!old.hasEnded()) {
    EXPECT_EQ(old.wait(), 0);
  }
  return completed;
}

TEST_P(ExampleTest, ARestartCompletesEveryResponseOnlyWithDraining) {
  const std::string transport = GetParam() == "nio" ? "epoll" : GetParam();  // NIO has no SO_REUSEPORT.
  EXPECT_EQ(completedAcrossRestart(transport, "60"), 120);
  EXPECT_EQ(completedAcrossRestart(transport, "0"), 0);
}

TEST_P(ExampleTest, WhileHttpDrainsANewConnectionGetsOneAnswerAndAClose) {
  Server server("http", GetParam(), {"--drain_seconds=60", "--threads=1"});
  const RawSocket silent = server.connect(), waiting = server.connect(), idle = server.connect();
  waiting.send("GET /plaintext HTTP/1.1\r\nHost: h\r\nContent-Length: 1\r\n\r\n");
  idle.send(kGet);
  receiveThrough(idle, "World!");
  server.signal(SIGTERM);
  EXPECT_EQ(idle.receiveAll(), "");
  silent.send(kGet);
  waiting.send("x");
  EXPECT_THAT(silent.receiveAll(), EndsWith("connection: close\r\n\r\nHello, World!"));
  EXPECT_THAT(waiting.receiveAll(), EndsWith("connection: close\r\n\r\nHello, World!"));
  for (const RawSocket* socket : {&silent, &waiting, &idle}) socket->shutdownOutput();
  EXPECT_EQ(server.wait(), 0);
  EXPECT_EQ(server.errors(), "");
}

TEST_P(ExampleTest, AWebSocketIsToldThatTheServerIsGoingAway) {
  Server server("websocket", GetParam(), {"--drain_seconds=60"});
  const RawSocket socket = server.connect();
  socket.send(
      "GET /echo HTTP/1.1\r\nHost: h\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
      "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n");
  EXPECT_THAT(receiveThrough(socket, "\r\n\r\n"), HasSubstr(" 101 "));
  server.signal(SIGTERM);
  const std::string head = socket.receive(2);
  EXPECT_EQ(head[0] + socket.receive(head[1]).substr(0, 2), "\x88\x03\xE9");
  socket.send({"\x88\x82\0\0\0\0\x03\xE9", 8});
  EXPECT_EQ(socket.receiveAll(), "");
  socket.shutdownOutput();
  EXPECT_EQ(server.wait(), 0);
}

TEST_P(ExampleTest, RpcAnswersWhatItHasBegunAndThenCloses) {
  Server server("rpc", GetParam(), {"--drain_seconds=60", "--threads=1"});
  const RawSocket idle = server.connect(), busy = server.connect();
  // Request 1 takes 500 ms, and request 2 no time.
  busy.send("\x05\x08\x01\x18\xF4\x03\x02\x08\x02");
  EXPECT_EQ(busy.receive(3), "\x02\x08\x02");
  server.signal(SIGTERM);
  EXPECT_EQ(idle.receiveAll(), "");
  EXPECT_EQ(busy.receiveAll(), "\x02\x08\x01");
  for (const RawSocket* socket : {&idle, &busy}) socket->shutdownOutput();
  EXPECT_EQ(server.wait(), 0);
  EXPECT_EQ(server.errors(), "");
}

TEST_P(ExampleTest, TheProxyRelaysUntilBothPeersHaveFinished) {
  const RawSocket target = RawSocket::listen();
  Server proxy("proxy", GetParam(), {"--drain_seconds=60", "--target=" + target.address().toString()});
  const RawSocket client = proxy.connect(), backend = target.accept();
  const int64_t sent = client.sendUntilStalled(int64_t{1} << 30);
  proxy.signal(SIGTERM);
  client.shutdownOutput();
  EXPECT_EQ(std::ssize(backend.receiveAll()), sent);
  backend.send("done");
  backend.shutdownOutput();
  EXPECT_EQ(client.receiveAll(), "done");
  EXPECT_EQ(proxy.wait(), 0);
  EXPECT_EQ(proxy.errors(), "");
}

}  // namespace
}  // namespace netty::test
