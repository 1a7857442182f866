#include "netty_cpp/concurrent/promise_notifier.h"

#include "netty_cpp/util/internal_logger.h"

namespace netty::internal {

bool passOnFailure(FutureState& future, FutureState& promise) {
  // An uncancellable promise is left to the operation that made it so.
  return future.isCancelled() ? promise.cancel() : promise.tryFailure(future.cause());
}

void logNotifyFailure(FutureState& future, FutureState& promise) {
  if (promise.isVoid()) return;
  InternalLogger("netty.PromiseNotifier")
      .warn("A promise was complete or uncancellable, so it missed this outcome: {}",
            future.isSuccess() ? "success" : future.cause().toString());
}

}  // namespace netty::internal
