// Makes load over HTTP/3, on this library, and checks every status and every byte of every body. See turns.h.
// Usage: http3_load PORT CONNECTIONS STREAMS BYTES
// Each connection has a socket of its own, and keeps STREAMS requests under way. They are GET /plaintext if BYTES is
// zero, and otherwise POST /echo with so many bytes. A turn ends once its last answer has come.

#include <random>
#include <string>
#include <vector>

#include "netty_cpp/handler/codec/http3/http3.h"
#include "netty_cpp/handler/codec/http3/http3_request_stream_inbound_handler.h"
#include "netty_cpp/handler/codec/quic/quic_events.h"
#include "netty_cpp/netty.h"
#include "netty_cpp/tests/benchmarks/turns.h"

namespace netty::benchmark {
namespace {

// What the connections share. Only the loop uses it during a turn.
struct Load {
  size_t streams = 0;
  Ref<Http3HeadersFrame> head;
  ByteBuf body = Unpooled::emptyBuffer();
  std::string answer;

  Clock::time_point deadline;
  size_t underWay = 0;
  size_t answered = 0;
  Promise<size_t> turn;
};

class Caller final : public ChannelInboundHandlerAdapter {
 public:
  Caller(Load& load, QuicChannel& connection) : load_(load), connection_(connection) {}

  void fill();
  void noteAnswer() {
    ++load_.answered;
    --load_.underWay;
    --underWay_;
    fill();
    if (load_.underWay == 0 && Clock::now() >= load_.deadline) load_.turn.trySuccess(load_.answered);
  }

  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override {
    if (event.is<QuicStreamLimitChangedEvent>()) fill();
  }

 private:
  Load& load_;
  QuicChannel& connection_;
  size_t underWay_ = 0;
};

class Checker final : public Http3RequestStreamInboundHandler {
 public:
  Checker(Caller& caller, std::string_view expected) : caller_(caller), expected_(expected) {}

  void channelInactive(ChannelHandlerContext& ctx) override {
    if (!isWhole_) errx(1, "a stream closed before its answer had ended");
  }

 private:
  using Http3RequestStreamInboundHandler::channelRead;
  void channelRead(ChannelHandlerContext& ctx, Http3HeadersFrame& frame) override {
    if (frame.headers().getInt(":status") != 200) errx(1, "an answer's status is not 200");
  }
  void channelRead(ChannelHandlerContext& ctx, Http3DataFrame& frame) override {
    const std::string_view piece = frame.content().readableView();
    if (!expected_.starts_with(piece)) errx(1, "an answer has the wrong bytes");
    expected_.remove_prefix(piece.size());
  }
  void channelInputClosed(ChannelHandlerContext& ctx) override {
    if (!expected_.empty()) errx(1, "an answer is too short");
    isWhole_ = true;
    caller_.noteAnswer();
  }

  Caller& caller_;
  std::string_view expected_;
  bool isWhole_ = false;
};

void Caller::fill() {
  while (underWay_ < load_.streams && Clock::now() < load_.deadline &&
         connection_.peerAllowedStreams(QuicStreamType::kBidirectional) > 0) {
    ++underWay_;
    ++load_.underWay;
    Http3::newRequestStream(connection_, make<Checker>(*this, load_.answer))
        .addListener([&load = load_](const Future<Ref<QuicStreamChannel>>& opened) {
          if (!opened.isSuccess()) errx(1, "a stream did not open: %s", opened.cause().what());
          const Ref<QuicStreamChannel> stream = opened.get();
          stream->write(load.head, stream->voidPromise());
          if (load.body.isReadable()) stream->write(make<Http3DataFrame>(load.body.duplicate()), stream->voidPromise());
          stream->shutdownOutput();
        });
  }
}

void describeRequests(Load& load, size_t bytes) {
  load.head = make<Http3HeadersFrame>();
  Http3Headers& head = load.head->headers().scheme("https").authority("127.0.0.1");
  if (bytes == 0) {
    head.method("GET").path("/plaintext");
    load.answer = "Hello, World!";
    return;
  }
  head.method("POST").path("/echo").addInt("content-length", static_cast<int64_t>(bytes));
  std::mt19937 random(1);
  while (load.answer.size() < bytes) load.answer += static_cast<char>(random());
  load.body = Unpooled::copiedBuffer(load.answer);
}

void run(char** argv) {
  const auto port = static_cast<int32_t>(parseArgument(argv[1], "PORT", 1, 65'535));
  std::vector<Ref<Caller>> callers(parseArgument(argv[2], "CONNECTIONS", 1, 1000));
  Load load;
  load.streams = parseArgument(argv[3], "STREAMS", 1, 1000);
  describeRequests(load, parseArgument(argv[4], "BYTES", 0, 1 << 30));

  NioEventLoopGroup group(1);
  EventLoop& loop = group.next();
  const auto tls = QuicSslContextBuilder::forClient()
                       .trustManager(InsecureTrustManagerFactory::kInstance)
                       .applicationProtocols(Http3::supportedApplicationProtocols())
                       .build();
  std::vector<Ref<Channel>> sockets;
  for (Ref<Caller>& caller : callers) {
    Bootstrap b;
    // The large buffer keeps the load from dropping packets, which would cost the server their repetition.
    b.group(group).channel<NioDatagramChannel>().option(ChannelOption::kSoRcvbuf, 4 << 20);
    b.handler(Http3::newQuicClientCodecBuilder().sslContext(tls).build());
    QuicChannel::newBootstrap(sockets.emplace_back(b.bind("127.0.0.1", 0).sync().channel()))
        .handler([&](QuicChannel& connection) {
          caller = make<Caller>(load, connection);
          connection.pipeline().addLast(make<Http3ClientConnectionHandler>(), caller);
        })
        .remoteAddress("127.0.0.1", port)
        .connect()
        .sync();
  }
  takeTurns([&](Clock::time_point deadline) {
    const Promise<size_t> turn = loop.newPromise<size_t>();
    loop.execute([&, deadline, turn] {
      load.deadline = deadline;
      load.answered = 0;
      load.turn = turn;
      for (const Ref<Caller>& caller : callers) caller->fill();
      if (load.underWay == 0) errx(1, "the turn was over before a request could start");
    });
    return Outcome{turn.get()};
  });
  for (const Ref<Channel>& socket : sockets) socket->close().sync();
}

}  // namespace
}  // namespace netty::benchmark

int main(int argc, char** argv) {
  if (argc != 5) errx(2, "usage: http3_load PORT CONNECTIONS STREAMS BYTES");
  netty::benchmark::run(argv);
}
