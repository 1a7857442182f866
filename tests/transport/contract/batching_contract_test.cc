// A transport may gather a turn's reads and writes, and prepare them ahead. Its users must not be able to tell.
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "netty_cpp/concurrent/turn_budget.h"
#include "netty_cpp/tests/transport/contract/transport_fixture.h"

namespace netty::test {
namespace {

constexpr int64_t kMib = int64_t{1} << 20;

TEST_P(StreamContract, WhatAListenerWritesJustBeforeItEndsTheOutputIsSent) {
  const std::string last(50, 'x');
  for (const bool closes : {true, false}) {
    connectPeer([](Channel&) {});
    onLoop([&] {
      channel->writeAndFlush(bytes("first")).addListener([&](const ChannelFuture&) {
        events.watch("last", channel->writeAndFlush(bytes(last)));
        events.watch("end", closes ? channel->close() : duplex().shutdownOutput());
      });
    });
    EXPECT_EQ(peer.receiveAll(), "first" + last);
    EXPECT_EQ(events.await("end:ok"), "last:ok end:ok");
  }
}

TEST_P(StreamContract, AListenerThatClosesInTheMiddleOfABatchSendsEachByteOnce) {
  for (const size_t size : {10, 40'000}) {  // io_uring sends one by its ring, and one by a system call.
    connectPeer([](Channel&) {});
    const std::string second(size, 'b');
    onLoop([&] {
      channel->write(bytes("a")).addListener([&](const ChannelFuture&) {
        events.watch("c", channel->writeAndFlush(bytes("c")));
        events.watch("close", channel->close());
      });
      events.watch("b", channel->write(bytes(second)));
      channel->flush();
    });
    EXPECT_TRUE(peer.receiveAll() == "a" + second + "c");
    EXPECT_EQ(events.await("close:ok"), "b:ok c:ok close:ok");
  }
}

TEST_P(TcpContract, FlushedWritesCountAgainstTheLimitsOnlyOnceTheSocketIsFull) {
  for (const auto& [limit, lines] : {std::pair<int64_t, int>{kMib, 10'000}, {1024, 100}}) {
    connectPeer(recording());
    channel->config().setMaxPendingWriteBytes(limit);
    std::string expected;
    onLoop([&, count = lines] {
      for (int i = 0; i < count; ++i) {
        const std::string line = fmt::format("[user1] {}\n", i);
        channel->writeAndFlush(bytes(line), channel->voidPromise());
        expected += line;
      }
    });
    EXPECT_TRUE(peer.receive(expected.size()) == expected);
    EXPECT_EQ(events.count("unwritable"), 0);
    EXPECT_TRUE(channel->isActive());
    channel->close().sync();
    settle();
  }
}

TEST_P(StreamContract, ATurnReadsABoundedAmountAndAPauseStopsItAtOnce) {
  struct Counter final : ChannelInboundHandlerAdapter {
    void channelRead(Context& ctx, Message msg) override {
      EXPECT_FALSE(pause);
      bytesInTurn[internal::currentTurn] += msg.as<ByteBuf>()->readableBytes();
      if (++reads % 100 != 0) return;
      pause = ctx.pauseReading();
      ctx.executor().schedule([self = Ref(*this)] { self->pause.release(); }, 1ms);
    }
    std::map<uint32_t, int64_t> bytesInTurn;
    int64_t reads = 0;
    ReadPause pause;
  };
  const auto counter = make<Counter>();
  connectPeer([&](Channel& ch) { ch.pipeline().addLast(counter); });
  peer.send(std::string(64 * kMib, 'x'));
  peer.shutdownOutput();
  ASSERT_EQ(outcomeOf(channel->closeFuture()), "ok");
  int64_t total = 0;
  for (const auto& [turn, count] : counter->bytesInTurn) {
    ASSERT_LE(count, kMib);  // NIO reads 64 KiB up to 16 times.
    total += count;
  }
  EXPECT_EQ(total, 64 * kMib);
}

TEST_P(TcpContract, PeersThatNeverReadHoldLittleMemoryAndOthersAreServed) {
  constexpr int kPeers = 60;
  const auto liveBytes = [] { return ByteBufAllocator::defaultAllocator().metric().liveBytes; };
  const int64_t before = liveBytes();
  const SocketAddress address = listen([&](Channel& ch) {
    ch.config().setOption(ChannelOption::kSoSndbuf, 16 * 1024);
    ch.config().setOption(ChannelOption::kSoRcvbuf, 1 << 20);
    ch.pipeline().addLast(make<Echo>());
    events.add("accepted");
  });
  std::vector<RawSocket> peers(kPeers);
  for (RawSocket& each : peers) each = RawSocket::connect(address);
  events.await("accepted", kPeers);
  connectPeer(echoing());

  // The loop is held while the sockets fill, so that it finds as much as possible at once.
  const std::string chunk(kMib, 'x');
  for (bool anySent = true; std::exchange(anySent, false); settle()) {
    onLoop([&] {
      for (const RawSocket& each : peers) {
        while (::send(each.fd(), chunk.data(), chunk.size(), MSG_DONTWAIT) > 0) anySent = true;
      }
    });
    ASSERT_LT(liveBytes() - before, 24 * kMib);
  }
  EXPECT_LT(liveBytes() - before, 24 * kMib);
  for (const size_t size : {1, 40'000, 32 * 1024}) {
    const std::string text = randomBytes(size);
    peer.send(text);
    EXPECT_TRUE(peer.receive(size) == text);
  }
  EXPECT_LT(idleCpuTime(), 50ms);
  peer.shutdownOutput();
  EXPECT_EQ(peer.receiveAll(), "");
  group.reset();  // Before the peers' resets could be logged.
}

// In a new process, where the fixture has made the group and no thread has started.
TEST_P(TcpContract, AGroupThatWasMadeBeforeAForkServesInTheChild) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto daemonise = [&] {
    if (const pid_t child = fork(); child != 0) {
      int status = 0;
      waitpid(child, &status, 0);
      _exit(status == 0 ? 0 : 1);
    }
    alarm(kTimeout.count());
    connectPeer(echoing());
    peer.send("hello");
    _exit(peer.receive(5) == "hello" && idleCpuTime() < 50ms ? 0 : 1);
  };
  EXPECT_EXIT(daemonise(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace netty::test
