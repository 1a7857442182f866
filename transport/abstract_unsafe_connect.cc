// Binding, connecting and disconnecting.
#include "netty_cpp/transport/abstract_channel.h"
#include "netty_cpp/transport/abstract_unsafe_rare.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/internal/channel_timer.h"
#include "netty_cpp/util/format.h"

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

void AbstractUnsafe::setRetriesConnect(bool retries) { rare().retriesConnect = retries; }

void AbstractUnsafe::connect(const SocketAddress& remoteAddress, const SocketAddress& localAddress,
                             const ChannelPromise& promise) {
  assertOnLoop();
  if (promise.isDone()) return;  // It stays cancellable while the peer has not answered.
  if (!channel_.isOpen()) {
    promise.tryFailure(closedException());
    return;
  }
  Rare& state = rare();
  if (state.connectPromise) {
    promise.tryFailure(ConnectionPendingException("the channel is connecting already"));
    return;
  }
  state.connectPromise = promise;
  state.activeBeforeConnect = channel_.isActive();
  internal::addTidyingListener(promise, [](const ChannelFuture& future) {
    if (future.isCancelled()) future.channel().unsafe().closeForcibly(future.channel().voidPromise());
  });
  if (!state.connectPromise) return;
  try {
    if (!channel_.doConnect(remoteAddress, localAddress)) return startConnectTimeout(remoteAddress);
  } catch (...) {
    return connectFailed(Throwable::current(), true);
  }
  completeConnect();
}

void AbstractUnsafe::startConnectTimeout(const SocketAddress& remoteAddress) {
  const int32_t millis = channel_.config().getConnectTimeoutMillis();
  if (millis == 0) return;
  const auto expire = [this, remoteAddress, millis] {
    connectFailed(ConnectTimeoutException(fmt::format("connection timed out after {} ms: {}", millis, remoteAddress)),
                  true);
  };
  rare_->connectTimeout = internal::scheduleFor(channel_, expire, std::chrono::milliseconds(millis));
}

void AbstractUnsafe::finishConnect(const Throwable& failure) {
  if (rare_ && rare_->connectPromise) failure ? connectFailed(failure, false) : completeConnect();
}

void AbstractUnsafe::connectFailed(const Throwable& failure, bool isOurOwn) {
  const bool wasActive = rare_->activeBeforeConnect;
  const ChannelPromise promise = takeConnectPromise();
  if (rare_->retriesConnect && !promise.isDone() && resetForAnotherConnect()) {
    promise.tryFailure(failure);
    return;
  }
  // As in Java, the listeners of a connect that the peer refused find the channel closed.
  if (!isOurOwn) channel_.doClose();
  promise.tryFailure(failure);
  if (!wasActive) close(voidPromise());
}

bool AbstractUnsafe::resetForAnotherConnect() noexcept {
  try {
    return channel_.doResetConnect();
  } catch (...) {
    return false;  // The failure of the connect says more than that of the new socket.
  }
}

ChannelPromise AbstractUnsafe::takeConnectPromise() {
  if (!rare_) return {};
  if (const ScheduledFuture timeout = std::exchange(rare_->connectTimeout, {})) timeout.cancel();
  return std::exchange(rare_->connectPromise, {});
}

void AbstractUnsafe::completeConnect() {
  // Asked first: a listener may close the channel, and it has been active all the same.
  const bool becameActive = !rare_->activeBeforeConnect && channel_.isActive();
  const bool cancelled = !takeConnectPromise().trySuccess();
  if (becameActive) channel_.pipeline().fireChannelActive();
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

}  // namespace netty
