// Our side as a client of POST /echo over HTTP/3. See http3_test.py for what it sends and prints.
// Usage: http3_peer PORT TRUST echo|drain
#include <iostream>
#include <iterator>

#include "netty_cpp/handler/codec/http3/http3.h"
#include "netty_cpp/handler/codec/http3/http3_request_stream_inbound_handler.h"
#include "netty_cpp/netty.h"

using namespace netty;

namespace {

class Printer : public Http3RequestStreamInboundHandler {
 public:
  Printer(Promise<bool> begun, Promise<bool> whole) : begun_(std::move(begun)), whole_(std::move(whole)) {}

  void channelInactive(ChannelHandlerContext& ctx) override { whole_.trySuccess(false); }

 private:
  using Http3RequestStreamInboundHandler::channelRead;
  void channelRead(ChannelHandlerContext& ctx, Http3HeadersFrame& frame) override {
    if (const auto status = frame.headers().status()) return void(begun_.trySuccess(*status == "200"));
    if (const auto sum = frame.headers().get("sum")) std::cout << "sum: " << std::string_view(*sum);
  }
  void channelRead(ChannelHandlerContext& ctx, Http3DataFrame& frame) override {
    std::cout << frame.content().readableView();
  }
  void channelInputClosed(ChannelHandlerContext& ctx) override { whole_.trySuccess(true); }

  const Promise<bool> begun_;
  const Promise<bool> whole_;
};

class GoAwayWatcher : public ChannelInboundHandlerAdapter {
 public:
  explicit GoAwayWatcher(Promise<bool> seen) : seen_(std::move(seen)) {}

  void channelRead(ChannelHandlerContext& ctx, Message msg) override {
    if (msg.is<Http3GoAwayFrame>()) seen_.trySuccess(true);
  }

 private:
  const Promise<bool> seen_;
};

}  // namespace

int main(int /*argc*/, char** argv) {
  constexpr size_t kFirstPart = 10'000;
  const std::string input(std::istreambuf_iterator<char>(std::cin), {});
  const std::string_view body = input;
  NioEventLoopGroup group(1);
  const auto tls = QuicSslContextBuilder::forClient()
                       .trustManager(std::string(argv[2]))
                       .applicationProtocols(Http3::supportedApplicationProtocols())
                       .build();
  Bootstrap b;
  b.group(group).channel<NioDatagramChannel>().handler(Http3::newQuicClientCodecBuilder().sslContext(tls).build());
  const Ref<Channel> udp = b.bind("127.0.0.1", 0).sync().channel();
  const Promise<bool> begun = udp->eventLoop().newPromise<bool>();
  const Promise<bool> goAway = udp->eventLoop().newPromise<bool>();
  const Promise<bool> whole = udp->eventLoop().newPromise<bool>();
  const Ref<QuicChannel> connection = QuicChannel::newBootstrap(udp)
                                          .handler(make<Http3ClientConnectionHandler>(make<GoAwayWatcher>(goAway)))
                                          .remoteAddress("127.0.0.1", std::stoi(argv[1]))
                                          .connect()
                                          .get();

  const Ref<QuicStreamChannel> stream = Http3::newRequestStream(*connection, make<Printer>(begun, whole)).get();
  stream->write(make<Http3HeadersFrame>(
      Http3Headers().method("POST").scheme("https").authority("127.0.0.1").path("/echo").add("trailer", "sum")));
  stream->writeAndFlush(make<Http3DataFrame>(Unpooled::copiedBuffer(body.substr(0, kFirstPart))));
  const bool isAccepted = begun.get();
  if (std::string_view(argv[3]) == "drain") {
    std::cerr << "under way\n";
    goAway.await();
  }
  stream->write(make<Http3DataFrame>(Unpooled::copiedBuffer(body.substr(kFirstPart))));
  stream->writeAndFlush(make<Http3HeadersFrame>(Http3Headers().add("sum", "1")))
      .addListener(QuicStreamChannel::kShutdownOutput);
  const bool isWhole = whole.get();
  udp->close().await();
  return isAccepted && isWhole ? 0 : 1;
}
