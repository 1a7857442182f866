// What only a real connection can show.
#include "netty_cpp/handler/codec/websocket/close_web_socket_frame.h"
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

}  // namespace
}  // namespace netty::test
