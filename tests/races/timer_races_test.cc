// A handler's timer that comes due after its channel has moved to another loop.
#include "netty_cpp/tests/handler/ssl/tls_pair.h"
#include "netty_cpp/tests/races/race.h"
#include "netty_cpp/tests/support/latch.h"
#include "netty_cpp/transport/internal/handler_timer.h"

namespace netty::test {
namespace {

EventLoop& loopBeside(Channel& channel, EventLoopGroup& two) {
  EventLoop& first = two.next();
  return &first == &channel.eventLoop() ? two.next() : first;
}

TEST_P(Races, AHandlersTimerFollowsItsChannel) {
  group = transport.newGroup(2);
  connectPeer([](Channel& ch) { ch.pipeline().addLast("timed", make<ChannelInboundHandlerAdapter>()); });
  EventLoop& other = loopBeside(*channel, *group);
  const Ref<Context> ctx = channel->pipeline().context("timed");
  const Promise<bool> ranOnOther = other.newPromise<bool>();
  onLoop([&] {
    channel->deregister().addListener([&](const ChannelFuture&) {
      internal::scheduleFor(*ctx, [&other, ranOnOther] { ranOnOther.setSuccess(other.inEventLoop()); }, 0s);
      other.registerChannel(channel);
    });
  });
  EXPECT_TRUE(ranOnOther.get());
}

TEST_P(Races, AHandshakeTimesOutOnlyOnceItsNewLoopIsFree) {
  group = transport.newGroup(2);
  connectPeer([](Channel&) {});
  EventLoop& old = channel->eventLoop();
  EventLoop& other = loopBeside(*channel, *group);
  const Ref<SslHandler> ssl = handlerOf(serverBuilder().build());
  ssl->setHandshakeTimeout(50ms);
  Latch release, overdue;
  const Future<bool> held = other.submit([&] { return release.await(); });
  bool doneBeforeMove = false;
  onLoop([&] {
    channel->pipeline().addLast(ssl);
    channel->deregister().addListener([&](const ChannelFuture&) {
      doneBeforeMove = ssl->handshakeFuture().isDone();
      other.registerChannel(channel);
      old.schedule([&] { overdue.countDown(); }, 50ms);
    });
  });
  overdue.await();
  EXPECT_EQ(ssl->handshakeFuture().isDone(), doneBeforeMove);
  release.countDown();
  held.sync();
  EXPECT_EQ(outcomeOf(channel->closeFuture()), "ok");
  EXPECT_TRUE(ssl->handshakeFuture().cause().is<SslHandshakeTimeoutException>());
}

}  // namespace
}  // namespace netty::test
