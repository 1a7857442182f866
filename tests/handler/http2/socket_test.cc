// What only a real connection can show.
#include "netty_cpp/tests/handler/http2/http2_end.h"
#include "netty_cpp/tests/transport/contract/transport_fixture.h"

namespace netty::test {
namespace {

class Http2SocketTest : public LoopTest {};

TEST_F(Http2SocketTest, TheGoAwayForAFaultReachesAClientThatIsStillSending) {
  connectPeer([this](Channel& ch) {
    ch.pipeline().addLast(Http2FrameCodecBuilder::forServer().build(), make<Recorder>(events));
  });
  // It is more than the socket buffers hold, so a reset would reach the sender before it has finished.
  peer.send(std::string(16 << 20, 'x'));
  Http2End reader(Http2FrameCodecBuilder::forClient());
  reader.receive(peer.receiveAll());
  EXPECT_EQ(reader.take(), "goaway(1)");
}

}  // namespace
}  // namespace netty::test
