// How the bootstraps of streams, HTTP/2's and QUIC's, make a child channel. Internal.
#pragma once

#include <functional>
#include <utility>

#include "netty_cpp/transport/bootstrap/internal/channel_settings.h"
#include "netty_cpp/transport/bootstrap/internal/claim.h"
#include "netty_cpp/transport/channel.h"

namespace netty::internal {

// Gives what `open(bootstrap)` returns or throws on the loop. Only a call from another thread copies the bootstrap.
template <class T, class Bootstrap, class Open>
Future<T> claimOnLoop(EventLoop& loop, const Bootstrap& bootstrap, Open open, std::function<void(const T&)> giveBack) {
  const Promise<T> promise = newClaim<T>(loop, std::move(giveBack));
  const auto complete = [promise, open](const Bootstrap& self) {
    try {
      if (promise.setUncancellable()) promise.trySuccess(open(self));
    } catch (...) {
      promise.tryFailure(Throwable::current());
    }
  };
  if (loop.inEventLoop()) {
    complete(bootstrap);
  } else {
    loop.executeCleanup([complete, copy = bootstrap] { complete(copy); });
  }
  return promise;
}

// On its parent's loop, gives a new channel its settings and its handler, which may be null, and registers it. If that
// throws, the channel has been closed.
inline void registerChild(Channel& child, const ChannelSettings& settings, const Ref<ChannelHandler>& handler) {
  try {
    settings.applyTo(child);
    if (handler) child.pipeline().addLast(handler);
    // On the loop, the registration is complete when the call returns.
    if (const Throwable cause = child.parent()->eventLoop().registerChannel(child).cause()) cause.rethrow();
  } catch (...) {
    child.unsafe().closeForcibly(child.voidPromise());
    throw;
  }
}

}  // namespace netty::internal
