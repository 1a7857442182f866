// The reverse proxy between raw sockets. tests/interop/gateway_test.py has HTTP/2, TLS and the peers that others wrote.
#include <sys/socket.h>

#include <cerrno>
#include <string>
#include <vector>

#include "netty_cpp/handler/codec/http/http_server_codec.h"
#include "netty_cpp/handler/codec/http/http_server_keep_alive_handler.h"
#include "netty_cpp/handler/reverse_proxy/http_reverse_proxy_handler.h"
#include "netty_cpp/tests/transport/contract/transport_fixture.h"

namespace netty::test {
namespace {

const std::string kGet = "GET / HTTP/1.1\r\nHost: a\r\n\r\n";
const std::string kOk = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok";
const std::string kAdded = "x-forwarded-for: 127.0.0.1\r\nx-forwarded-proto: http\r\n\r\n";
const std::string kUpgrade =
    "GET / HTTP/1.1\r\nHost: a\r\nConnection: keep-alive, Upgrade\r\nUpgrade: WebSocket\r\n\r\n";
const std::string kSwitching = "HTTP/1.1 101 Switching Protocols\r\nconnection: upgrade\r\nupgrade: websocket\r\n\r\n";

std::string headFrom(const RawSocket& socket) {
  std::string head;
  for (std::string line; !head.ends_with("\r\n\r\n") && !(line = socket.receiveLine()).empty();) head += line;
  return head;
}

void expectToReceive(const RawSocket& socket, const std::string& bytes) {
  EXPECT_EQ(socket.receive(bytes.size()), bytes);
}

bool endsWithReset(const RawSocket& socket) {
  char bytes[65'536];
  ssize_t count = 1;
  while (count > 0) count = ::recv(socket.fd(), bytes, sizeof bytes, 0);
  return count < 0 && errno == ECONNRESET;
}

class ReverseProxyTest : public ContractTest {
 protected:
  // Failures of upstreams are logged, at most one a second.
  void TearDown() override {
    if (group) group->shutdownGracefully(0s, kTimeout).sync();
    listeners.clear();
    upstream.close();
    upstreams = nullptr;
    expectedLogs = std::ssize(logs.entries());
    for (const std::string& line : logs.entries()) EXPECT_THAT(line, HasSubstr("The upstream http://127.0.0.1:"));
    ContractTest::TearDown();
  }

  void start(std::vector<RawSocket> sockets = {}) {
    listeners = std::move(sockets);
    if (listeners.empty()) listeners.push_back(RawSocket::listen());
    std::vector<std::string> urls;
    urls.reserve(listeners.size());
    for (const RawSocket& each : listeners) urls.push_back("http://" + each.address().toString());
    Bootstrap toUpstreams = client(nullptr);
    if (allowsHalfClosure) toUpstreams.option(ChannelOption::kAllowHalfClosure, true);
    upstreams = make<HttpUpstreams>(toUpstreams, urls, upstreamsConfig);
    connectPeer([this](Channel& ch) {
      ch.setOption(ChannelOption::kAllowHalfClosure, true);
      ch.pipeline().addLast(make<HttpServerCodec>(), make<HttpServerKeepAliveHandler>(),
                            make<HttpReverseProxyHandler>(upstreams, config));
    });
  }
  void start(RawSocket first, RawSocket second) {
    std::vector<RawSocket> sockets;
    sockets.push_back(std::move(first));
    sockets.push_back(std::move(second));
    start(std::move(sockets));
  }

  // Sends the request, and gives the head that a new connection of that upstream gets.
  std::string forward(const std::string& request, size_t index = 0) {
    peer.send(request);
    upstream = listeners[index].accept();
    return headFrom(upstream);
  }
  void exchangeOnce(size_t index = 0) {
    forward(kGet, index);
    upstream.send(kOk);
    expectToReceive(peer, kOk);
    settle();
  }

  HttpUpstreamsConfig upstreamsConfig;
  HttpReverseProxyConfig config;
  bool allowsHalfClosure = false;
  std::vector<RawSocket> listeners;
  Ref<HttpUpstreams> upstreams;
  RawSocket upstream;
};

TEST_P(ReverseProxyTest, DropsWhatIsHopByHopButKeepsFramingAndHost) {
  start();
  EXPECT_EQ(forward("POST /a?b HTTP/1.1\r\nHost: a\r\nConnection: Secret,content-length , HOST, x-forwarded-for\r\n"
                    "SECRET: 1\r\nKeep-Alive: 5\r\nTE: trailers\r\nProxy-Authorization: x\r\nUpgrade: h2c\r\n"
                    "X-Forwarded-For: 10.0.0.1\r\nX_Forwarded_For: 10.0.0.1\r\nForwarded: for=x\r\nKept: 1\r\n"
                    "Content-Length: 3\r\n\r\nabc"),
            "POST /a?b HTTP/1.1\r\nHost: a\r\nKept: 1\r\nContent-Length: 3\r\n" + kAdded);
  expectToReceive(upstream, "abc");
  upstream.send("HTTP/1.0 200 OK\r\nConnection: a, content-length\r\nA: 1\r\nB: 2\r\nContent-Length: 2\r\n\r\nok");
  expectToReceive(peer, "HTTP/1.1 200 OK\r\nB: 2\r\nContent-Length: 2\r\n\r\nok");
}

TEST_P(ReverseProxyTest, KeepsTrailersAndInterimAnswers) {
  start();
  forward("PUT / HTTP/1.1\r\nHost: a\r\nExpect: 100-continue\r\nTransfer-Encoding: chunked\r\n\r\n");
  const std::string interim = "HTTP/1.1 103 Early Hints\r\nLink: x\r\n\r\nHTTP/1.1 100 Continue\r\n\r\n";
  upstream.send(interim);
  expectToReceive(peer, interim);
  peer.send("1\r\nx\r\n0\r\nSum: 1\r\nX-Forwarded-For: 10.0.0.1\r\n\r\n");
  expectToReceive(upstream, "1\r\nx\r\n0\r\nSum: 1\r\n\r\n");
  const std::string answer = "HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n1\r\ny\r\n0\r\nSum: 2\r\n\r\n";
  upstream.send(answer);
  expectToReceive(peer, answer);
}

TEST_P(ReverseProxyTest, TakesUpstreamsInTurnAndReusesTheirConnections) {
  start(RawSocket::listen(), RawSocket::listen());
  exchangeOnce(0);
  const RawSocket first = std::move(upstream);
  exchangeOnce(1);
  peer.send(kGet + "HEAD http://b/c HTTP/1.1\r\nHost: a\r\n\r\n");
  peer.shutdownOutput();
  EXPECT_EQ(headFrom(first), "GET / HTTP/1.1\r\nHost: a\r\n" + kAdded);
  first.send(kOk);
  EXPECT_EQ(headFrom(upstream), "HEAD /c HTTP/1.1\r\nhost: b\r\n" + kAdded);
  upstream.send("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n");
  EXPECT_EQ(peer.receiveAll(), kOk + "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n");
  EXPECT_THAT(
      upstreams->renderMetrics(),
      HasSubstr(fmt::format("requests_total{{index=\"1\",upstream=\"http://{}\"}} 2\n", listeners[1].address())));
}

TEST_P(ReverseProxyTest, TriesTheNextUpstreamWithTheWholeBodyIfAConnectFails) {
  start(RawSocket::refusing(), RawSocket::listen());
  const std::string body = randomBytes(40'000);
  const std::string request = "POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 40000\r\n\r\n" + body;
  forward(request, 1);
  // The second round is the good upstream's own turn, and the third finds its idle connection after a failed connect.
  for (int round = 0; round < 3; ++round) {
    if (round > 0) peer.send(request), headFrom(upstream);
    EXPECT_TRUE(upstream.receive(body.size()) == body);
    upstream.send(kOk);
    expectToReceive(peer, kOk);
    settle();
  }
}

TEST_P(ReverseProxyTest, RepeatsOnAStaleConnectionOnlyWhatIsIdempotentAndSmall) {
  start();
  for (const auto& [method, size, repeats] :
       {std::tuple("PUT", 65'536, true), {"PUT", 65'537, false}, {"POST", 1, false}}) {
    SCOPED_TRACE(fmt::format("{} of {}", method, size));
    exchangeOnce();
    const std::string body = randomBytes(size);
    peer.send(fmt::format("{} / HTTP/1.1\r\nHost: a\r\nContent-Length: {}\r\n\r\n{}", method, size, body));
    const std::string head = headFrom(upstream);
    EXPECT_TRUE(upstream.receive(size) == body);
    upstream.reset();
    if (!repeats) {
      EXPECT_THAT(headFrom(peer), StartsWith("HTTP/1.1 502 "));
      expectToReceive(peer, "502 Bad Gateway\n");
      continue;
    }
    upstream = listeners[0].accept();
    EXPECT_EQ(headFrom(upstream), head);
    EXPECT_TRUE(upstream.receive(size) == body);
    upstream.send("HTTP/1.1 204 No Content\r\nConnection: close\r\n\r\n");
    expectToReceive(peer, "HTTP/1.1 204 No Content\r\n\r\n");
  }
}

TEST_P(ReverseProxyTest, Answers502ForAnUpstreamThatFailsOrMakesNoSense) {
  start();
  for (const std::string answer : {"", "HTTP/1.1 200 O", "nonsense\r\n\r\n", kSwitching.c_str(),
                                   "HTTP/1.1 200 OK\r\nTransfer-Encoding: gzip, chunked\r\n\r\n"}) {
    forward(kGet);
    upstream.send(answer);
    upstream.close();
    EXPECT_THAT(headFrom(peer), StartsWith("HTTP/1.1 502 ")) << answer;
    expectToReceive(peer, "502 Bad Gateway\n");
  }
}

TEST_P(ReverseProxyTest, NoticesAnUpstreamsEndThoughTheBootstrapAllowsHalfClosure) {
  allowsHalfClosure = true;
  upstreamsConfig.timeout = 3s;
  start();
  forward(kGet);
  upstream.close();
  EXPECT_THAT(headFrom(peer), StartsWith("HTTP/1.1 502 "));
}

TEST_P(ReverseProxyTest, Answers504AndDoesNotRepeatAfterTheTimeout) {
  upstreamsConfig.timeout = 200ms;
  start(RawSocket::listen(), RawSocket::listen());
  forward(kGet);
  EXPECT_THAT(headFrom(peer), StartsWith("HTTP/1.1 504 "));
  EXPECT_EQ(upstream.receiveAll(), "");
  EXPECT_THAT(
      upstreams->renderMetrics(),
      HasSubstr(fmt::format("requests_total{{index=\"1\",upstream=\"http://{}\"}} 0\n", listeners[1].address())));
}

TEST_P(ReverseProxyTest, InterimAnswersThatAreDroppedDoNotPutTheTimeoutOff) {
  upstreamsConfig.timeout = 200ms;
  start();
  forward("GET / HTTP/1.0\r\n\r\n");
  const std::string interim = "HTTP/1.1 102 Processing\r\n\r\n";
  const auto deadline = std::chrono::steady_clock::now() + kTimeout;
  while (::send(upstream.fd(), interim.data(), interim.size(), MSG_NOSIGNAL) > 0) {
    ASSERT_LT(std::chrono::steady_clock::now(), deadline);
  }
  EXPECT_THAT(headFrom(peer), StartsWith("HTTP/1.1 504 "));
}

TEST_P(ReverseProxyTest, NeverEndsABodyThatWasCutShort) {
  start();
  forward(kGet);
  upstream.send("HTTP/1.1 200 OK\r\n\r\nabc");
  expectToReceive(peer, "HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n3\r\nabc\r\n");
  upstream.reset();
  EXPECT_EQ(peer.receiveAll(), "");
}

TEST_P(ReverseProxyTest, AnHttp10ClientGetsTheEndAsACloseAndACutAsAReset) {
  for (const bool isWhole : {true, false}) {
    start();
    EXPECT_EQ(forward("GET / HTTP/1.0\r\n\r\n"), "GET / HTTP/1.1\r\n" + kAdded.substr(0, kAdded.size() - 2) +
                                                     fmt::format("host: {}\r\n\r\n", listeners[0].address()));
    upstream.send("HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n3\r\nabc\r\n");
    expectToReceive(peer, "HTTP/1.1 200 OK\r\nconnection: close\r\n\r\nabc");
    if (isWhole) upstream.send("0\r\n\r\n");
    upstream.close();
    EXPECT_EQ(endsWithReset(peer), !isWhole);
  }
}

TEST_P(ReverseProxyTest, RefusesWhatItCannotForward) {
  for (const auto& [request, status] :
       {std::pair("GET / HTTP/1.1\r\n\r\n", "400"),
        {"GET a HTTP/1.1\r\nHost: a\r\n\r\n", "400"},
        {"GET / HTTP/1.1\r\nHost: a\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\n", "400"},
        {"GET / HTTP/1.1\r\nHost: a/b\r\n\r\n", "400"},
        {"GET / HTTP/1.0\r\nHost: a@b\r\n\r\n", "400"},
        {"GET http://a\\b/ HTTP/1.1\r\nHost: a\r\n\r\n", "400"},
        {"CONNECT a:1 HTTP/1.1\r\nHost: a\r\n\r\n", "501"},
        {"PUT / HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: gzip, chunked\r\n\r\n", "501"}}) {
    start();
    peer.send(request + kGet);
    EXPECT_THAT(peer.receiveAll(),
                testing::AllOf(StartsWith(fmt::format("HTTP/1.1 {} ", status)), Not(HasSubstr("\nHTTP/"))));
    EXPECT_THAT(upstreams->renderMetrics(), Not(HasSubstr("} 1\n")));
  }
}

TEST_P(ReverseProxyTest, ARequestThatIsCutShortDoesNotEndAtTheUpstream) {
  start();
  forward("PUT / HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n1\r\nx\r\n");
  expectToReceive(upstream, "1\r\nx\r\n");
  peer.shutdownOutput();
  EXPECT_EQ(upstream.receiveAll(), "");
  EXPECT_THAT(peer.receiveAll(), StartsWith("HTTP/1.1 400 "));
}

TEST_P(ReverseProxyTest, AnUploadGoesOnAfterAnEarlySuccessAndStopsAfterARefusal) {
  start();
  const std::string head = "POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 4\r\n\r\n";
  forward(head);
  upstream.send(kOk);
  expectToReceive(peer, kOk);
  peer.send("body");
  expectToReceive(upstream, "body");
  settle();

  peer.send(head);
  headFrom(upstream);
  const std::string refusal = "HTTP/1.1 413 Too Large\r\nContent-Length: 0\r\n\r\n";
  upstream.send(refusal);
  EXPECT_EQ(peer.receiveAll(), refusal);
  EXPECT_EQ(upstream.receiveAll(), "");
}

// The upstream may have taken the body, which it never asked for, to be the next request.
TEST_P(ReverseProxyTest, AConnectionIsNotReusedAfterABodyThatWasNotAskedFor) {
  start();
  for (const std::string interim : {"", "HTTP/1.1 103 Early Hints\r\n\r\n", "HTTP/1.1 100 Continue\r\n\r\n"}) {
    SCOPED_TRACE(interim);
    forward("PUT / HTTP/1.1\r\nHost: a\r\nExpect: 100-continue\r\nContent-Length: 4\r\n\r\nbody");
    expectToReceive(upstream, "body");
    const std::string answer = interim + "HTTP/1.1 417 Expectation Failed\r\nContent-Length: 0\r\n\r\n";
    upstream.send(answer);
    expectToReceive(peer, answer);
    settle();
    ASSERT_THAT(upstreams->renderMetrics(), testing::EndsWith(interim.starts_with("HTTP/1.1 100") ? "} 1\n" : "} 0\n"));
  }
}

TEST_P(ReverseProxyTest, AShutdownDoesNotEndABodyThatHasNoLength) {
  start();
  forward(kGet);
  upstream.send("HTTP/1.1 200 OK\r\n\r\nabc");
  expectToReceive(peer, "HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n3\r\nabc\r\n");
  group->shutdownGracefully(0s, kTimeout).sync();
  EXPECT_EQ(peer.receiveAll(), "");
}

TEST_P(ReverseProxyTest, BytesPassOnlyAfterA101ToAWebSocketUpgrade) {
  start();
  EXPECT_EQ(forward(kUpgrade + "early\r\n\r\n"),
            "GET / HTTP/1.1\r\nHost: a\r\nconnection: upgrade\r\nupgrade: websocket\r\n" + kAdded);
  upstream.send(kSwitching + "first");
  expectToReceive(peer, kSwitching + "first");
  peer.send("last");
  peer.shutdownOutput();
  EXPECT_EQ(upstream.receiveAll(), "early\r\n\r\nlast");
  upstream.send("bye");
  upstream.close();
  EXPECT_EQ(peer.receiveAll(), "bye");
}

TEST_P(ReverseProxyTest, WhatFollowsARefusedUpgradeIsAnotherRequest) {
  start();
  forward(kUpgrade + "GET /next HTTP/1.1\r\nHost: a\r\nX-Forwarded-For: 10.0.0.1\r\n\r\n");
  upstream.send("HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 0\r\n\r\n");
  EXPECT_EQ(upstream.receiveAll(), "");
  upstream = listeners[0].accept();
  EXPECT_EQ(headFrom(upstream), "GET /next HTTP/1.1\r\nHost: a\r\n" + kAdded);
}

TEST_P(ReverseProxyTest, EachSideWaitsForTheOther) {
  constexpr int64_t kEndless = int64_t{1} << 28;
  start();
  forward(fmt::format("POST / HTTP/1.1\r\nHost: a\r\nContent-Length: {}\r\n\r\n", kEndless));
  upstream.send(fmt::format("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n", kEndless));
  headFrom(peer);
  const int64_t up = peer.sendUntilStalled(kEndless), down = upstream.sendUntilStalled(kEndless);
  EXPECT_LT(up + down, kEndless / 2);
  EXPECT_LT(channel->unsafe().pendingWrites().totalPendingWriteBytes(), 1 << 20);
  EXPECT_EQ(std::ssize(upstream.receive(up)), up);
  EXPECT_EQ(std::ssize(peer.receive(down)), down);
}

TEST_P(ReverseProxyTest, AClientThatStallsItsBodyGets408) {
  config.clientTimeout = 200ms;
  start();
  forward("POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 2\r\n\r\n");
  EXPECT_THAT(peer.receiveAll(), StartsWith("HTTP/1.1 408 "));
  EXPECT_EQ(upstream.receiveAll(), "");
}

TEST_P(ReverseProxyTest, AClientThatDoesNotReadIsReset) {
  config.clientTimeout = 200ms;
  start();
  forward(kGet);
  upstream.send("HTTP/1.1 200 OK\r\n\r\n");
  const std::string chunk(65'536, 'x');
  while (::send(upstream.fd(), chunk.data(), chunk.size(), MSG_NOSIGNAL) > 0) {
  }
  EXPECT_EQ(outcomeOf(channel->closeFuture()), "ok");
  EXPECT_TRUE(endsWithReset(peer));
}

TEST_P(ReverseProxyTest, ASilentTunnelOutlastsTheOtherTimeoutsButNotItsOwn) {
  config = {.clientTimeout = 200ms, .tunnelTimeout = 500ms};
  start();
  forward(kUpgrade);
  const auto opened = std::chrono::steady_clock::now();
  upstream.send(kSwitching);
  EXPECT_EQ(peer.receiveAll(), kSwitching);
  EXPECT_GE(std::chrono::steady_clock::now() - opened, 500ms);
}

TEST_P(ReverseProxyTest, AClientThatVanishesTakesItsUpstreamConnectionAlong) {
  start();
  forward(kGet);
  peer.reset();
  EXPECT_EQ(upstream.receiveAll(), "");
}

TEST_P(ReverseProxyTest, SaysWhatIsWrongWithAUrlButNotItsPassword) {
  const auto faultOf = [&](const std::string& url) {
    return thrownBy([&] { make<HttpUpstreams>(client(nullptr), std::vector{url}); });
  };
  EXPECT_EQ(faultOf("a:80"), "IllegalArgumentException: the URL of upstream 1 must start with http:// or https://");
  EXPECT_EQ(faultOf("http://me:secret@a"),
            "IllegalArgumentException: the URL of upstream 1 must have no user name or password");
  EXPECT_EQ(faultOf("http://a/b"), "IllegalArgumentException: the URL of upstream 1 must have no path or query");
  EXPECT_THAT(faultOf("http://a:x"), HasSubstr("has no valid host and port"));
  EXPECT_THAT(faultOf("http://a:0"), HasSubstr("the port is 0"));
  EXPECT_THAT(make<HttpUpstreams>(client(nullptr), std::vector<std::string>{" HTTP://[::1]/ "})->renderMetrics(),
              HasSubstr("upstream=\"http://[::1]\""));
}

INSTANTIATE_TEST_SUITE_P(, ReverseProxyTest, testing::Values(Transport::nio(), Transport::ioUring()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace netty::test
