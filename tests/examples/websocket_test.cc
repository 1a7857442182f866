#include "netty_cpp/tests/examples/process.h"
#include "netty_cpp/tests/handler/websocket/wire.h"

namespace netty::test {
namespace {

RawSocket openWebSocket(const Server& server, const std::string& path, const std::string& earlyFrames = "") {
  RawSocket socket = server.connect();
  socket.send(upgradeRequest(path) + earlyFrames);
  EXPECT_EQ(socket.receive(upgradeResponse().size()), upgradeResponse());
  return socket;
}

void expectFrame(const RawSocket& socket, int first, const std::string& payload) {
  const std::string frame = serverFrame(first, payload);
  EXPECT_TRUE(socket.receive(frame.size()) == frame) << payload.substr(0, 80);
}

TEST_P(ExampleTest, WebSocketEchoesAndCloses) {
  const Server server("websocket", GetParam());
  const RawSocket socket = openWebSocket(server, "/echo", clientFrame(0x81, "early"));
  expectFrame(socket, 0x81, "early");
  const std::string half = randomBytes(60'000);
  socket.send(clientFrame(0x02, half) + clientFrame(0x89, "p") + clientFrame(0x80, half) +
              clientFrame(0x88, closePayload(1000)));
  expectFrame(socket, 0x8a, "p");
  expectFrame(socket, 0x82, half + half);
  EXPECT_EQ(socket.receiveAll(), serverFrame(0x88, closePayload(1000)));
}

TEST_P(ExampleTest, WebSocketEchoesOneFrameOfAnySizeUpToItsLimit) {
  const Server server("websocket", GetParam());
  const RawSocket socket = openWebSocket(server, "/echo");
  for (const size_t size : {size_t{1} << 20, size_t{4} << 20}) {
    const std::string payload = randomBytes(size);
    socket.send(clientFrame(0x82, payload));
    expectFrame(socket, 0x82, payload);
  }
}

TEST_P(ExampleTest, WebSocketSaysWhyItCloses) {
  const Server server("websocket", GetParam());
  const std::tuple<const char*, std::string, int> cases[] = {
      {"/echo", std::string("\x82\xfe\x00\x05", 4), 1002},
      {"/echo", clientFrame(0x82, std::string((4 << 20) + 1, 'x')).substr(0, 10), 1009},
      {"/echo", clientFrame(0x81, "\xff"), 1007},
      {"/chat", clientFrame(0x82), 1003},
      {"/chat", clientFrame(0x81, std::string(8193, 'x')), 1009},
      {"/chat", clientFrame(0x01, std::string(8192, 'x')) + clientFrame(0x80, "x"), 1009}};
  for (const auto& [path, input, code] : cases) {
    const RawSocket socket = openWebSocket(server, path);
    socket.send(input);
    const std::string output = socket.receiveAll();
    const size_t close = output.find('\x88');
    ASSERT_NE(close, output.npos) << code;
    EXPECT_EQ(output.substr(close + 2, 2), closePayload(code));
  }
}

TEST_P(ExampleTest, WebSocketPeersThatNeverReadCostBoundedMemory) {
  constexpr int64_t kFlood = 48 << 20;
  const Server server("websocket", GetParam());
  std::string pings;
  for (int i = 0; i < 500; ++i) pings += clientFrame(0x89, std::string(125, 'p'));
  openWebSocket(server, "/echo").sendUntilStalled(kFlood, pings);
  const std::string mixed = clientFrame(0x89) + clientFrame(0x82, std::string(1000, 'x'));
  EXPECT_LT(openWebSocket(server, "/echo").sendUntilStalled(kFlood, mixed), kFlood);
  server.expectPeakBelowMib(32);
}

TEST_P(ExampleTest, WebSocketChatReachesEverybody) {
  const Server server("websocket", GetParam());
  const RawSocket first = openWebSocket(server, "/chat");
  expectFrame(first, 0x81, "* user1 joined");
  RawSocket second = openWebSocket(server, "/chat", clientFrame(0x81, "<b>hi"));
  expectFrame(second, 0x81, "* user2 joined");
  expectFrame(second, 0x81, "[user2] <b>hi");
  second.close();
  for (const char* line : {"* user2 joined", "[user2] <b>hi", "* user2 left"}) expectFrame(first, 0x81, line);
}

TEST_P(ExampleTest, WebSocketServerAlsoSpeaksHttp) {
  const Server server("websocket", GetParam());
  for (const auto& [line, status] :
       {std::pair("GET /", "200"), {"PUT /", "405"}, {"GET /a", "404"}, {"GET /echo", "400"}, {"", "400"}}) {
    const RawSocket socket = server.connect();
    socket.send(line + std::string(" HTTP/1.1\r\nHost: h\r\nConnection: close\r\n\r\n"));
    EXPECT_EQ(socket.receiveAll().substr(9, 3), status) << line;
  }
}

TEST_P(ExampleTest, WebSocketClientPrintsTheAnswers) {
  const Server server("websocket", GetParam());
  const std::string url = "--url=ws://127.0.0.1:" + std::to_string(server.address().getPort());
  Process client("websocket/client", {url + "/echo", "--transport=" + GetParam()});
  client.io().send("one\n\nthrée\n");
  client.io().shutdownOutput();
  EXPECT_EQ(client.io().receiveAll(), "one\n\nthrée\n");
  EXPECT_EQ(client.wait(), 0);
  EXPECT_EQ(client.errors(), "");
  Process lost("websocket/client", {url + "/other"});
  EXPECT_EQ(lost.wait(), 1);
  EXPECT_THAT(lost.errors(), testing::HasSubstr("the server answered 404"));
}

}  // namespace
}  // namespace netty::test
