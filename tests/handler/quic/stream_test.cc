// QUIC's streams as channels: their ends, their flow control, and their bytes on a bad path.
#include "netty_cpp/tests/handler/quic/quic_rig.h"
#include "netty_cpp/tests/support/thrown.h"

namespace netty::test {
namespace {

class QuicStreamTest : public QuicRig {
 protected:
  // The server's streams only record, and the test drives the first of them.
  void listenPassively() {
    accepted = serverLoops->next().newPromise<Ref<QuicStreamChannel>>();
    serverCodec.streamHandler([this](QuicStreamChannel& stream) {
      stream.pipeline().addLast(make<Recorder>(onServerStream));
      accepted.trySuccess(stream);
    });
    listen();
  }
  Ref<QuicStreamChannel> open(QuicChannel& connection, QuicStreamType type = QuicStreamType::kBidirectional) {
    return connection.createStream(type, make<Recorder>(onClientStream)).get();
  }
  void TearDown() override {
    serverLoops->submit([this] { accepted = {}; }).sync();
    QuicRig::TearDown();
  }

  Promise<Ref<QuicStreamChannel>> accepted;
};

TEST_F(QuicStreamTest, EachDirectionEndsByItself) {
  listenPassively();
  const Ref<QuicStreamChannel> stream = open(*connect());
  stream->writeAndFlush(make<QuicStreamFrame>(bufferOf("ask"), true));
  EXPECT_EQ(onServerStream.await("event:ChannelInputShutdownReadComplete"),
            "added registered active read:ask readComplete event:ChannelInputShutdownEvent "
            "event:ChannelInputShutdownReadComplete");
  EXPECT_EQ(outcomeOf(stream->writeAndFlush(bufferOf("more"))), "ChannelOutputShutdownException");
  EXPECT_TRUE(stream->isOutputShutdown() && !stream->isInputShutdown());
  accepted.get()->writeAndFlush(bufferOf("tell")).addListener(QuicStreamChannel::kShutdownOutput);
  onClientStream.await("read:tell");
  onClientStream.await("removed");
  onServerStream.await("removed");
  EXPECT_EQ(onClientStream.count("event:ChannelInputShutdownEvent"), 1);
}

TEST_F(QuicStreamTest, UnidirectionalStreamGoesOneWay) {
  serverCodec.streamOption(QuicChannelOption::kReadFrames, true);
  listenPassively();
  const Ref<QuicStreamChannel> stream = open(*connect(), QuicStreamType::kUnidirectional);
  stream->writeAndFlush(bufferOf("a"));
  EXPECT_EQ(accepted.get()->type(), QuicStreamType::kUnidirectional);
  EXPECT_EQ(outcomeOf(accepted.get()->writeAndFlush(bufferOf("b"))), "UnsupportedOperationException");
  stream->shutdownOutput();
  onClientStream.await("removed");
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "read:QuicStreamFrame", onServerStream.await("removed"));
}

TEST_F(QuicStreamTest, ResetCarriesItsCode) {
  listenPassively();
  const Future<std::string> answer = exchange(*connect(), bufferOf("a"));
  accepted.get()->shutdownOutput(42);
  ASSERT_EQ(outcomeOf(answer), "QuicStreamResetException");
  EXPECT_EQ(answer.cause().as<QuicStreamResetException>()->applicationProtocolCode(), 42);
}

TEST_F(QuicStreamTest, CloseAfterTheLastWriteEndsTheStream) {
  serverCodec.streamHandler(
      [](Channel& stream) { stream.writeAndFlush(patternOf(2 << 20)).addListener(ChannelFutureListener::kClose); });
  listen();
  EXPECT_EQ(exchange(*connect(), bufferOf("a")).get().size(), 2 << 20);
}

TEST_F(QuicStreamTest, CancelledWriteDoesNotSpoilTheEnd) {
  serverCodec.streamHandler([](Channel& stream) {
    stream.write(bufferOf("dropped")).cancel();
    stream.writeAndFlush(bufferOf("kept"));
    stream.close();
  });
  listen();
  EXPECT_EQ(exchange(*connect(), bufferOf("a")).get(), "kept");
}

TEST_F(QuicStreamTest, WritePastTheLimitDoesNotLookLikeAnEnd) {
  serverCodec.streamOption(ChannelOption::kMaxPendingWriteBytes, 1000).streamHandler([this](Channel& stream) {
    stream.writeAndFlush(bufferOf("start"));
    onServerStream.watch("write", stream.writeAndFlush(patternOf(2000)));
  });
  listen();
  EXPECT_EQ(outcomeOf(exchange(*connect(), bufferOf("a"))), "QuicStreamResetException");
  onServerStream.await("write:WriteBufferOverflowException");
}

TEST_F(QuicStreamTest, UnidirectionalStreamThatOnlyResetsGivesItsCreditBack) {
  serverCodec.initialMaxStreamsUnidirectional(1);
  listenPassively();
  const Ref<QuicChannel> client = connect();
  onClient.await("event:QuicStreamLimitChangedEvent");
  for (int32_t count = 1; count <= 3; ++count) {
    open(*client, QuicStreamType::kUnidirectional)->shutdownOutput(7);
    onClient.await("event:QuicStreamLimitChangedEvent", count + 1);
  }
  EXPECT_EQ(onServerStream.count("exception:QuicStreamResetException"), 3);
}

TEST_F(QuicStreamTest, ConnectionHoldsOnlySoMuchThatIsNotAcknowledged) {
  constexpr int32_t kStreams = 300, kEach = 64 * 1024;
  serverCodec.initialMaxData(1 << 30).initialMaxStreamsBidirectional(kStreams);
  listen();
  addRelay();
  const Ref<QuicChannel> client = connect();
  relay->isCut = true;
  const ByteBuf bytes = patternOf(kEach);
  for (int32_t i = 0; i < kStreams; ++i) onClientStream.watch("write", open(*client)->writeAndFlush(bytes.slice()));
  clientLoops->submit([] {}).sync();
  EXPECT_EQ(onClientStream.count("write:ok"), (16 << 20) / kEach);
}

TEST_F(QuicStreamTest, CloseWithQueuedWritesDoesNotLookLikeAnEnd) {
  serverCodec.streamHandler([](Channel& stream) {
    stream.writeAndFlush(patternOf(2 << 20));
    stream.close();
  });
  listen();
  EXPECT_EQ(outcomeOf(exchange(*connect(), bufferOf("a"))), "QuicStreamResetException");
}

TEST_F(QuicStreamTest, PeerThatNeverReadsHoldsTheWriterAtOneWindow) {
  serverCodec.initialMaxStreamDataBidirectionalRemote(10'000).streamOption(ChannelOption::kAutoRead, false);
  listenPassively();
  const Ref<QuicChannel> client = connect();
  const Ref<QuicStreamChannel> stream = open(*client);
  EXPECT_EQ(outcomeOf(stream->writeAndFlush(patternOf(10'000))), "ok");
  const ChannelFuture blocked = stream->writeAndFlush(patternOf(100'000));
  onClientStream.await("unwritable");
  // Another stream goes on meanwhile.
  open(*client)->writeAndFlush(bufferOf("a"));
  onServerStream.await("active", 2);
  EXPECT_FALSE(blocked.isDone());
  EXPECT_EQ(onServerStream.count("read:many"), 0);

  accepted.get()->config().setAutoRead(true);
  EXPECT_EQ(outcomeOf(blocked), "ok");
  onClientStream.await("writable");
}

TEST_F(QuicStreamTest, PeerThatGivesUpReadingFailsTheBlockedWrite) {
  serverCodec.initialMaxStreamDataBidirectionalRemote(1000).streamOption(ChannelOption::kAutoRead, false);
  listenPassively();
  const Ref<QuicStreamChannel> stream = open(*connect());
  const ChannelFuture blocked = stream->writeAndFlush(patternOf(100'000));
  accepted.get()->shutdownInput(5);
  EXPECT_EQ(outcomeOf(blocked), "ChannelOutputShutdownException");
  accepted.get()->writeAndFlush(bufferOf("still"));
  onClientStream.await("read:still");
}

TEST_F(QuicStreamTest, ClosingDoesNotWaitForAPeerThatNeverReads) {
  serverCodec.streamOption(ChannelOption::kAutoRead, false);
  listenPassively();
  const Ref<QuicChannel> client = connect();
  const ChannelFuture blocked = open(*client)->writeAndFlush(patternOf(4 << 20));
  accepted.sync();
  EXPECT_EQ(outcomeOf(client->parent()->close()), "ok");
  EXPECT_EQ(outcomeOf(blocked), "ClosedChannelException");
  onServerStream.await("removed");
  EXPECT_EQ(onServerStream.count("event:ChannelInputShutdownEvent"), 0);
}

TEST_F(QuicStreamTest, StreamPastTheLimitWaitsForAnotherToClose) {
  serverCodec.initialMaxStreamsBidirectional(1);
  listen();
  const Ref<QuicChannel> client = connect();
  const Ref<QuicStreamChannel> first = open(*client);
  EXPECT_EQ(client->peerAllowedStreams(QuicStreamType::kBidirectional), 0);
  EXPECT_EQ(thrownBy([&] { open(*client); }), "QuicException: the peer allows no more streams for now");
  const int64_t changes = onClient.count("event:QuicStreamLimitChangedEvent");
  first->shutdownOutput();
  onClient.await("event:QuicStreamLimitChangedEvent", changes + 1);
  EXPECT_EQ(exchange(*client, bufferOf("b")).get(), "b");
}

TEST_F(QuicStreamTest, WhatWasWrittenBeforeTheCloseArrivesOnALossyPath) {
  const ByteBuf last = patternOf(60'000);
  serverCodec.streamHandler([&](QuicStreamChannel& stream) {
    stream.writeAndFlush(make<QuicStreamFrame>(last.slice(), true)).addListener([](const ChannelFuture& taken) {
      taken.channel().parent()->close();
    });
  });
  listen();
  relay->isLossy = true;
  addRelay();
  EXPECT_TRUE(exchange(*connect(), Unpooled::emptyBuffer()).get() == last.readableView());
}

TEST_F(QuicStreamTest, HundredMebibytesArriveIntactOnALossyPath) {
  // The echo carries each byte twice.
  constexpr int32_t kStreams = 4, kRounds = 5, kSize = 5 << 20;
  listen();
  relay->isLossy = true;
  addRelay();
  const Ref<QuicChannel> client = connect();
  for (int32_t round = 0; round < kRounds; ++round) {
    std::vector<std::pair<ByteBuf, Future<std::string>>> exchanges;
    for (int32_t i = 0; i < kStreams; ++i) {
      ByteBuf request = patternOf(kSize, round * kStreams + i);
      Future<std::string> answer = exchange(*client, request);
      exchanges.emplace_back(std::move(request), std::move(answer));
    }
    for (const auto& [request, answer] : exchanges) ASSERT_TRUE(answer.get() == request.readableView());
  }
  EXPECT_GT(relay->dropped, 5000);
  EXPECT_GT(relay->reordered, 5000);
  EXPECT_GT(relay->repeated, 2000);
  EXPECT_GT(client->collectStats().get().lost, 1000);
}

}  // namespace
}  // namespace netty::test
