// Closing.
#include "netty_cpp/concurrent/dispatch_scope.h"
#include "netty_cpp/concurrent/global_event_executor.h"
#include "netty_cpp/transport/abstract_channel.h"
#include "netty_cpp/transport/abstract_unsafe_rare.h"

namespace netty {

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
  if (closePromise) closePromise.trySuccess();
  failure ? promise.tryFailure(failure) : promise.trySuccess();
}

ChannelFuture AbstractUnsafe::closeFuture() {
  const std::lock_guard lock(channel_.mutex_);
  if (closed_) return channel_.newSucceededFuture();
  if (!closePromise_) {
    closePromise_ = channel_.newPromise();
    closePromise_.setUncancellable();
  }
  return closePromise_;
}

}  // namespace netty
