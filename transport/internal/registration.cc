#include "netty_cpp/transport/internal/registration.h"

#include <algorithm>
#include <vector>

#include "netty_cpp/concurrent/internal/dispatch_scope.h"
#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/transport_steps.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty::internal {
namespace {

using Event = ChannelLifecycle::Event;

// A step of leaving must not keep the later steps from happening.
template <class Step>
void carryOnAfter(const Channel& channel, Step step) {
  static constexpr InternalLogger kLogger("netty.AbstractChannel");
  try {
    step();
  } catch (...) {
    kLogger.warn("A step of deregistering {} threw {}", channel, Throwable::current());
  }
}

Throwable refusalIn(ChannelLifecycle::State state) {
  using enum ChannelLifecycle::State;
  if (state == kCondemned || state >= kOwesInactive) return ClosedChannelException("the channel is closed");
  return IllegalStateException("the channel is registered with an event loop already");
}

}  // namespace

void Registration::start(EventLoop& loop, const ChannelPromise& promise) const {
  if (Channel& channel = unsafe_.channel(); !unsafe_.steps().isCompatible(loop)) {
    promise.tryFailure(IllegalStateException("this " + simpleTypeName(typeid(channel)) +
                                             " cannot be registered with that " + simpleTypeName(typeid(loop))));
    return;
  }
  // Under the lock, closeForcibly() finds either a channel that has a loop or one that it can condemn.
  ByteMutexLock lock(unsafe_.mutex());
  if (!unsafe_.lifecycle().advance(Event::kLoopChosen)) {
    lock.unlock();
    promise.tryFailure(refusalIn(unsafe_.lifecycle().state()));
    return;
  }
  const EventExecutor* previous = unsafe_.loopOrNull();
  if (previous == nullptr) unsafe_.tie().setLoop(loop);
  lock.unlock();
  if (previous == nullptr || previous->inEventLoop()) return handOver(loop, promise);
  // The old loop hands the channel over, so that two threads never work on the channel at once. As it changes the tie
  // itself, it also cannot mistake the new loop's count of Refs for its own.
  unsafe_.invokeLater([self = *this, loop = Ref(loop), promise] { self.handOver(*loop, promise); });
}

void Registration::handOver(EventLoop& loop, const ChannelPromise& promise) const {
  if (EventExecutor* previous = unsafe_.loopOrNull(); previous != &loop) {
    std::vector<Ref<EventExecutor>>& former = unsafe_.moves().formerLoops;
    if (std::ranges::find(former, Ref(previous)) == former.end()) former.emplace_back(*previous);
    unsafe_.tie().setLoop(loop);
  }
  if (loop.inEventLoop()) return join(loop, promise);
  try {
    loop.execute([self = *this, &loop, promise] { self.join(loop, promise); });
  } catch (...) {
    fail(promise, Throwable::current());
  }
}

void Registration::join(EventLoop& loop, const ChannelPromise& promise) const {
  const DispatchScope scope;
  if (!unsafe_.beginOperation(promise)) {
    unsafe_.lifecycle().advance(Event::kRegistrationGivenUp);
    return;
  }
  try {
    // Nothing would close a channel that came after the loop's last round of closing.
    if (loop.isShutdown()) throw RejectedExecutionException("the event loop has shut down");
    unsafe_.steps().doRegister();
    // The start of the turn is near enough for a channel's age, and spares reading the clock.
    const auto turnStart = loop.meter().turnStart();
    loop.registry().add(unsafe_.channel(), turnStart != decltype(turnStart)() ? turnStart : loop.now());
  } catch (...) {
    return fail(promise, Throwable::current());
  }
  const bool isFirst = !unsafe_.tie().hasEverJoined();
  unsafe_.tie().noteJoin();
  // This is asked before any callback, since a bind or a connect that a callback starts fires its own channelActive().
  const bool wasActive = unsafe_.channel().isActive();
  unsafe_.lifecycle().advance(Event::kJoinedLoop);
  announce(promise, isFirst, wasActive);
}

void Registration::announce(const ChannelPromise& promise, bool isFirst, bool wasActive) const {
  if (LoopMoves* moves = unsafe_.movesOrNull()) {
    for (AnyRunnable& task : std::exchange(moves->waitingTasks, {})) task();
  }
  Channel& channel = unsafe_.channel();
  ChannelPipeline& pipeline = channel.pipeline();
  // The handlers are added before the promise succeeds, since its listeners may already fire events.
  PipelineControl::runPendingCallbacks(pipeline);
  promise.trySuccess();
  pipeline.fireChannelRegistered();
  if (!wasActive || !channel.isActive()) return;
  if (isFirst) {
    pipeline.fireChannelActive();
    return;
  }
  if (channel.config().isAutoRead()) unsafe_.beginRead();
  unsafe_.forceFlush();
}

// The channel stays in kRegistering until it has closed, so nobody can register it meanwhile.
void Registration::fail(const ChannelPromise& promise, const Throwable& cause) const {
  unsafe_.closeForcibly(unsafe_.channel().newPromise().addListener(
      [promise, cause](const ChannelFuture&) { promise.tryFailure(cause); }));
}

void Registration::end(const ChannelPromise& promise) const {
  unsafe_.assertOnLoop();
  if (promise && !promise.setUncancellable()) return;
  if (!unsafe_.isRegistered()) {
    if (promise) promise.trySuccess();
    // No channelUnregistered() will come to start the teardown of this closed channel.
    if (unsafe_.isClosing()) unsafe_.invokeLater([self = *this] { self.leave(); });
    return;
  }
  // Leaving waits for a task, because the caller may be a handler, which must return before another loop can call it.
  int32_t* ending = unsafe_.isClosing() ? &unsafe_.channel().eventLoop().registry().ending() : nullptr;
  if (ending != nullptr) ++*ending;
  unsafe_.invokeLater([self = *this, promise, ending, join = unsafe_.tie().joins()] {
    if (ending != nullptr) --*ending;
    if (join == self.unsafe_.tie().joins()) self.leave();
    if (promise) promise.trySuccess();
  });
}

void Registration::leave() const {
  unsafe_.assertOnLoop();
  Channel& channel = unsafe_.channel();
  const bool wasRegistered = unsafe_.isRegistered();
  // An open channel may go to another loop as soon as it has left. A closed one stays at home for its teardown.
  bool letsGoLast = false;
  if (wasRegistered) {
    if (!unsafe_.isClosing()) unsafe_.steps().doFinishWrites();
    carryOnAfter(channel, [&] { unsafe_.steps().doDeregister(); });
    channel.eventLoop().registry().remove(channel);
    letsGoLast = unsafe_.isClosing();
    if (!letsGoLast) {
      DispatchScope::releaseLater(Ref(channel));
      unsafe_.tie().letGo(channel);
    }
  }
  if (unsafe_.lifecycle().advance(Event::kToldInactive)) {
    carryOnAfter(channel, [&] { channel.pipeline().fireChannelInactive(); });
  }
  if (wasRegistered) {
    unsafe_.lifecycle().advance(Event::kLeftLoop);
    carryOnAfter(channel, [&] { channel.pipeline().fireChannelUnregistered(); });
  } else if (unsafe_.isClosing()) {
    PipelineControl::tearDown(channel.pipeline());
  }
  if (letsGoLast) DispatchScope::defer([&channel] { channel.unsafe().tie().letGo(channel); });
}

}  // namespace netty::internal
