// Binding, connecting and closing.
#include "fmt/core.h"
#include "netty_cpp/concurrent/dispatch_scope.h"
#include "netty_cpp/concurrent/global_event_executor.h"
#include "netty_cpp/transport/abstract_channel.h"
#include "netty_cpp/transport/abstract_unsafe_rare.h"
#include "netty_cpp/transport/channel_exceptions.h"

namespace netty {

void AbstractUnsafe::bind(const SocketAddress& localAddress, const ChannelPromise& promise) {
  if (!begin(promise)) return;
  const bool wasActive = channel_.isActive();
  try {
    channel_.doBind(localAddress);
  } catch (...) {
    promise.tryFailure(Throwable::current());
    return;
  }
  if (!wasActive && channel_.isActive()) invokeLater([this] { channel_.pipeline().fireChannelActive(); });
  promise.trySuccess();
}

void AbstractUnsafe::connect(const SocketAddress& remoteAddress, const SocketAddress& localAddress,
                             const ChannelPromise& promise) {
  assertOnLoop();
  if (promise.isDone()) return;  // It stays cancellable while the peer has not answered.
  if (!channel_.isOpen()) {
    promise.tryFailure(closedException());
    return;
  }
  if (rare_ && rare_->connectPromise) {
    promise.tryFailure(ConnectionPendingException("the channel is connecting already"));
    return;
  }
  const bool wasActive = channel_.isActive();
  try {
    if (!channel_.doConnect(remoteAddress, localAddress)) return watchConnect(remoteAddress, promise);
  } catch (...) {
    takeConnectPromise();
    promise.tryFailure(Throwable::current());
    if (!wasActive) close(voidPromise());
    return;
  }
  completeConnect(promise, wasActive);
}

void AbstractUnsafe::watchConnect(const SocketAddress& remoteAddress, const ChannelPromise& promise) {
  rare().connectPromise = promise;
  if (const int32_t millis = channel_.config().getConnectTimeoutMillis(); millis > 0) {
    const auto expire = [this, keep = Ref(channel_), remoteAddress, millis] {
      invokeLater([this, remoteAddress, millis] {
        finishConnect(
            ConnectTimeoutException(fmt::format("connection timed out after {} ms: {}", millis, remoteAddress)));
      });
    };
    rare_->connectTimeout = channel_.executor().schedule(expire, std::chrono::milliseconds(millis));
  }
  internal::addTidyingListener(promise, [](const ChannelFuture& future) {
    if (future.isCancelled()) future.channel().unsafe().closeForcibly(future.channel().voidPromise());
  });
}

ChannelPromise AbstractUnsafe::takeConnectPromise() {
  if (!rare_) return {};
  if (const ScheduledFuture timeout = std::exchange(rare_->connectTimeout, {})) timeout.cancel();
  return std::exchange(rare_->connectPromise, {});
}

void AbstractUnsafe::finishConnect(const Throwable& failure) {
  const ChannelPromise promise = takeConnectPromise();
  if (!promise) return;
  if (!failure) return completeConnect(promise, false);
  promise.tryFailure(failure);
  close(voidPromise());
}

void AbstractUnsafe::completeConnect(const ChannelPromise& promise, bool wasActive) {
  // Asked first: a listener may close the channel, and it has been active all the same.
  const bool isActive = channel_.isActive();
  const bool cancelled = !promise.trySuccess();
  if (!wasActive && isActive) channel_.pipeline().fireChannelActive();
  if (cancelled) close(voidPromise());
}

void AbstractUnsafe::disconnect(const ChannelPromise& promise) {
  if (!begin(promise)) return;
  const bool wasActive = channel_.isActive();
  try {
    channel_.doDisconnect();
  } catch (...) {
    promise.tryFailure(Throwable::current());
    return;
  }
  if (wasActive && !channel_.isActive()) invokeLater([this] { channel_.pipeline().fireChannelInactive(); });
  promise.trySuccess();
}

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

  const bool wasActive = channel_.isActive();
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

  if (!inFlush_) return deregister(voidPromise(), wasActive);
  invokeLater([this, wasActive] { deregister(voidPromise(), wasActive); });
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
