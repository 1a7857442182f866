#include <arpa/inet.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <thread>

#include "netty_cpp/tests/examples/process.h"

namespace netty::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

constexpr int64_t kFlood = int64_t{1} << 30;

// Sends it all, ends its side, and gives what came back.
std::string roundTrip(const RawSocket& socket, std::string_view bytes) {
  const std::jthread sender([&] {
    socket.send(bytes);
    socket.shutdownOutput();
  });
  return socket.receiveAll();
}

std::string prefixOf(uint32_t length) {
  const uint32_t big = htonl(length);
  return {reinterpret_cast<const char*>(&big), sizeof big};
}

TEST(ExampleFlagsTest, AMistakeGivesOneClearLine) {
  const RawSocket busy = RawSocket::listen();
  const RawSocket refusing = RawSocket::refusing();
  const auto portOf = [](const RawSocket& socket) {
    return "--port=" + std::to_string(socket.address().as<InetSocketAddress>()->getPort());
  };
  const std::string cases[][3] = {
      {"echo/server", portOf(busy), "Address already in use"},
      {"echo/client", portOf(refusing), "Connection refused"},
      {"echo/server", "--port=70000", "70000"},
      {"echo/server", "--prot=1", "prot"},
      {"echo/server", "8007", "not a flag"},
      {"echo/server", "--threads=-1", "threads"},
      {"echo/server", "--transport=kqueue", "kqueue"},
      {"chat/server", "--idle_seconds=-1", "idle_seconds"},
      {"http/client", "--url=ftp://127.0.0.1/", "http://"},
      {"udp/server", "--port=-1", "port"},
      {"file_server/server", "--root=/no/such/folder", "No such file"},
      {"proxy/server", "--port=0", "--target"},
      {"proxy/server", "--target=nowhere", "port"},
  };
  for (const auto& [program, flag, cause] : cases) {
    Process process(program, {flag});
    EXPECT_EQ(process.wait(), 1) << flag;
    EXPECT_THAT(process.errors(), HasSubstr(cause));
    EXPECT_EQ(std::ranges::count(process.errors(), '\n'), 1) << process.errors();
  }
}

TEST(ExampleFlagsTest, SigintEndsAServerWithAnOpenConnection) {
  Process server("echo/server", {"--port=0", "--transport= NIO"});
  const RawSocket socket = RawSocket::connect(InetSocketAddress::parse(server.io().receiveLine().substr(13)));
  socket.send("x");
  EXPECT_EQ(socket.receive(1), "x");
  EXPECT_EQ(server.wait(SIGINT), 0);
  EXPECT_EQ(socket.receiveAll(), "");
}

TEST_P(ExampleTest, EchoReturnsEverythingToItsClient) {
  const Server server("echo", GetParam());
  Process client("echo/client", {server.portFlag(), "--transport=" + GetParam()});
  const std::string data = randomBytes(20'000'000);
  EXPECT_TRUE(roundTrip(client.io(), data) == data);
  EXPECT_EQ(client.wait(), 0) << client.errors();
}

TEST_P(ExampleTest, EchoStaysSmallAgainstAPeerThatNeverReads) {
  const Server server("echo", GetParam());
  EXPECT_LT(server.connect().sendUntilStalled(kFlood), kFlood);
  server.expectPeakBelowMib(32);
}

TEST_P(ExampleTest, FramesEchoesUpToOneMebibyteAndRefusesMore) {
  const Server server("frames", GetParam());
  std::string frames;
  for (const uint32_t size : {0, 1, 64, 70'000, 1 << 20, 3}) frames += prefixOf(size) + randomBytes(size, size);
  EXPECT_TRUE(roundTrip(server.connect(), frames + prefixOf(9) + "cut") == frames);

  const RawSocket socket = server.connect();
  socket.send(prefixOf(2) + "ok" + prefixOf((1 << 20) + 1));
  EXPECT_EQ(socket.receiveAll(), prefixOf(2) + "ok");
}

TEST_P(ExampleTest, FramesHoldsBackAPeerThatNeverReads) {
  const Server server("frames", GetParam());
  EXPECT_LT(server.connect().sendUntilStalled(kFlood, prefixOf(65'532) + std::string(65'532, 'x')), kFlood);
  server.expectPeakBelowMib(32);
}

TEST_P(ExampleTest, ChatPassesLinesOnAsText) {
  const Server server("chat", GetParam());
  const RawSocket first = server.connect();
  EXPECT_EQ(first.receiveLine(), "Welcome, user1.\r\n");
  const RawSocket second = server.connect();
  EXPECT_EQ(second.receiveLine(), "Welcome, user2.\r\n");
  EXPECT_EQ(first.receiveLine(), "* user2 joined\r\n");

  second.send("from nc\nfrom telnet\r\né\x1b[2J\r\xC2\x9Bx\n" + std::string(9000, 'x') + "\n");
  EXPECT_EQ(first.receiveLine(), "[user2] from nc\r\n");
  EXPECT_EQ(first.receiveLine(), "[user2] from telnet\r\n");
  EXPECT_EQ(first.receiveLine(), "[user2] é [2J  x\r\n");
  EXPECT_THAT(second.receiveLine(), HasSubstr("the limit is 8192"));
  second.send(" Bye \r\n");
  EXPECT_EQ(second.receiveAll(), "Goodbye.\r\n");
  EXPECT_EQ(first.receiveLine(), "* user2 left\r\n");
}

TEST_P(ExampleTest, ChatDropsTheIdleAndThoseWhoDoNotRead) {
  EXPECT_THAT(Server("chat", GetParam(), {"--idle_seconds=0.05"}).connect().receiveAll(), HasSubstr("idle"));

  const Server server("chat", GetParam());
  const RawSocket deaf = server.connect();
  deaf.receiveLine();
  const RawSocket talker = server.connect();
  talker.receiveLine();
  const std::string line = std::string(8000, 'x') + "\n";
  for (int i = 0; i < 2000; ++i) talker.send(line);
  EXPECT_EQ(talker.receiveLine(), "* user1 left\r\n");
}

TEST_P(ExampleTest, ProxyPassesHalfClosureOnInBothOrders) {
  const RawSocket target = RawSocket::listen();
  const Server proxy("proxy", GetParam(), {"--target=" + target.address().toString()});
  const std::string data = randomBytes(8'000'000);
  for (const bool clientFirst : {true, false}) {
    const RawSocket client = proxy.connect();
    const RawSocket backend = target.accept();
    for (const bool fromClient : {clientFirst, !clientFirst}) {
      const RawSocket& from = fromClient ? client : backend;
      const std::jthread sender([&] {
        from.send(data);
        from.shutdownOutput();
      });
      EXPECT_TRUE((fromClient ? backend : client).receiveAll() == data);
    }
  }
}

TEST_P(ExampleTest, ProxyHoldsBackBothSidesAndPassesAResetOn) {
  const RawSocket target = RawSocket::listen();
  const Server proxy("proxy", GetParam(), {"--target=" + target.address().toString()});
  RawSocket client = proxy.connect();
  const RawSocket backend = target.accept();
  const int64_t up = client.sendUntilStalled(kFlood);
  const int64_t down = backend.sendUntilStalled(kFlood);
  proxy.expectPeakBelowMib(32);
  EXPECT_EQ(backend.receive(up).size(), up);
  EXPECT_EQ(client.receive(down).size(), down);
  client.reset();
  EXPECT_EQ(backend.receiveAll(), "");
}

TEST_P(ExampleTest, ProxyClosesAConnectionThatTheTargetRefuses) {
  const RawSocket target = RawSocket::refusing();
  EXPECT_EQ(Server("proxy", GetParam(), {"--target=" + target.address().toString()}).connect().receiveAll(), "");
}

TEST_P(ExampleTest, RpcMatchesAnswersInAnyOrderAndTimesOut) {
  const Server server("rpc", GetParam());
  Process client("rpc/client", {server.portFlag(), "--timeout_ms=1000", "--transport=" + GetParam()});
  EXPECT_EQ(roundTrip(client.io(), "1500 late\n400 slow\r\nquick\n"), "QUICK\nSLOW\nerror: timed out\n");
  EXPECT_EQ(client.wait(), 1) << client.errors();

  Process many("rpc/client", {server.portFlag()});
  std::string lines = "99999 refused\n";
  for (int i = 0; i < 500; ++i) lines += "x\n";
  const std::string answers = roundTrip(many.io(), lines);
  EXPECT_EQ(std::ranges::count(answers, 'X'), 500);
  EXPECT_THAT(answers, HasSubstr("error: work_millis is over"));
}

TEST_P(ExampleTest, RpcFailsCallsOnDisconnectAndReconnects) {
  Server first("rpc", GetParam());
  Process client("rpc/client", {first.portFlag(), "--timeout_ms=60000", "--transport=" + GetParam()});
  client.io().send("10000 pending\nhello\n");
  EXPECT_EQ(client.io().receiveLine(), "HELLO\n");
  first.kill();
  EXPECT_EQ(client.io().receiveLine(), "error: the connection closed\n");
  client.io().send("nobody\n");
  EXPECT_THAT(client.io().receiveLine(), StartsWith("error: connect("));

  const Server second("rpc", GetParam(), {first.portFlag()});
  EXPECT_EQ(roundTrip(client.io(), "again\n"), "AGAIN\n");
}

TEST_P(ExampleTest, FileServerSendsFilesFromItsRootOnly) {
  const std::filesystem::path root = std::filesystem::path(testing::TempDir()) / GetParam() / "root";
  const std::string data = randomBytes(9'000'000);
  std::filesystem::create_directories(root / "sub");
  std::ofstream(root / "sub/big file") << data;
  std::ofstream(root / "empty") << "";
  std::ofstream(root / "../outside") << "private";
  std::filesystem::remove(root / "link");
  std::filesystem::create_symlink("../outside", root / "link");

  const Server server("file_server", GetParam(), {"--root=" + root.string()});
  EXPECT_TRUE(roundTrip(server.connect(), "sub/big file\r\n empty \nsub/big file\n") ==
              "OK 9000000\n" + data + "OK 0\nOK 9000000\n" + data);
  // The first answer is sent at once, so a read is under way when the large ones begin.
  EXPECT_TRUE(roundTrip(server.connect(), "empty\nsub/big file\nsub/big file\n") ==
              "OK 0\nOK 9000000\n" + data + "OK 9000000\n" + data);
  for (const std::string& path : {std::string("../outside"), std::string("link"), (root / "empty").string()}) {
    EXPECT_EQ(roundTrip(server.connect(), path + "\n"), "ERR the path leaves the root\n");
  }
  EXPECT_EQ(roundTrip(server.connect(), "absent\nsub\n"),
            "ERR No such file or directory\nERR a file region needs a regular file\n");
}

TEST(UdpExampleTest, EchoesEachDatagram) {
  for (const char* transport : {"nio", "epoll", "io_uring"}) {
    const Server server("udp", transport);
    const RawSocket socket = RawSocket::connect(server.address(), SOCK_DGRAM);
    for (const size_t size : {1, 1400, 60'000}) {
      socket.send(randomBytes(size));
      EXPECT_TRUE(socket.receive(size) == randomBytes(size));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, ExampleTest, testing::Values("nio", "epoll", "io_uring"),
                         [](const auto& info) { return info.param; });

TEST_P(ExampleTest, TheCoroutineClientTalksToItsServer) {
  const Server server("coroutine", GetParam());
  Process client("coroutine/client", {server.portFlag(), "--transport=" + GetParam()});
  client.io().send("one\r\ntwo\n");
  client.io().shutdownOutput();
  EXPECT_EQ(client.io().receiveAll(), "ONE\nTWO\n");
  EXPECT_EQ(client.wait(), 0) << client.errors();
}

TEST_P(ExampleTest, TheHttp2ClientFetchesFromItsServer) {
  const Server server("http2", GetParam());
  Process client("http2/client",
                 {"--url=http://" + server.address().toString() + "/plaintext", "--transport=" + GetParam()});
  EXPECT_EQ(client.io().receiveAll(), "Hello, World!");
  EXPECT_EQ(client.wait(), 0) << client.errors();
}

TEST_P(ExampleTest, PortUnificationTellsHttpFromLines) {
  const Server server("port_unification", GetParam());
  for (const auto& [sent, answer] :
       {std::pair("GET it\n", "GET it\n"), {"GET /plaintext HTTP/1.0\r\n\r\n", "World!"}}) {
    const RawSocket socket = server.connect();
    socket.send(sent);
    socket.shutdownOutput();
    EXPECT_THAT(socket.receiveAll(), testing::EndsWith(answer));
  }
}

}  // namespace
}  // namespace netty::test
