// What every stream socket does, against a plain socket as its peer.
#include <thread>

#include "netty_cpp/tests/transport/contract/transport_fixture.h"

namespace netty::test {
namespace {

// More than the kernel holds for a peer that does not read.
ByteBuf tooMuch() { return std::move(Unpooled::buffer().writeZero(32 * 1024 * 1024)); }

TEST_P(StreamContract, AMessageThatIsNotBytesFailsOnlyItsOwnWrite) {
  connectPeer(recording());
  const ChannelFuture future = channel->writeAndFlush(std::string("text"));
  EXPECT_EQ(outcomeOf(future), "UnsupportedOperationException");
  EXPECT_THAT(future.cause().what(), HasSubstr("string"));
  channel->writeAndFlush(42, channel->voidPromise());
  channel->writeAndFlush(bytes("fine"));
  EXPECT_EQ(peer.receive(4), "fine");
  EXPECT_EQ(events.text(), "exception:UnsupportedOperationException");
}

TEST_P(StreamContract, AWriteWaitsForASlowPeerWithoutSpinning) {
  connectPeer(recording());
  const ChannelFuture future = channel->writeAndFlush(tooMuch());
  settle();
  EXPECT_LT(idleCpuTime(), 20ms);
  EXPECT_FALSE(future.isDone() || channel->isWritable());
  EXPECT_EQ(peer.receive(size_t{32} * 1024 * 1024).size(), 32 * 1024 * 1024);
  EXPECT_EQ(outcomeOf(future), "ok");
  EXPECT_LT(idleCpuTime(), 20ms);
}

TEST_P(StreamContract, BackpressureStopsAPeerThatNeverReads) {
  connectPeer(echoing());
  constexpr int64_t kLimit = int64_t{256} * 1024 * 1024;
  const int64_t sent = peer.sendUntilStalled(kLimit);
  EXPECT_LT(sent, kLimit);
  onLoop([&] { EXPECT_LT(channel->bytesBeforeWritable(), 256 * 1024); });
  EXPECT_EQ(peer.receive(sent).size(), sent);
}

TEST_P(StreamContract, ClosingFailsWritesThatAreUnderWay) {
  connectPeer(recording());
  const ChannelFuture flushed = channel->writeAndFlush(tooMuch());
  const ChannelFuture unflushed = channel->write(bytes("x"));
  settle();
  channel->close().sync();
  EXPECT_EQ(outcomeOf(flushed), "ClosedChannelException");
  EXPECT_EQ(outcomeOf(unflushed), "ClosedChannelException");
  EXPECT_LT(peer.receiveAll().size(), 32 * 1024 * 1024);
}

TEST_P(StreamContract, WhatWasFlushedLeavesBeforeACloseOrAShutdown) {
  for (const bool close : {true, false}) {
    connectPeer([](Channel&) {});
    onLoop([&] {
      events.watch("A", channel->writeAndFlush(bytes("A")));
      events.watch("B", channel->writeAndFlush(bytes("B")));
      close ? channel->close() : duplex().shutdownOutput();
    });
    EXPECT_EQ(peer.receiveAll(), "AB");
    EXPECT_EQ(events.text(), "A:ok B:ok");
  }
}

TEST_P(StreamContract, KeptSlicesAndManyBusyChannelsLoseNothing) {
  class Hoarder final : public SimpleChannelInboundHandler<ByteBuf> {
    void channelRead0(Context& ctx, ByteBuf& msg) override { kept_.push_back(msg.retain()); }
    void userEventTriggered(Context& ctx, Message event) override {
      if (!event.is<ChannelInputShutdownEvent>()) return;
      for (ByteBuf& each : kept_) ctx.write(std::move(each));
      ctx.writeAndFlush(Unpooled::emptyBuffer()).addListener(ChannelFutureListener::kClose);
    }
    std::vector<ByteBuf> kept_;
  };
  const SocketAddress address = listen([](Channel& ch) {
    ch.config().setOption(ChannelOption::kAllowHalfClosure, true);
    ch.pipeline().addLast(make<Hoarder>());
  });
  std::vector<std::jthread> peers;
  peers.reserve(16);
  for (uint32_t seed = 0; seed < 16; ++seed) {
    peers.emplace_back([&, seed] {
      const std::string data = randomBytes(700'000, seed);
      const RawSocket socket = RawSocket::connect(address);
      socket.send(data);
      socket.shutdownOutput();
      EXPECT_TRUE(socket.receiveAll() == data);
    });
  }
}

TEST_P(StreamContract, AFailedWriteClosesFirstAndLaterWritesCarryItsCause) {
  connectPeer([](Channel& ch) { ch.config().setAutoRead(false); });
  Throwable first;
  onLoop([&] {
    peer.reset();
    channel->write(bytes("lost")).addListener([&](const ChannelFuture& future) {
      first = future.cause();
      events.add(future.channel().isOpen() ? "open" : "closed");
    });
    channel->flush();
  });
  events.await("closed");
  const Throwable later = channel->writeAndFlush(bytes("later")).await().cause();
  EXPECT_EQ(nameOf(first), "SocketException");
  EXPECT_EQ(nameOf(later), "ClosedChannelException");
  EXPECT_EQ(later.cause(), first);
}

TEST_P(StreamContract, ShutdownOutputFailsQueuedWritesAndLeavesTheInputOpen) {
  connectPeer(recording());
  channel->writeAndFlush(bytes("sent")).sync();
  const ChannelFuture queued = channel->write(bytes("queued"));
  duplex().shutdownOutput().sync();
  EXPECT_EQ(outcomeOf(queued), "ChannelOutputShutdownException");
  EXPECT_EQ(peer.receiveAll(), "sent");
  EXPECT_TRUE(channel->isActive() && duplex().isOutputShutdown() && !duplex().isInputShutdown());
  peer.send("more");
  EXPECT_EQ(events.await("readComplete"), "event:ChannelOutputShutdownEvent read:more readComplete");
  EXPECT_EQ(outcomeOf(channel->writeAndFlush(bytes("late"))), "ClosedChannelException");
}

TEST_P(StreamContract, ShutdownOutputEndsAWriteThatWaitsForRoom) {
  connectPeer(recording());
  const ChannelFuture waiting = channel->writeAndFlush(tooMuch());
  settle();
  duplex().shutdownOutput().sync();
  EXPECT_EQ(outcomeOf(waiting), "ChannelOutputShutdownException");
  EXPECT_LT(peer.receiveAll().size(), 32 * 1024 * 1024);
  EXPECT_LT(idleCpuTime(), 20ms);
  EXPECT_TRUE(channel->isActive());
}

TEST_P(StreamContract, ACancelledShutdownLeavesAWaitingWriteAlone) {
  connectPeer(recording());
  const ChannelFuture waiting = channel->writeAndFlush(tooMuch());
  settle();
  const ChannelPromise cancelled = channel->newPromise();
  cancelled.cancel();
  onLoop([&] { duplex().shutdownOutput(cancelled); });
  EXPECT_EQ(peer.receive(size_t{32} * 1024 * 1024).size(), 32 * 1024 * 1024);
  EXPECT_EQ(outcomeOf(waiting), "ok");
}

TEST_P(StreamContract, AWriteThatHasBegunIsSentWholeWhateverBecomesOfItsPromise) {
  connectPeer(recording());
  const ChannelPromise begun = channel->writeAndFlush(tooMuch(), channel->newPromise());
  settle();
  onLoop([&] {
    const ChannelFuture cancelled = channel->write(bytes("never"));
    cancelled.cancel();
    begun.setFailure(cancelled.cause());
    channel->writeAndFlush(bytes("end")).addListener(ChannelFutureListener::kClose);
  });
  const std::string received = peer.receiveAll();
  EXPECT_EQ(received.size(), 32 * 1024 * 1024 + 3);
  EXPECT_TRUE(received.ends_with("end"));
}

TEST_P(StreamContract, NoReadComesAfterShutdownInput) {
  connectPeer(recording());
  onLoop([&] {
    peer.send("unread");
    duplex().shutdownInput();
  });
  settle();
  EXPECT_LT(idleCpuTime(), 20ms);
  EXPECT_THAT(events.text(), Not(HasSubstr("read:")));
  channel->writeAndFlush(bytes("out"));
  EXPECT_EQ(peer.receive(3), "out");
  duplex().shutdown().sync();
  EXPECT_TRUE(duplex().isShutdown() && channel->isOpen());
}

TEST_P(StreamContract, DataThatArrivesWithTheEndIsDeliveredFirst) {
  connectPeer(recording());
  onLoop([&] {
    peer.send("bye");
    peer.close();
  });
  EXPECT_THAT(events.await("removed"), testing::MatchesRegex("read:bye (readComplete )+inactive unregistered removed"));
}

TEST_P(StreamContract, AHalfClosedChannelStillWrites) {
  connectPeer(recording());
  duplex().config().setAllowHalfClosure(true);
  peer.shutdownOutput();
  EXPECT_EQ(events.await("event:ChannelInputShutdownReadComplete"),
            "readComplete event:ChannelInputShutdownEvent readComplete event:ChannelInputShutdownReadComplete");
  channel->read();
  EXPECT_LT(idleCpuTime(), 20ms);
  EXPECT_TRUE(duplex().isInputShutdown() && !duplex().isOutputShutdown());
  channel->writeAndFlush(bytes("reply")).addListener(ChannelFutureListener::kClose);
  EXPECT_EQ(peer.receiveAll(), "reply");
  EXPECT_EQ(events.count("event:ChannelInputShutdownReadComplete"), 1);
}

TEST_P(StreamContract, AnUnreadEndOfStreamDoesNotSpinTheLoop) {
  connectPeer(recording({{"added", [](Context& ctx) { ctx.channel().config().setAutoRead(false); }}}));
  duplex().shutdownOutput().sync();
  peer.send("kept");
  peer.close();
  EXPECT_LT(idleCpuTime(), 20ms);
  EXPECT_TRUE(channel->isOpen());
  channel->config().setAutoRead(true);
  EXPECT_THAT(events.await("inactive"), HasSubstr("read:kept"));
}

TEST_P(StreamContract, AutoReadTurnedOffInAReadStopsReadsAtOnce) {
  const std::string data = randomBytes(100'000);
  std::string received;
  class Pausing final : public SimpleChannelInboundHandler<ByteBuf> {
   public:
    Pausing(std::string& received, Events& events) : received_(received), events_(events) {}
    void channelRead0(Context& ctx, ByteBuf& msg) override {
      EXPECT_TRUE(ctx.channel().config().isAutoRead());
      ctx.channel().config().setAutoRead(false);
      received_ += msg.readableView();
      events_.add("read");
    }

   private:
    std::string& received_;
    Events& events_;
  };
  connectPeer([&](Channel& ch) {
    ch.config().setRecvByteBufAllocator(make<FixedRecvByteBufAllocator>(8192));
    ch.pipeline().addLast(make<Pausing>(received, events));
  });
  const std::jthread sender([&] { peer.send(data); });
  size_t size = 0;
  for (int reads = 1; size < data.size() && !HasFailure(); ++reads) {
    events.await("read", reads);
    settle();
    EXPECT_EQ(events.count("read"), reads);
    onLoop([&] {
      size = received.size();
      channel->config().setAutoRead(true);
    });
  }
  EXPECT_TRUE(received == data);
}

TEST_P(StreamContract, AServerWithoutAutoReadAcceptsOnlyWhenAsked) {
  channel = server(recording()).option(ChannelOption::kAutoRead, false).bind(transport.freeAddress()).sync().channel();
  const RawSocket first = RawSocket::connect(channel->localAddress());
  const RawSocket second = RawSocket::connect(channel->localAddress());
  settle();
  EXPECT_EQ(events.text(), "");
  channel->read();
  events.await("active");
  settle();
  EXPECT_EQ(events.count("active"), 1);
  channel->read();
  events.await("active", 2);
}

TEST_P(StreamContract, BytesThatArriveBetweenTwoLoopsAreKept) {
  const std::unique_ptr<EventLoopGroup> other = transport.newGroup(1);
  connectPeer(echoing());
  const std::string data = randomBytes(4'000'000);
  std::string echoed;
  {
    const std::jthread sender([&] { peer.send(data); });
    const std::jthread receiver([&] { echoed = peer.receive(data.size()); });
    for (int i = 0; i < 20; ++i) {
      channel->deregister().sync();
      (i % 2 == 0 ? *other : *group).registerChannel(channel).sync();
    }
  }
  EXPECT_TRUE(echoed == data);
}

INSTANTIATE_TEST_SUITE_P(, StreamContract, testing::ValuesIn(Transport::all(Transport::Reach::kStreamSockets)),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace netty::test
