// How a channel joins and leaves a loop.
#include <algorithm>

#include "netty_cpp/concurrent/internal/dispatch_scope.h"
#include "netty_cpp/transport/abstract_channel.h"
#include "netty_cpp/transport/abstract_unsafe_rare.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty {
namespace {

constexpr InternalLogger kLogger("netty.AbstractChannel");

// A step of leaving must not keep the later ones from happening.
template <class Step>
void carryOnAfter(const Channel& channel, Step step) {
  try {
    step();
  } catch (...) {
    kLogger.warn("A step of deregistering {} threw {}", channel, Throwable::current());
  }
}

}  // namespace

void AbstractUnsafe::registerChannel(EventLoop& loop, const ChannelPromise& promise) {
  if (!channel_.isCompatible(loop)) {
    promise.tryFailure(IllegalStateException("a " + internal::simpleTypeName(typeid(channel_)) +
                                             " cannot be registered with a " + internal::simpleTypeName(typeid(loop))));
    return;
  }
  std::unique_lock lock(channel_.mutex_);
  if (registering_ || isRegistered() || endedWithoutLoop_) {
    const Throwable refusal = endedWithoutLoop_
                                  ? Throwable(ClosedChannelException("the channel is closed"))
                                  : IllegalStateException("the channel is registered with an event loop already");
    lock.unlock();
    promise.tryFailure(refusal);
    return;
  }
  registering_ = true;
  const EventExecutor* previous = channel_.executorOrNull();
  if (previous == nullptr) {
    firstLoop_ = loop;
    channel_.executor_.store(&loop, std::memory_order_release);
  }
  lock.unlock();
  if (previous == nullptr || previous->inEventLoop()) return moveTo(loop, promise);
  // The old loop hands the channel over, so that two threads never work on it at once.
  invokeLater([this, loop = Ref(loop), promise] { moveTo(*loop, promise); });
}

void AbstractUnsafe::moveTo(EventLoop& loop, const ChannelPromise& promise) {
  if (channel_.executorOrNull() != &loop) {
    std::vector<Ref<EventLoop>>& known = rare().laterLoops;
    if (std::find(known.begin(), known.end(), Ref(loop)) == known.end()) known.emplace_back(loop);
    const std::lock_guard lock(channel_.mutex_);
    channel_.executor_.store(&loop, std::memory_order_release);
  }
  if (loop.inEventLoop()) return register0(promise);
  try {
    loop.execute([this, promise] { register0(promise); });
  } catch (...) {
    failRegistration(promise, Throwable::current());
  }
}

void AbstractUnsafe::register0(const ChannelPromise& promise) {
  const internal::DispatchScope scope;
  const auto endRegistering = [this] {
    const std::lock_guard lock(channel_.mutex_);
    registering_ = false;
  };
  if (!begin(promise)) return endRegistering();
  try {
    EventLoop& loop = channel_.eventLoop();
    // Nothing would close a channel that came after the loop's last round of closing.
    if (loop.isShutdown()) throw RejectedExecutionException("the event loop has shut down");
    channel_.doRegister();
    loop.addChannel(*this);
  } catch (...) {
    return failRegistration(promise, Throwable::current());
  }
  const bool isFirst = registrations_++ == 0;
  // A bind or a connect that the callbacks below start fires its own channelActive().
  const bool wasActive = channel_.isActive();
  registered_.store(true, std::memory_order_release);
  endRegistering();

  if (rare_) {
    for (AnyRunnable& task : std::exchange(rare_->afterRegistration, {})) task();
  }
  // Before the promise, whose listeners may already fire events.
  channel_.pipeline().runPendingCallbacks();
  promise.trySuccess();
  channel_.pipeline().fireChannelRegistered();
  if (!wasActive || !channel_.isActive()) return;
  if (isFirst) {
    channel_.pipeline().fireChannelActive();
    return;
  }
  if (channel_.config().isAutoRead()) beginRead();
  forceFlush();
}

void AbstractUnsafe::invokeAfterRegistration(AnyRunnable task) { rare().afterRegistration.push_back(std::move(task)); }

void AbstractUnsafe::failRegistration(const ChannelPromise& promise, const Throwable& cause) {
  // `registering_` stays set: the channel is on its way out.
  closeForcibly(
      channel_.newPromise().addListener([promise, cause](const ChannelFuture&) { promise.tryFailure(cause); }));
}

void AbstractUnsafe::deregister(const ChannelPromise& promise) {
  assertOnLoop();
  if (!promise.setUncancellable()) return;
  if (!isRegistered()) {
    promise.trySuccess();
    // No channelUnregistered will come to start the teardown.
    if (isClosing()) invokeLater([this] { deregister0(); });
    return;
  }
  // Later, because the caller may be a handler, which must return before another loop can call it.
  invokeLater([this, promise, registration = registrations_.load()] {
    if (registration == registrations_) deregister0();
    promise.trySuccess();
  });
}

void AbstractUnsafe::deregister0() {
  const auto fireOwedInactive = [this] {
    if (std::exchange(owesInactive_, false)) carryOnAfter(channel_, [&] { channel_.pipeline().fireChannelInactive(); });
  };
  if (!isRegistered()) {
    fireOwedInactive();
    if (isClosing()) channel_.pipeline().tearDown();
    return;
  }
  if (!isClosing()) channel_.doFinishWrites();
  carryOnAfter(channel_, [&] { channel_.doDeregister(); });
  channel_.eventLoop().removeChannel(*this);
  fireOwedInactive();
  registered_.store(false, std::memory_order_release);
  carryOnAfter(channel_, [&] { channel_.pipeline().fireChannelUnregistered(); });
}

}  // namespace netty
