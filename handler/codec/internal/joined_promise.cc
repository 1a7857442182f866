#include "netty_cpp/handler/codec/internal/joined_promise.h"

#include <utility>

namespace netty::internal {

ChannelPromise promiseForAll(ChannelHandlerContext& ctx, std::vector<ChannelPromise> promises) {
  if (promises.empty()) return ctx.newPromise();
  // A progressive one would be told of the joined write's bytes, and a void one is not taken by every operation.
  const ChannelPromise& first = promises[0];
  if (promises.size() == 1 && !first.isDone() && !first.isVoid() && !ChannelProgressivePromise::of(first)) return first;
  return ctx.newPromise().addListener([promises = std::move(promises)](const ChannelFuture& outcome) {
    const Throwable cause = outcome.cause();
    for (const ChannelPromise& promise : promises) cause ? promise.tryFailure(cause) : promise.trySuccess();
  });
}

}  // namespace netty::internal
