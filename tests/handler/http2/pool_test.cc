// Http2StreamPool against our own server, over real sockets.
#include <atomic>

#include "netty_cpp/handler/codec/http2/http2_multiplex_handler.h"
#include "netty_cpp/handler/codec/http2/pool/http2_stream_pool.h"
#include "netty_cpp/tests/handler/http2/http2_end.h"
#include "netty_cpp/tests/transport/contract/transport_fixture.h"

namespace netty::test {
namespace {

using Stream = Ref<Http2StreamChannel>;

class Http2StreamPoolTest : public LoopTest {
 protected:
  // The server allows two streams on a connection, and answers none.
  Ref<Http2StreamPool> poolOf(const Http2StreamPoolConfig& config) {
    const SocketAddress address = listen([this](Channel& ch) {
      if (++accepted == 1) channel = ch;
      if (accepted > mostAccepted) return void(ch.close());
      ch.pipeline().addLast(
          Http2FrameCodecBuilder::forServer()
              .initialSettings(Http2Settings().maxConcurrentStreams(2))
              .idleTimeout(serversIdleTimeout)
              .build(),
          make<Http2MultiplexHandler>(makeInitializer([this](Channel& stream) { recording()(stream); })));
    });
    return poolFor(address, config);
  }
  Ref<Http2StreamPool> poolFor(const SocketAddress& address, const Http2StreamPoolConfig& config = {}) {
    return make<Http2StreamPool>(client([](Channel&) {}).remoteAddress(address), config);
  }

  static Future<Stream> acquire(const Ref<Http2StreamPool>& pool) {
    return pool->acquire([](Channel&) {});
  }
  static std::string failureOf(const Future<Stream>& future) {
    EXPECT_TRUE(future.await(kTimeout));
    return future.cause() ? nameOf(future.cause()) : "none";
  }
  static Stream use(const Future<Stream>& future) {
    EXPECT_EQ(failureOf(future), "none");
    future.get()->writeAndFlush(request("/", false)).sync();
    return future.get();
  }

  Duration serversIdleTimeout;
  std::atomic<int32_t> accepted = 0;
  std::atomic<int32_t> mostAccepted = INT32_MAX;
};

TEST_F(Http2StreamPoolTest, ItFillsConnectionsToThePeersLimitAndThenQueuesAFewCallers) {
  const auto pool = poolOf({.maxConnections = 2, .maxPendingAcquires = 2});
  const Stream a = use(acquire(pool)), b = use(acquire(pool)), c = use(acquire(pool)), d = use(acquire(pool));
  EXPECT_EQ(a->parent(), b->parent());
  EXPECT_NE(b->parent(), c->parent());
  EXPECT_EQ(c->parent(), d->parent());

  const Future<Stream> cancelled = acquire(pool), first = acquire(pool);
  EXPECT_EQ(failureOf(acquire(pool)), "IllegalStateException");
  EXPECT_TRUE(cancelled.cancel());
  const Future<Stream> second = acquire(pool);
  c->close();
  EXPECT_EQ(use(first)->parent(), d->parent());
  EXPECT_FALSE(second.isDone());
  a->close();
  EXPECT_EQ(use(second)->parent(), b->parent());
  events.await("active", 6);
  EXPECT_EQ(accepted, 2);
}

TEST_F(Http2StreamPoolTest, AfterAGoAwayTheOldStreamGoesOnAndNewOnesGetAnotherConnection) {
  const auto pool = poolOf({.maxConnections = 1});
  const Stream old = use(acquire(pool)), other = use(acquire(pool));
  events.await("active", 2);
  const Future<Stream> waiting = acquire(pool);
  channel->drain();
  EXPECT_NE(use(waiting)->parent(), old->parent());
  other->close().sync();
  old->writeAndFlush(dataFrame("more")).sync();
  old->close();
  EXPECT_TRUE(old->parent()->closeFuture().await(kTimeout));
}

TEST_F(Http2StreamPoolTest, IdleAndOldConnectionsAreEvictedButNoStreamIsCut) {
  for (const Http2StreamPoolConfig& config :
       {Http2StreamPoolConfig{.idleTimeout = 50ms}, Http2StreamPoolConfig{.idleTimeout = 0s, .maxAge = 50ms}}) {
    const auto pool = poolOf(config);
    const Stream stream = use(acquire(pool));
    pool->eventLoop().schedule([] {}, 120ms).sync();
    const Stream later = use(acquire(pool));
    EXPECT_EQ(later->parent() == stream->parent(), config.maxAge == Duration());
    EXPECT_TRUE(stream->isActive());
    later->close();
    stream->close();
    EXPECT_TRUE(stream->parent()->closeFuture().await(kTimeout));
  }
}

TEST_F(Http2StreamPoolTest, AServerEndsItsIdleConnectionsAndKeepsTheBusyOneBetweenThem) {
  serversIdleTimeout = 200ms;
  const auto pool = poolOf({.maxStreamsPerConnection = 1});
  const Stream a = use(acquire(pool)), busy = use(acquire(pool)), c = use(acquire(pool));
  a->close();
  c->close();
  EXPECT_TRUE(a->parent()->closeFuture().await(kTimeout));
  EXPECT_TRUE(c->parent()->closeFuture().await(kTimeout));
  EXPECT_TRUE(busy->isActive());
  use(acquire(pool));
}

TEST_F(Http2StreamPoolTest, AFailedFurtherConnectionLeavesTheCallersWaitingForTheFirst) {
  mostAccepted = 1;
  const auto pool = poolOf({});
  const Stream a = use(acquire(pool)), b = use(acquire(pool));
  const Future<Stream> waiting = acquire(pool);
  pool->eventLoop().schedule([] {}, 50ms).sync();
  a->close();
  EXPECT_EQ(use(waiting)->parent(), b->parent());
}

TEST_F(Http2StreamPoolTest, CallersHearWhyThereIsNoStream) {
  const Ref<Channel> gone = server(echoing()).bind(transport.freeAddress()).sync().channel();
  const auto refused = poolFor(gone->localAddress());
  gone->close().sync();
  EXPECT_EQ(failureOf(acquire(refused)), "ConnectException");
  const SocketAddress mute = listen(recording());
  const auto impatient = poolFor(mute, {.connectTimeout = 20ms}), hasty = poolFor(mute, {.acquireTimeout = 20ms});
  EXPECT_EQ(failureOf(acquire(impatient)), "ConnectTimeoutException");
  EXPECT_EQ(failureOf(acquire(hasty)), "TimeoutException");
  EXPECT_THROW(poolFor(mute, {.maxConnections = 0}), IllegalArgumentException);
}

TEST_F(Http2StreamPoolTest, ClosingFailsTheCallersAndWaitsForTheStreams) {
  const auto pool = poolOf({.maxConnections = 1, .maxStreamsPerConnection = 1});
  const Stream stream = use(acquire(pool));
  const Future<Stream> waiting = acquire(pool);
  const Future<void> closed = pool->closeAsync();
  EXPECT_EQ(failureOf(waiting), "IllegalStateException");
  EXPECT_EQ(failureOf(acquire(pool)), "IllegalStateException");
  stream->writeAndFlush(dataFrame("more")).sync();
  EXPECT_FALSE(closed.isDone());
  stream->close();
  EXPECT_TRUE(closed.await(kTimeout));
  EXPECT_FALSE(stream->parent()->isOpen());
}

}  // namespace
}  // namespace netty::test
