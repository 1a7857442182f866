// The promise behind terminationFuture().
#pragma once

#include <utility>

#include "netty_cpp/concurrent/immediate_event_executor.h"
#include "netty_cpp/concurrent/promise.h"

namespace netty::internal {

// Its listeners run on the completing thread, since the executor that it speaks of has ended by then. Waiting for it
// throws BlockingOperationException on a thread for which `isOwnThread()` is true.
template <class IsOwnThread>
Promise<void> newTerminationPromise(IsOwnThread isOwnThread) {
  class State final : public TypedState<void> {
   public:
    explicit State(IsOwnThread test) : isOwnThread_(std::move(test)) { setUncancellable(); }
    EventExecutor& executor() const override { return ImmediateEventExecutor::instance(); }

   private:
    bool wouldDeadlock() const override { return isOwnThread_(); }

    IsOwnThread isOwnThread_;
  };
  return Promise<void>(PromiseHandle::adopt(new State(std::move(isOwnThread))));
}

}  // namespace netty::internal
