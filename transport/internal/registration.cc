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

struct Registration::Moves {
  std::vector<AnyRunnable> waitingTasks;
  // Another thread may still be looking at a loop that the channel has left.
  std::vector<Ref<EventExecutor>> formerLoops;
};

Registration::Registration(ChannelUnsafe& unsafe) : unsafe_(unsafe) {}

Registration::~Registration() { Ref<EventExecutor>::adopt(loopOrNull()).reset(); }

Channel& Registration::channel() const { return unsafe_.channel(); }

Registration::Moves& Registration::moves() {
  if (!moves_) moves_ = std::make_unique<Moves>();
  return *moves_;
}

void Registration::start(EventLoop& loop, const ChannelPromise& promise) {
  if (Channel& channel = unsafe_.channel(); !unsafe_.steps().isCompatible(loop)) {
    promise.tryFailure(IllegalStateException("this " + simpleTypeName(typeid(channel)) +
                                             " cannot be registered with that " + simpleTypeName(typeid(loop))));
    return;
  }
  // Under the lock, closeForcibly() finds either a channel that has a loop or one that it can condemn.
  MutexLock lock(unsafe_.mutex());
  if (!unsafe_.lifecycle().advance(Event::kLoopChosen)) {
    lock.unlock();
    promise.tryFailure(refusalIn(unsafe_.lifecycle().state()));
    return;
  }
  const EventExecutor* previous = loopOrNull();
  if (previous == nullptr) loop_.store(Ref<EventExecutor>(loop).detach(), std::memory_order_release);
  lock.unlock();
  if (previous == nullptr || previous->inEventLoop()) return handOver(loop, promise);
  // The old loop hands the channel over, so that two threads never work on the channel at once.
  unsafe_.invokeLater([this, loop = Ref(loop), promise] { handOver(*loop, promise); });
}

void Registration::handOver(EventLoop& loop, const ChannelPromise& promise) {
  if (EventExecutor* previous = loopOrNull(); previous != &loop) {
    std::vector<Ref<EventExecutor>>& former = moves().formerLoops;
    if (std::ranges::find(former, Ref(previous)) == former.end()) former.emplace_back(*previous);
    Ref<EventExecutor>::adopt(loop_.exchange(Ref<EventExecutor>(loop).detach())).reset();
  }
  if (loop.inEventLoop()) return join(promise);
  try {
    loop.execute([this, promise] { join(promise); });
  } catch (...) {
    fail(promise, Throwable::current());
  }
}

void Registration::join(const ChannelPromise& promise) {
  const DispatchScope scope;
  if (!unsafe_.beginOperation(promise)) {
    unsafe_.lifecycle().advance(Event::kRegistrationGivenUp);
    return;
  }
  try {
    EventLoop& loop = channel().eventLoop();
    // Nothing would close a channel that came after the loop's last round of closing.
    if (loop.isShutdown()) throw RejectedExecutionException("the event loop has shut down");
    unsafe_.steps().doRegister();
    // The start of the turn is near enough for a channel's age, and spares reading the clock.
    const auto turnStart = loop.meter().turnStart();
    loop.registry().add(*this, turnStart != decltype(turnStart)() ? turnStart : loop.now());
  } catch (...) {
    return fail(promise, Throwable::current());
  }
  const bool isFirst = joins_++ == 0;
  // This is asked before any callback, since a bind or a connect that a callback starts fires its own channelActive().
  const bool wasActive = channel().isActive();
  unsafe_.lifecycle().advance(Event::kJoinedLoop);
  announce(promise, isFirst, wasActive);
}

void Registration::announce(const ChannelPromise& promise, bool isFirst, bool wasActive) {
  if (moves_) {
    for (AnyRunnable& task : std::exchange(moves_->waitingTasks, {})) task();
  }
  ChannelPipeline& pipeline = channel().pipeline();
  // The handlers are added before the promise succeeds, since its listeners may already fire events.
  PipelineControl::runPendingCallbacks(pipeline);
  promise.trySuccess();
  pipeline.fireChannelRegistered();
  if (!wasActive || !channel().isActive()) return;
  if (isFirst) {
    pipeline.fireChannelActive();
    return;
  }
  if (channel().config().isAutoRead()) unsafe_.beginRead();
  unsafe_.forceFlush();
}

// The channel stays in kRegistering until it has closed, so nobody can register it meanwhile.
void Registration::fail(const ChannelPromise& promise, const Throwable& cause) {
  unsafe_.closeForcibly(
      channel().newPromise().addListener([promise, cause](const ChannelFuture&) { promise.tryFailure(cause); }));
}

void Registration::invokeAfterJoining(AnyRunnable task) {
  unsafe_.assertOnLoop();
  moves().waitingTasks.push_back(std::move(task));
}

void Registration::dropWaitingTasks() {
  unsafe_.assertOnLoop();
  if (moves_) std::exchange(moves_->waitingTasks, {}).clear();
}

void Registration::end(const ChannelPromise& promise) {
  unsafe_.assertOnLoop();
  if (!promise.setUncancellable()) return;
  if (!unsafe_.isRegistered()) {
    promise.trySuccess();
    // No channelUnregistered() will come to start the teardown of this closed channel.
    if (unsafe_.isClosing()) unsafe_.invokeLater([this] { leave(); });
    return;
  }
  // Leaving waits for a task, because the caller may be a handler, which must return before another loop can call it.
  unsafe_.invokeLater([this, promise, join = joins_.load()] {
    if (join == joins_) leave();
    promise.trySuccess();
  });
}

void Registration::leave() {
  unsafe_.assertOnLoop();
  Channel& channel = unsafe_.channel();
  const bool wasRegistered = unsafe_.isRegistered();
  if (wasRegistered) {
    if (!unsafe_.isClosing()) unsafe_.steps().doFinishWrites();
    carryOnAfter(channel, [&] { unsafe_.steps().doDeregister(); });
    channel.eventLoop().registry().remove(*this);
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
}

}  // namespace netty::internal
