// Outcomes of system calls that a real socket gives only rarely.
#include <atomic>
#include <cerrno>
#include <random>

#include "netty_cpp/tests/transport/contract/transport_fixture.h"
#include "netty_cpp/transport/unix/internal/system_calls.h"

namespace netty::test {
namespace {

class ScriptedSocketTest : public LoopTest, public internal::SystemCalls {
 protected:
  ScriptedSocketTest() { install(this); }
  ~ScriptedSocketTest() override { install(nullptr); }

  int accept(int fd, internal::NativeAddress& address) override {
    const int error = acceptError.exchange(0);
    return error != 0 ? -error : SystemCalls::accept(fd, address);
  }
  ssize_t recv(int fd, std::span<std::byte> into) override {
    ++recvs;
    return SystemCalls::recv(fd, into);
  }
  ssize_t send(int fd, std::span<const iovec> pieces) override {
    ++sends;
    mostPieces = std::max<size_t>(mostPieces, pieces.size());
    if (const int error = sendError.exchange(0)) return -error;
    if (!stingy) return SystemCalls::send(fd, pieces);
    if (random() % 3 == 0) return -EAGAIN;
    std::vector<iovec> some(pieces.begin(), pieces.begin() + std::min<size_t>(pieces.size(), 1 + random() % 3));
    some.back().iov_len = 1 + random() % some.back().iov_len;
    return SystemCalls::send(fd, some);
  }

  std::atomic<int> acceptError = 0, sendError = 0, recvs = 0, sends = 0;
  std::atomic<size_t> mostPieces = 0;
  std::atomic<bool> stingy = false;
  std::mt19937 random{7};
};

TEST_F(ScriptedSocketTest, PartialWritesLoseNothingAndCompleteInOrder) {
  connectPeer([](Channel&) {});
  stingy = true;
  std::string expected;
  std::vector<int> completed;
  ChannelFuture last;
  onLoop([&] {
    for (int i = 0; i < 300; ++i) {
      const std::string piece = randomBytes(i * 37 % 700, i);
      expected += piece + (i % 5 == 0 ? piece : "");
      Message msg = i % 5 == 0 ? Message(Unpooled::wrappedBuffer(bytes(piece), bytes(piece))) : bytes(piece);
      last = channel->write(std::move(msg)).addListener([&, i](const ChannelFuture&) { completed.push_back(i); });
      if (i % 20 == 0) channel->flush();
    }
    channel->flush();
  });
  EXPECT_TRUE(peer.receive(expected.size()) == expected);
  last.sync();
  onLoop([&] { EXPECT_TRUE(completed.size() == 300 && std::ranges::is_sorted(completed)); });
}

TEST_F(ScriptedSocketTest, AnEchoTakesOneReadAndOneWrite) {
  connectPeer(echoing());
  for (int i = 0; i < 50; ++i) {
    peer.send(std::string(64, 'x'));
    ASSERT_EQ(peer.receive(64).size(), 64);
  }
  EXPECT_EQ(recvs, 50);
  EXPECT_EQ(sends, 50);
}

TEST_F(ScriptedSocketTest, SmallWritesLeaveInOneCallWithFewPieces) {
  connectPeer([](Channel&) {});
  onLoop([&] {
    for (int i = 0; i < 200; ++i) events.watch("write", channel->write(bytes("0123456789")));
    channel->flush();
  });
  EXPECT_EQ(events.count("write:ok"), 200);
  EXPECT_EQ(sends, 1);
  EXPECT_LE(mostPieces, 2);
}

TEST_F(ScriptedSocketTest, WithoutAutoCloseAFailedWriteOnlyShutsTheOutput) {
  connectPeer(recording());
  channel->config().setAutoClose(false);
  sendError = ENOBUFS;
  const ChannelFuture future = channel->writeAndFlush(bytes("x"));
  EXPECT_EQ(outcomeOf(future), "ChannelOutputShutdownException");
  EXPECT_EQ(future.cause().cause().as<IOException>()->code(), std::errc::no_buffer_space);
  peer.send("in");
  EXPECT_EQ(events.await("readComplete"), "event:ChannelOutputShutdownEvent read:in readComplete");
}

TEST_F(ScriptedSocketTest, AConnectionThatDiedInTheQueueDoesNotPauseAccepting) {
  acceptError = ECONNABORTED;
  channel = server(echoing()).handler(recording()).bind(transport.freeAddress()).sync().channel();
  peer = RawSocket::connect(channel->localAddress());
  EXPECT_THAT(events.await("read:child"), Not(HasSubstr("exception")));
}

}  // namespace
}  // namespace netty::test
