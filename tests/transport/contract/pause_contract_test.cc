// Pauses of reading, the bounds on what a peer can queue, and the turn's budget.
#include <algorithm>
#include <atomic>
#include <map>

#include "netty_cpp/concurrent/default_event_executor_group.h"
#include "netty_cpp/concurrent/turn_budget.h"
#include "netty_cpp/handler/stream/chunked_write_handler.h"
#include "netty_cpp/handler/traffic/channel_traffic_shaping_handler.h"
#include "netty_cpp/tests/transport/contract/transport_fixture.h"

namespace netty::test {
namespace {

constexpr int64_t kMiB = 1 << 20;

// Gives `size` zeros, and counts how many it gave in each turn of the loop.
struct Zeros final : ChunkedInput {
  static constexpr int32_t kChunk = 8192;

  explicit Zeros(int64_t size) : size(size) {}
  bool isEndOfInput() override { return given == size; }
  Message readChunk(ByteBufAllocator& alloc) override {
    given += kChunk;
    mostInATurn = std::max(mostInATurn.load(), byTurn[internal::currentTurn] += kChunk);
    return std::move(alloc.buffer(kChunk).writeZero(kChunk));
  }
  int64_t progress() const override { return given; }

  const int64_t size;
  std::atomic<int64_t> given = 0;
  std::atomic<int64_t> mostInATurn = 0;
  std::map<uint32_t, int64_t> byTurn;
};

// Counts down once it has read `size` bytes.
struct Sink final : SimpleChannelInboundHandler<ByteBuf> {
  explicit Sink(int64_t size) : size(size) {}
  void channelRead0(Context&, ByteBuf& msg) override {
    if ((received += msg.readableBytes()) == size) done.countDown();
  }

  const int64_t size;
  std::atomic<int64_t> received = 0;
  Latch done{1};
};

TEST_P(ChannelContract, AChannelReadsOnlyWhenEveryPauseHasEnded) {
  channel = client(recording()).connect(listen(echoing())).sync().channel();
  ReadPause first = channel->pauseReading();
  ReadPause second = channel->pipeline().lastContext()->pauseReading();
  settle();
  channel->writeAndFlush(bytes("a")).sync();
  channel->config().setAutoRead(false).setAutoRead(true);
  channel->read();
  first.release();
  settle();
  EXPECT_EQ(events.count("read:a"), 0);
  EXPECT_TRUE(channel->isReadPaused() && channel->config().isAutoRead() && !channel->isAutoReading());
  second = {};
  events.await("read:a");
  EXPECT_TRUE(channel->isAutoReading());
}

TEST_P(ChannelContract, TheEndOfAPauseLeavesAutoReadOffAndRepeatsOnlyARead) {
  channel = client(recording()).connect(listen(echoing())).sync().channel();
  onLoop([&] {
    const ReadPause pause = channel->pauseReading();
    channel->config().setAutoRead(false);
  });
  channel->writeAndFlush(bytes("a")).sync();
  settle();
  EXPECT_EQ(events.count("read:a"), 0);

  // The first read() comes during a pause, and the second before one.
  onLoop([&] {
    const ReadPause pause = channel->pauseReading();
    channel->read();
  });
  events.await("read:a");
  onLoop([&] {
    channel->read();
    const ReadPause pause = channel->pauseReading();
  });
  channel->writeAndFlush(bytes("b"));
  events.await("read:b");
  EXPECT_FALSE(channel->config().isAutoRead());
}

TEST_P(ChannelContract, APausedServerAcceptsLater) {
  channel = server(recording()).bind(transport.freeAddress()).sync().channel();
  ReadPause pause = channel->pauseReading();
  settle();
  const ChannelFuture connected = client([](Channel&) {}).connect(channel->localAddress());
  settle();
  EXPECT_EQ(events.text(), "");
  pause.release();
  events.await("active");
  connected.sync();
}

TEST_P(ChannelContract, APauseMayOutliveItsChannel) {
  channel = client(recording()).connect(listen(echoing())).sync().channel();
  ReadPause pause = channel->pauseReading();
  channel->close().sync();
  events.await("removed");
  channel.reset();
  group.reset();
  EXPECT_TRUE(pause);
  pause.release();
  EXPECT_FALSE(pause);
}

TEST_P(ChannelContract, AChunkedInputWaitsForAPeerThatDoesNotReadAndSharesTheLoop) {
  const auto input = make<Zeros>(64 * kMiB);
  const auto sink = make<Sink>(input->size + kMiB);
  const SocketAddress address = listen([&](Channel& ch) {
    ch.pipeline().addLast(make<ChunkedWriteHandler>());
    ch.eventLoop().execute([&, kept = Ref(ch)] {
      kept->write(input);
      // This alone keeps the channel unwritable until the input has ended.
      events.watch("tail", kept->writeAndFlush(bytes(std::string(kMiB, 'x'))));
      events.add(kept->isWritable() ? "writable" : "unwritable");
    });
  });
  Bootstrap b = client([&](Channel& ch) { ch.pipeline().addLast(sink); });
  channel = b.option(ChannelOption::kAutoRead, false).connect(address).sync().channel();
  events.await("unwritable");
  for (int64_t before = -1; std::exchange(before, input->given.load()) != input->given || before == 0;) settle();
  EXPECT_LT(input->given, 16 * kMiB);

  channel->config().setAutoRead(true);
  events.await("tail:ok");
  sink->done.await();
  EXPECT_LE(input->mostInATurn, TurnBudget::kBytesPerTurn);
}

TEST_P(StreamContract, TheNextTurnComesAfterTheChannelsHaveBeenServed) {
  connectPeer(recording());
  settle();
  onLoop([&] {
    peer.send("a");
    channel->eventLoop().executeNextTurn([&] { events.add("next"); });
    channel->eventLoop().execute([&] { events.add("task"); });
  });
  EXPECT_EQ(events.await("next"), "task read:a readComplete next");
}

TEST(NextTurnTest, ComesEvenIfTheQueueNeverEmpties) {
  Latch done(1);
  bool nextTurnCame = false;
  std::function<void()> again;
  DefaultEventExecutorGroup pool(1);
  again = [&] { nextTurnCame ? done.countDown() : pool.execute(again); };
  pool.execute([&] {
    pool.next().executeNextTurn([&] { nextTurnCame = true; });
    again();
  });
  done.await();
  pool.shutdownGracefully(0s, 0s).sync();
  EXPECT_TRUE(nextTurnCame);
}

TEST_P(StreamContract, ReadingPausesWhileInputPilesUpForAnotherExecutor) {
  DefaultEventExecutorGroup pool(1);
  Latch release(1);
  std::atomic<int64_t> read = 0;
  struct Meter final : ChannelInboundHandlerAdapter {
    explicit Meter(std::atomic<int64_t>& total) : total(total) {}
    void channelRead(Context& ctx, Message msg) override {
      total += msg.as<ByteBuf>()->readableBytes();
      ctx.fireChannelRead(std::move(msg));
    }
    std::atomic<int64_t>& total;
  };
  const auto sink = make<Sink>(64 * kMiB);
  connectPeer([&](Channel& ch) { ch.pipeline().addLast(make<Meter>(read)).addLast(pool, sink); });
  pool.execute([&] { release.await(); });

  const int64_t sent = peer.sendUntilStalled(sink->size);
  EXPECT_LT(read, 2 * kMiB);
  EXPECT_TRUE(channel->config().isAutoRead());
  release.countDown();
  peer.send(std::string(sink->size - sent, 'x'));
  sink->done.await();
  channel->close().sync();
  settle();
}

TEST_P(StreamContract, AShaperDoesNotUndoTheBackpressureOfAHandler) {
  connectPeer(
      [](Channel& ch) { ch.pipeline().addLast(make<ChannelTrafficShapingHandler>(kMiB, 20 * kMiB), make<Echo>()); });
  EXPECT_LT(peer.sendUntilStalled(64 * kMiB), 16 * kMiB);
  EXPECT_LT(channel->unsafe().pendingWrites().totalPendingWriteBytes(), 2 * kMiB);
}

TEST_P(StreamContract, TheDefaultLimitPassesOneMessageOfAnySizeAndThenRefuses) {
  // It makes two writes of each, as an encoder does.
  struct Framer final : ChannelDuplexHandler {
    void write(Context& ctx, Message msg, const ChannelPromise& promise) override {
      ctx.write(std::move(msg));
      ctx.write(bytes("\n"), promise);
    }
  };
  connectPeer([](Channel& ch) { ch.pipeline().addLast(make<Framer>()); });
  EXPECT_EQ(channel->config().getMaxPendingWriteBytes(), 256 * kMiB);
  constexpr int32_t kHuge = 257 << 20;
  ByteBuf huge = Unpooled::buffer(kHuge);
  huge.writerIndex(kHuge);
  const ChannelFuture first = channel->write(std::move(huge));
  const ChannelFuture marker = channel->write(Unpooled::emptyBuffer());
  settle();
  EXPECT_TRUE(channel->isOpen() && !first.isDone() && !marker.isDone());

  EXPECT_EQ(outcomeOf(channel->write(bytes("a"))), "WriteBufferOverflowException");
  EXPECT_EQ(outcomeOf(channel->writeAndFlush(bytes("b"))), "ClosedChannelException");
  EXPECT_EQ(outcomeOf(first), "ClosedChannelException");
  EXPECT_EQ(peer.receiveAll(), "");
}

TEST_P(StreamContract, ALimitOfZeroLiftsTheDefault) {
  connectPeer([](Channel& ch) { ch.config().setMaxPendingWriteBytes(0); });
  constexpr int32_t kHuge = 257 << 20;
  ByteBuf huge = Unpooled::buffer(kHuge);
  huge.writerIndex(kHuge);
  channel->write(std::move(huge));
  const ChannelFuture second = channel->write(bytes("a"));
  settle();
  EXPECT_TRUE(channel->isOpen() && !second.isDone());
}

}  // namespace
}  // namespace netty::test
