#include <thread>

#include "absl/strings/str_cat.h"
#include "netty_cpp/tests/examples/process.h"

namespace netty::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

const std::string kPlaintext = "GET /plaintext HTTP/1.1\r\nHost: h\r\n\r\n";
const std::string kHello = "HTTP/1.1 200 OK\r\ncontent-type: text/plain\r\ncontent-length: 13\r\n\r\nHello, World!";
const std::string kEcho = "POST /echo HTTP/1.1\r\nHost: h\r\n";
const std::string kEchoed = "HTTP/1.1 200 OK\r\ncontent-type: application/octet-stream\r\n";

TEST_P(ExampleTest, HttpAnswersPipelinedRequestsInOrder) {
  const Server server("http", GetParam());
  const RawSocket socket = server.connect();
  std::string requests, responses;
  for (int i = 0; i < 200; ++i) {
    requests += kPlaintext + kEcho + "Content-Length: 2\r\n\r\nhi";
    responses += kHello + kEchoed + "content-length: 2\r\n\r\nhi";
  }
  socket.send(requests + "HEAD http://h/plaintext?a HTTP/1.1\r\nHost: h\r\n\r\n");
  socket.shutdownOutput();
  EXPECT_TRUE(socket.receiveAll() + "Hello, World!" == responses + kHello);
}

TEST_P(ExampleTest, HttpStreamsAnEchoInBoundedMemory) {
  const Server server("http", GetParam());
  const RawSocket socket = server.connect();
  const std::string block = randomBytes(1 << 20);
  socket.send(kEcho + "Expect: 100-continue\r\nContent-Length: 67108864\r\n\r\n");
  EXPECT_EQ(socket.receive(25), "HTTP/1.1 100 Continue\r\n\r\n");
  const std::jthread sender([&] {
    for (int i = 0; i < 64; ++i) socket.send(block);
  });
  const std::string head = kEchoed + "content-length: 67108864\r\n\r\n";
  EXPECT_EQ(socket.receive(head.size()), head);
  for (int i = 0; i < 64; ++i) EXPECT_TRUE(socket.receive(block.size()) == block);
  server.expectPeakBelowMib(32);
}

TEST_P(ExampleTest, HttpHoldsBackAPeerThatNeverReads) {
  constexpr int64_t kGib = int64_t{1} << 30;
  const Server server("http", GetParam());
  const RawSocket socket = server.connect();
  socket.send(kEcho + "Content-Length: 1073741824\r\n\r\n");
  EXPECT_LT(socket.sendUntilStalled(kGib), kGib);
  server.expectPeakBelowMib(32);
}

TEST_P(ExampleTest, HttpAnswersABadRequestWith400AndCloses) {
  const Server server("http", GetParam());
  for (const std::string& bad :
       {std::string("nonsense\r\n"), std::string("GET /plaintext HTTP/1.1\r\n\r\n"),
        kEcho + "Content-Length: -1\r\n\r\n", kEcho + "Transfer-Encoding: chunked\r\n\r\n1\r\nxjunk"}) {
    const RawSocket socket = server.connect();
    socket.send(absl::StrCat(kPlaintext, bad, kPlaintext));
    const std::string answer = socket.receiveAll();
    EXPECT_THAT(answer, StartsWith(kHello + "HTTP/1.1 400 Bad Request\r\n")) << bad;
    EXPECT_THAT(answer, testing::Not(EndsWith(kHello)));
  }
}

TEST_P(ExampleTest, AHeadPastALimitGets414Or431) {
  const std::string filler(9000, 'a');
  for (const std::string example : {"http", "websocket"}) {
    const Server server(example, GetParam());
    for (const auto& [request, status] :
         {std::pair("GET /" + filler + " HTTP/1.1\r\nHost: h\r\n\r\n", "HTTP/1.1 414 "),
          {"GET / HTTP/1.1\r\nHost: h\r\nA: " + filler + "\r\n\r\n", "HTTP/1.1 431 "}}) {
      const RawSocket socket = server.connect();
      socket.send(request);
      EXPECT_THAT(socket.receiveAll(), StartsWith(status)) << example;
    }
  }
}

TEST_P(ExampleTest, HttpDescribesItsChannelsOnALoopbackPortOfTheirOwn) {
  const Server server("http", GetParam(), {"--debug_port=0"});
  const std::string line = server.io().receiveLine();
  ASSERT_THAT(line, StartsWith("debug pages on 127.0.0.1:"));
  const auto fetch = [&](const std::string& path, const std::string& host) {
    const RawSocket socket =
        RawSocket::connect(InetSocketAddress("127.0.0.1", std::stoi(line.substr(line.find(':') + 1))));
    socket.send("GET " + path + " HTTP/1.1\r\nHost: " + host + "\r\n\r\n");
    return socket.receiveAll();
  };
  const RawSocket user = server.connect();
  user.send(kPlaintext);
  ASSERT_EQ(user.receive(kHello.size()), kHello);
  EXPECT_THAT(fetch("/channels", "localhost:1"), testing::HasSubstr("pipeline: HttpServerCodec#0, "));
  EXPECT_THAT(fetch("/buffers", "127.0.0.1"), testing::HasSubstr(" sampled buffers "));
  EXPECT_THAT(fetch("/channels", "other.example"), StartsWith("HTTP/1.1 403 "));
}

TEST_P(ExampleTest, HttpClientFetchesAUrl) {
  const Server server("http", GetParam());
  const std::string url = "--url=http://" + server.address().toString();
  Process client("http/client", {url + "/plaintext#part", "--transport=" + GetParam()});
  EXPECT_EQ(client.io().receiveAll(), "Hello, World!");
  EXPECT_EQ(client.wait(), 0) << client.errors();
  Process lost("http/client", {url});
  EXPECT_EQ(lost.wait(), 1);
  EXPECT_THAT(lost.errors(), HasSubstr("404 Not Found"));
}

TEST(HttpClientExampleTest, AResponseThatIsCutShortIsAnError) {
  const RawSocket listener = RawSocket::listen();
  Process client("http/client", {"--url=http://" + listener.address().toString()});
  const RawSocket socket = listener.accept();
  EXPECT_EQ(socket.receiveLine(), "GET / HTTP/1.1\r\n");
  socket.send("HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhi");
  socket.shutdownOutput();
  EXPECT_EQ(client.wait(), 1);
  EXPECT_THAT(client.errors(), HasSubstr("ended before the response did"));
}

}  // namespace
}  // namespace netty::test
