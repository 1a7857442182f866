// Binding, connecting and disconnecting.
#include "netty_cpp/transport/abstract_channel.h"
#include "netty_cpp/transport/abstract_unsafe_rare.h"
#include "netty_cpp/transport/channel_exceptions.h"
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

void AbstractUnsafe::setConnectCandidates(std::vector<SocketAddress> addresses) {
  rare().connectCandidates.assign(addresses.rbegin(), addresses.rend());
}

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
  // A handler may have changed the address, as one for a proxy does.
  if (state.connectCandidates.empty() || state.connectCandidates.back() != remoteAddress) {
    state.connectCandidates = {remoteAddress};
  }
  state.connectPromise = promise;
  state.connectFrom = localAddress;
  state.activeBeforeConnect = channel_.isActive();
  internal::addTidyingListener(promise, [](const ChannelFuture& future) {
    if (future.isCancelled()) future.channel().unsafe().closeForcibly(future.channel().voidPromise());
  });
  if (state.connectPromise) attemptConnect(remoteAddress, false);
}

void AbstractUnsafe::attemptConnect(const SocketAddress& remoteAddress, bool isRetry) {
  try {
    if (isRetry && !channel_.doResetConnect()) {
      rare_->connectCandidates.resize(1);
      rare_->firstConnectError.rethrow();
    }
    if (!channel_.doConnect(remoteAddress, rare_->connectFrom)) return startConnectTimeout(remoteAddress);
  } catch (...) {
    return connectFailed(Throwable::current(), true);
  }
  completeConnect();
}

void AbstractUnsafe::startConnectTimeout(const SocketAddress& remoteAddress) {
  const int32_t millis = channel_.config().getConnectTimeoutMillis();
  if (millis == 0) return;
  // The timer stays on this loop, even if the channel moves to another.
  const auto expire = [this, keep = Ref(channel_), remoteAddress, millis] {
    invokeLater([this, remoteAddress, millis] {
      if (!rare_->connectPromise || rare_->connectCandidates.back() != remoteAddress) return;
      connectFailed(ConnectTimeoutException(fmt::format("connection timed out after {} ms: {}", millis, remoteAddress)),
                    true);
    });
  };
  rare_->connectTimeout = channel_.executor().schedule(expire, std::chrono::milliseconds(millis));
}

void AbstractUnsafe::finishConnect(const Throwable& failure) {
  if (rare_ && rare_->connectPromise) failure ? connectFailed(failure, false) : completeConnect();
}

void AbstractUnsafe::connectFailed(const Throwable& failure, bool isOurOwn) {
  Rare& state = *rare_;
  if (!state.firstConnectError) state.firstConnectError = failure;
  state.connectCandidates.pop_back();
  if (!state.connectCandidates.empty() && !state.connectPromise.isDone()) {
    if (const ScheduledFuture timeout = std::exchange(state.connectTimeout, {})) timeout.cancel();
    return attemptConnect(SocketAddress(state.connectCandidates.back()), true);
  }
  // The first address was the best, so its failure says the most.
  const Throwable cause = state.firstConnectError;
  const bool wasActive = state.activeBeforeConnect;
  const ChannelPromise promise = takeConnectPromise();
  // As in Java, the listeners of a connect that the peer refused find the channel closed.
  if (!isOurOwn) channel_.doClose();
  promise.tryFailure(cause);
  if (!wasActive) close(voidPromise());
}

ChannelPromise AbstractUnsafe::takeConnectPromise() {
  if (!rare_) return {};
  if (const ScheduledFuture timeout = std::exchange(rare_->connectTimeout, {})) timeout.cancel();
  rare_->connectCandidates = std::vector<SocketAddress>();
  rare_->firstConnectError = {};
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
