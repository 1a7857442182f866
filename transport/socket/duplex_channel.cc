#include "netty_cpp/transport/socket/duplex_channel.h"

#include "netty_cpp/transport/channel_exceptions.h"

namespace netty {

ChannelFuture DuplexChannel::shutdownOutput(const ChannelPromise& promise) {
  ChannelPromise kept = promise;  // A listener may destroy the original.
  runOnLoop([this, kept] { unsafe().shutdownOutput(kept); });
  return kept;
}

ChannelFuture DuplexChannel::shutdownInput(const ChannelPromise& promise) {
  ChannelPromise kept = promise;
  runOnLoop([this, kept] { shutdownInput0(kept); });
  return kept;
}

ChannelFuture DuplexChannel::shutdown(const ChannelPromise& promise) {
  ChannelPromise kept = promise;
  runOnLoop([this, kept] {
    if (!isOutputShutdown()) {
      const ChannelPromise output = newPromise();
      unsafe().shutdownOutput(output);
      if (const Throwable failure = output.cause()) kept.tryFailure(failure);
    }
    shutdownInput0(kept);
  });
  return kept;
}

void DuplexChannel::shutdownInput0(const ChannelPromise& promise) {
  if (!promise.setUncancellable()) return;
  try {
    if (!isOpen()) throw ClosedChannelException("the channel is closed");
    if (!isActive()) throw NotYetConnectedException("the channel is not connected yet");
    doShutdownInput();
    inputShutdown_ = true;
    promise.trySuccess();
  } catch (...) {
    promise.tryFailure(Throwable::current());
  }
}

void DuplexChannel::inputEnded() {
  if (!isOpen()) return;
  if (inputShutdown_) {
    inputComplete_ = true;
    pipeline().fireUserEventTriggered(ChannelInputShutdownReadComplete());
  } else if (config().isAllowHalfClosure()) {
    inputShutdown_ = true;
    pipeline().fireUserEventTriggered(ChannelInputShutdownEvent());
  } else {
    inputShutdown_ = true;
    unsafe().closeAfterFlush(std::chrono::milliseconds(config().getCloseFlushTimeoutMillis()));
  }
}

void DuplexChannel::inputFailed(const Throwable& cause) {
  pipeline().fireExceptionCaught(cause);
  unsafe().close(voidPromise());
}

void DuplexChannel::runOnLoop(AnyRunnable step) {
  eventLoop().inEventLoop() ? step() : unsafe().invokeLater(std::move(step));
}

}  // namespace netty
