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
  runOnLoop([this, kept] { shutdownInputOnLoop(kept); });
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
    shutdownInputOnLoop(kept);
  });
  return kept;
}

void DuplexChannel::shutdownInputOnLoop(const ChannelPromise& promise) {
  unsafe().assertOnLoop();
  if (!promise.setUncancellable()) return;
  try {
    if (!isOpen()) throw ClosedChannelException("the channel is closed");
    if (!isActive()) throw NotYetConnectedException("the channel is not connected yet");
    doShutdownInput();
    promise.trySuccess();
  } catch (...) {
    promise.tryFailure(Throwable::current());
  }
}

void DuplexChannel::runOnLoop(AnyRunnable step) {
  eventLoop().inEventLoop() ? step() : unsafe().invokeLater(std::move(step));
}

}  // namespace netty
