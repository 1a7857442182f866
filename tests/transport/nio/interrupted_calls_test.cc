// EINTR from the calls of server and datagram channels.
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>

#include "netty_cpp/tests/transport/contract/transport_fixture.h"

namespace {

std::atomic<bool> interrupting = false;

// While `interrupting`, every other call of each kind fails.
template <int kCall>
int interruptOrCall(auto... arguments) {
  static std::atomic<int> calls = 0;
  if (!interrupting || calls++ % 2 == 1) return static_cast<int>(syscall(kCall, arguments...));
  errno = EINTR;
  return -1;
}

}  // namespace

// These take the place of the C library's in this program.
extern "C" {
int accept4(int fd, sockaddr* address, socklen_t* size, int flags) {
  return interruptOrCall<SYS_accept4>(fd, address, size, flags);
}
int recvmmsg(int fd, mmsghdr* messages, unsigned count, int flags, timespec* timeout) {
  return interruptOrCall<SYS_recvmmsg>(fd, messages, count, flags, timeout);
}
int sendmmsg(int fd, mmsghdr* messages, unsigned count, int flags) {
  return interruptOrCall<SYS_sendmmsg>(fd, messages, count, flags);
}
}

namespace netty::test {
namespace {

class InterruptedCallsTest : public LoopTest {
 protected:
  InterruptedCallsTest() { interrupting = true; }
  ~InterruptedCallsTest() override { interrupting = false; }
};

// The fixture fails a test whose channel reports an error that nobody handles.
TEST_F(InterruptedCallsTest, AcceptIsTriedAgain) {
  peer = RawSocket::connect(listen(echoing()));
  peer.send("hi");
  EXPECT_EQ(peer.receive(2), "hi");
}

TEST_F(InterruptedCallsTest, DatagramsAreSentAndReceivedAllTheSame) {
  struct Reflect : SimpleChannelInboundHandler<DatagramPacket> {
    void channelRead0(Context& ctx, DatagramPacket& packet) override {
      ctx.writeAndFlush(make<DatagramPacket>(packet.content().retain(), packet.sender()));
    }
  };
  channel = client([](Channel& ch) { ch.pipeline().addLast(make<Reflect>()); })
                .channel<NioDatagramChannel>()
                .bind("127.0.0.1", 0)
                .sync()
                .channel();
  peer = RawSocket::connect(channel->localAddress(), SOCK_DGRAM);
  peer.send("hi");
  EXPECT_EQ(peer.receive(2), "hi");
}

}  // namespace
}  // namespace netty::test
