#include "netty_cpp/transport/internal/connector.h"

#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/internal/channel_timer.h"
#include "netty_cpp/transport/transport_steps.h"
#include "netty_cpp/util/format.h"

namespace netty::internal {

// Unlike the promises of other operations, this one stays cancellable for as long as the peer has not answered.
void Connector::connect(const SocketAddress& remoteAddress, const SocketAddress& localAddress,
                        const ChannelPromise& promise) {
  unsafe_.assertOnLoop();
  if (promise.isDone()) return;
  if (!unsafe_.channel().isOpen()) {
    promise.tryFailure(unsafe_.closedException());
    return;
  }
  if (promise_) {
    promise.tryFailure(ConnectionPendingException("the channel is connecting already"));
    return;
  }
  promise_ = promise;
  remoteAddress_ = remoteAddress;
  wasActive_ = unsafe_.channel().isActive();
  addTidyingListener(promise, [](const ChannelFuture& future) {
    if (future.isCancelled()) future.channel().unsafe().closeForcibly(future.channel().voidPromise());
  });
  if (!promise_) return;  // Another thread has cancelled the connect, and the listener has closed the channel.
  try {
    if (!unsafe_.steps().doConnect(remoteAddress, localAddress)) return startTimeout();
  } catch (...) {
    return fail(Throwable::current(), Failed::kHere);
  }
  succeed();
}

void Connector::startTimeout() {
  const int32_t millis = unsafe_.channel().config().getConnectTimeoutMillis();
  if (millis == 0) return;
  const auto expire = [this, millis] {
    fail(ConnectTimeoutException(fmt::format("connection timed out after {} ms: {}", millis, remoteAddress_)),
         Failed::kHere);
  };
  timeout_ = scheduleFor(unsafe_.channel(), expire, std::chrono::milliseconds(millis));
}

void Connector::finish(const Throwable& failure) {
  unsafe_.assertOnLoop();
  if (promise_) failure ? fail(failure, Failed::kAtThePeer) : succeed();
}

void Connector::abort() {
  unsafe_.assertOnLoop();
  if (const ChannelPromise promise = takePromise()) promise.tryFailure(unsafe_.closedException());
}

void Connector::succeed() {
  Channel& channel = unsafe_.channel();
  // This is asked first, because a listener may close the channel, which has then been active all the same.
  const bool becameActive = !wasActive_ && channel.isActive();
  const bool cancelled = !takePromise().trySuccess();
  if (becameActive) channel.pipeline().fireChannelActive();
  if (cancelled) unsafe_.close(channel.voidPromise());
}

void Connector::fail(const Throwable& failure, Failed where) {
  unsafe_.assertOnLoop();
  const bool wasActive = wasActive_;
  const ChannelPromise promise = takePromise();
  if (retries_ && !promise.isDone() && resetForAnotherAttempt()) {
    promise.tryFailure(failure);
    return;
  }
  // As in Java, the listeners of a connect that the peer refused find the channel closed.
  if (where == Failed::kAtThePeer) unsafe_.steps().doClose();
  promise.tryFailure(failure);
  if (!wasActive) unsafe_.close(unsafe_.channel().voidPromise());
}

bool Connector::resetForAnotherAttempt() noexcept {
  try {
    return unsafe_.steps().doResetConnect();
  } catch (...) {
    return false;  // The failure of the connect says more than the failure to make a new socket.
  }
}

ChannelPromise Connector::takePromise() {
  if (const ScheduledFuture timeout = std::exchange(timeout_, {})) timeout.cancel();
  return std::exchange(promise_, {});
}

}  // namespace netty::internal
