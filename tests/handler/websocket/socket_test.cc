// What only a real connection can show.
#include <vector>

#include "netty_cpp/concurrent/turn_budget.h"
#include "netty_cpp/handler/codec/compression/internal/deflater.h"
#include "netty_cpp/handler/codec/websocket/binary_web_socket_frame.h"
#include "netty_cpp/handler/codec/websocket/close_web_socket_frame.h"
#include "netty_cpp/handler/codec/websocket/web_socket_server_compression_handler.h"
#include "netty_cpp/tests/handler/websocket/endpoint.h"
#include "netty_cpp/tests/transport/contract/transport_fixture.h"

namespace netty::test {
namespace {

class WebSocketSocketTest : public LoopTest {
 protected:
  void connectToServer() {
    connectPeer([this](Channel& ch) {
      ch.pipeline().addLast(make<HttpServerCodec>(), make<WebSocketServerProtocolHandler>("/ws"),
                            make<Recorder>(events));
    });
  }
  void shakeHands() {
    connectToServer();
    peer.send(upgradeRequest());
    ASSERT_EQ(peer.receive(upgradeResponse().size()), upgradeResponse());
  }

  // More than the socket buffers hold, so that a reset would reach the sender before it has finished.
  const std::string upload = std::string(16 << 20, 'x');
};

TEST_F(WebSocketSocketTest, ARefusalReachesAClientThatIsStillSending) {
  connectToServer();
  peer.send("POST /ws HTTP/1.1\r\nContent-Length: 99999999\r\n\r\n" + upload);
  EXPECT_THAT(peer.receiveAll(), StartsWith("HTTP/1.1 400 "));
}

TEST_F(WebSocketSocketTest, TheCloseFrameForAViolationReachesAClientThatIsStillSending) {
  shakeHands();
  peer.send(clientFrame(0x82, upload));
  EXPECT_THAT(peer.receiveAll(), HasSubstr(closePayload(1009)));
}

TEST_F(WebSocketSocketTest, TheFrameOfACloseReachesAClientThatIsStillSending) {
  shakeHands();
  const ChannelFuture closed = channel->close();
  settle();
  peer.send(upload);
  EXPECT_THAT(peer.receiveAll(), HasSubstr(closePayload(1000)));
  peer.close();
  EXPECT_EQ(outcomeOf(closed), "ok");
}

TEST_F(WebSocketSocketTest, AChannelThatHasSentItsCloseFrameClosesWhenItIsDeregisteredAndDropped) {
  shakeHands();
  channel->writeAndFlush(make<CloseWebSocketFrame>()).sync();
  channel->deregister().sync();
  channel.reset();
  EXPECT_EQ(peer.receiveAll(), serverFrame(0x88));
}

// Notes the turn of the loop in which each message comes.
class TurnTaker final : public SimpleChannelInboundHandler<BinaryWebSocketFrame> {
 public:
  TurnTaker(std::vector<uint32_t>& turns, Events& events) : turns_(turns), events_(events) {}

  void channelRead0(Context&, BinaryWebSocketFrame& frame) override {
    turns_.push_back(internal::currentTurn);
    events_.add(std::to_string(frame.content().readableBytes()));
  }

 private:
  std::vector<uint32_t>& turns_;
  Events& events_;
};

TEST_F(WebSocketSocketTest, LargeCompressedMessagesOfManyConnectionsTakeTurns) {
  constexpr int32_t kConnections = 30, kSize = 8 << 20;
  const ByteBuf deflated = internal::Deflater(CompressionOptions(ZlibWrapper::kNone))
                               .finish(ByteBufAllocator::defaultAllocator(), std::string(kSize, 'x'));
  const std::string input = upgradeRequest("/ws", "Sec-WebSocket-Extensions: permessage-deflate\r\n") +
                            clientFrame(0xC2, std::string(deflated.readableView()));
  group = transport.newGroup(1);
  std::vector<uint32_t> turns;
  const SocketAddress address = listen([&](Channel& ch) {
    ch.pipeline().addLast(make<HttpServerCodec>(), make<WebSocketServerCompressionHandler>(),
                          make<WebSocketServerProtocolHandler>("/ws", "", true), make<TurnTaker>(turns, events));
  });
  std::vector<RawSocket> peers(kConnections);
  for (RawSocket& each : peers) (each = RawSocket::connect(address)).send(input);
  events.await(std::to_string(kSize), kConnections);
  group.reset();

  // The loop polls for I/O in each turn. Past its first MiB or so, only one message grows at a time.
  constexpr uint32_t kLeastTurns = (kSize - (2 << 20)) / (TurnBudget::kBytesPerTurn + 64 * 1024);
  ASSERT_EQ(turns.size(), kConnections);
  for (size_t i = 1; i < turns.size(); ++i) EXPECT_GE(turns[i] - turns[i - 1], kLeastTurns) << i;
}

TEST_F(WebSocketSocketTest, SmallFramesAreEncodedWithNoBufferOfTheirOwn) {
  struct CountingAllocator final : ByteBufAllocator {
    ByteBufAllocatorMetric metric() const override { return {}; }
    ByteBuf newBuffer(int32_t initialCapacity, int32_t maxCapacity) override {
      ++buffers;
      return defaultAllocator().buffer(initialCapacity, maxCapacity);
    }

    int32_t buffers = 0;
  };
  static CountingAllocator allocator;  // The channel outlives this function.
  shakeHands();
  std::string expected;
  onLoop([&] {
    channel->config().setAllocator(allocator);
    allocator.buffers = 0;
    for (int size = 0; size < 200; ++size) {
      const std::string payload = randomBytes(size, size);
      expected += serverFrame(0x82, payload);
      channel->write(make<BinaryWebSocketFrame>(bytes(payload)));
    }
    EXPECT_GT(allocator.buffers, 0);
    EXPECT_LE(allocator.buffers, 10);
    channel->flush();
  });
  EXPECT_TRUE(peer.receive(expected.size()) == expected);
}

}  // namespace
}  // namespace netty::test
