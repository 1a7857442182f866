// Closing.
#include "netty_cpp/concurrent/global_event_executor.h"
#include "netty_cpp/concurrent/internal/dispatch_scope.h"
#include "netty_cpp/transport/abstract_channel.h"
#include "netty_cpp/transport/abstract_unsafe_rare.h"
#include "netty_cpp/transport/internal/channel_future_state.h"
#include "netty_cpp/transport/internal/channel_timer.h"
#include "netty_cpp/transport/internal/read_gate.h"

namespace netty {
namespace {

// How often within its timeout closeAfterFlush() looks for progress.
constexpr int32_t kStallChecks = 10;

}  // namespace

void AbstractUnsafe::closeForcibly(const ChannelPromise& promise) {
  std::unique_lock lock(channel_.mutex_);
  const EventExecutor* loop = channel_.executorOrNull();
  if (loop == nullptr) endedWithoutLoop_ = true;
  lock.unlock();
  if (loop != nullptr && !loop->inEventLoop()) return invokeLater([this, promise] { close(promise); });
  const internal::DispatchScope scope;
  close(promise);
}

void AbstractUnsafe::close(const ChannelPromise& promise) { close(promise, {}); }

void AbstractUnsafe::close(const ChannelPromise& promise, const Throwable& writeFailure) {
  assertOnLoop();
  if (!promise.setUncancellable()) return;
  if (!inFlush_ && !isClosing()) channel_.doFinishWrites();
  if (closing_.exchange(true)) {
    if (promise.isVoid()) return;
    const ChannelFuture closed = closeFuture();
    if (closed.isDone()) {
      promise.trySuccess();
    } else {
      closed.addListener([promise](const ChannelFuture&) { promise.trySuccess(); });
    }
    return;
  }

  owesInactive_ = channel_.isActive() && registrations_ > 0;
  outboundBuffer_.refuseWrites();
  AnyRunnable blockingPart;
  Throwable failure;
  try {
    blockingPart = channel_.prepareToClose();
    channel_.doClose();
  } catch (...) {
    failure = Throwable::current();
  }
  if (const ChannelPromise connecting = takeConnectPromise()) connecting.tryFailure(closedException());
  if (rare_) {
    if (const ScheduledFuture timer = std::exchange(rare_->stallTimer, {})) timer.cancel();
    std::exchange(rare_->afterRegistration, {}).clear();
  }
  if (blockingPart) {
    GlobalEventExecutor::instance().executeCleanup([this, promise, failure, run = std::move(blockingPart)]() mutable {
      run();
      completeClose(promise, failure);
    });
  } else {
    completeClose(promise, failure);
  }
  if (outboundBuffer_.hasMessages()) {
    const Throwable closed = closedException();
    outboundBuffer_.failAll(writeFailure ? writeFailure : closed, closed);
  }

  if (!inFlush_) return deregister(voidPromise());
  invokeLater([this] { deregister(voidPromise()); });
}

void AbstractUnsafe::completeClose(const ChannelPromise& promise, const Throwable& failure) {
  std::unique_lock lock(channel_.mutex_);
  closed_ = true;
  const ChannelPromise closePromise = std::move(closePromise_);
  lock.unlock();
  if (closePromise) {
    internal::stateOf(closePromise).ownChannel();
    closePromise.trySuccess();
  }
  failure ? promise.tryFailure(failure) : promise.trySuccess();
}

ChannelFuture AbstractUnsafe::closeFuture() {
  const std::lock_guard lock(channel_.mutex_);
  if (closed_) return channel_.newSucceededFuture();
  if (!closePromise_) {
    closePromise_ = channel_.newPromise();
    closePromise_.setUncancellable();
    // Otherwise the two would keep each other alive. A channel closes before it is destroyed, even if it is dropped.
    internal::stateOf(closePromise_).disownChannel();
  }
  return closePromise_;
}

// Input that still waits for a handler on another executor counts too, since its replies have yet to be written.
bool AbstractUnsafe::hasFlushedWork() const {
  if (outboundBuffer_.isClosed()) return false;
  return !outboundBuffer_.isEmpty() || flushedHolders_ > 0 || queuedInput() > 0;
}

void AbstractUnsafe::closeAfterFlush(Duration timeout) {
  assertOnLoop();
  // This comes first, so that another thread whose work ends from now on tells the loop.
  closesAfterFlush_ = true;
  const bool neverLeftLoop = readGateOrNull() == nullptr || !readGateOrNull()->hasEverQueuedInput();
  if (timeout == Duration() || (neverLeftLoop && !hasFlushedWork())) return close(voidPromise());
  outboundBuffer_.takeProgress();
  watchForStall(timeout / kStallChecks, kStallChecks);
  checkFlushLater();
}

// The check is a task, so that it comes after the writes that other threads have queued, and after those that listeners
// are about to make.
void AbstractUnsafe::checkFlushLater() {
  invokeLater([this] {
    if (isClosing() || hasFlushedWork()) return;
    invokeLater([this] {
      if (!hasFlushedWork()) close(voidPromise());
    });
  });
}

int64_t AbstractUnsafe::queuedInput() const {
  const internal::ReadGate* gate = readGateOrNull();
  return gate != nullptr ? gate->queuedInput() : 0;
}

void AbstractUnsafe::watchForStall(Duration period, int32_t checksLeft) {
  if (isClosing()) return;
  const auto check = [this, period, checksLeft] {
    // A socket counts as writable only once a third of its buffer is free, which can take a slow reader too long.
    forceFlush();
    // A handler on another executor may take as long as it needs. The timeout is for the peer.
    const bool waitsForHandler = outboundBuffer_.isEmpty() && queuedInput() > 0;
    if (outboundBuffer_.takeProgress() || waitsForHandler) return watchForStall(period, kStallChecks);
    checksLeft > 1 ? watchForStall(period, checksLeft - 1) : close(voidPromise());
  };
  try {
    rare().stallTimer = internal::scheduleFor(channel_, check, period);
  } catch (const RejectedExecutionException&) {
    close(voidPromise());
  }
}

}  // namespace netty
