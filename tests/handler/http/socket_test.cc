// What only a real connection can show.
#include "netty_cpp/handler/codec/compression/zlib_encoder.h"
#include "netty_cpp/handler/codec/http/http_server_keep_alive_handler.h"
#include "netty_cpp/tests/handler/http/http_probe.h"
#include "netty_cpp/tests/transport/contract/transport_fixture.h"

namespace netty::test {
namespace {

class HttpSocketTest : public LoopTest {};

// More than the socket buffers hold, so that a reset would reach the sender before it has finished.
const size_t kUpload = 16 << 20;

class Greeter final : public ChannelInboundHandlerAdapter {
  void channelRead(Context& ctx, Message msg) override {
    if (msg.is<HttpRequest>()) ctx.writeAndFlush(responseOf("hello"));
  }
};

TEST_F(HttpSocketTest, TheAggregatorsLastAnswerReachesAClientThatIsStillSending) {
  connectPeer([](Channel& ch) { ch.pipeline().addLast(make<HttpServerCodec>(), make<HttpObjectAggregator>(4)); });
  peer.send("PUT / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\nfffffff\r\n" + std::string(kUpload, 'x'));
  EXPECT_THAT(peer.receiveAll(), StartsWith("HTTP/1.1 413 "));
}

TEST_F(HttpSocketTest, TheLastResponseReachesAClientThatIsStillSending) {
  connectPeer([](Channel& ch) {
    ch.pipeline().addLast(make<HttpServerCodec>(), make<HttpServerKeepAliveHandler>(), make<Greeter>());
  });
  peer.send("PUT / HTTP/1.0\r\nContent-Length: 99999999\r\n\r\n" + std::string(kUpload, 'x'));
  EXPECT_THAT(peer.receiveAll(), EndsWith("hello"));
}

TEST_F(HttpSocketTest, ABodyWithNoLengthIsWholeOnlyIfTheConnectionEndsInOrder) {
  struct Reader final : SimpleChannelInboundHandler<HttpObject> {
    explicit Reader(Events& events) : events(events) {}
    void channelRead0(Context&, HttpObject& content) override {
      if (!content.is<HttpContent>()) return;
      const Throwable& cause = content.decoderResult().cause();
      events.add(!content.is<LastHttpContent>() ? "piece" : cause ? nameOf(cause) : "whole");
    }
    void exceptionCaught(Context&, const Throwable&) override {}
    void channelInactive(Context&) override { events.add("inactive"); }
    Events& events;
  };
  enum class End : uint8_t { kInOrder, kResetMeetsRead, kResetMeetsWrite };
  for (const End end : {End::kInOrder, End::kResetMeetsRead, End::kResetMeetsWrite}) {
    connectPeer([&](Channel& ch) { ch.pipeline().addLast(make<HttpClientCodec>(), make<Reader>(events)); });
    // The codec would refuse the write below in the middle of a response that nobody had asked for.
    if (end == End::kResetMeetsWrite) channel->writeAndFlush(requestOf(HttpMethod::kGet)).sync();
    peer.send("HTTP/1.1 200 OK\r\n\r\nx");
    events.await("piece");
    onLoop([&] {
      end == End::kInOrder ? peer.close() : peer.reset();
      if (end == End::kResetMeetsWrite) channel->writeAndFlush(requestOf(HttpMethod::kGet));
    });
    EXPECT_EQ(events.await("inactive"),
              end == End::kInOrder ? "piece whole inactive" : "piece PrematureChannelClosureException inactive");
  }
}

TEST_F(HttpSocketTest, AChannelThatIsDeregisteredAndDroppedCloses) {
  connectPeer([](Channel& ch) { ch.pipeline().addLast(make<ZlibEncoder>(), make<HttpServerCodec>()); });
  peer.send("GET / HT");
  settle();
  channel->deregister().sync();
  channel.reset();
  EXPECT_EQ(peer.receiveAll(), "");
}

}  // namespace
}  // namespace netty::test
