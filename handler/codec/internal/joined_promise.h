// For handlers that turn several operations into one.
#pragma once

#include <utility>

#include "netty_cpp/transport/channel_handler_context.h"

namespace netty::internal {

// A promise whose outcome becomes that of each of these, in order. They may be in any kind of vector.
template <class Promises>
ChannelPromise promiseForAll(ChannelHandlerContext& ctx, Promises promises) {
  if (promises.empty()) return ctx.newPromise();
  // A progressive one would be told of the joined write's bytes, and a void one is not taken by every operation.
  const ChannelPromise& first = promises[0];
  if (promises.size() == 1 && !first.isDone() && !first.isVoid() && !ChannelProgressivePromise::of(first)) return first;
  return ctx.newPromise().addListener([promises = std::move(promises)](const ChannelFuture& outcome) {
    const Throwable cause = outcome.cause();
    for (const ChannelPromise& promise : promises) {
      cause ? void(promise.tryFailure(cause)) : promise.state()->succeedOwned();
    }
  });
}

}  // namespace netty::internal
