// ProgressivePromise<T>, a Promise<T> that also reports how far its work has come.
//
//   auto promise = executor.newProgressivePromise<Reply>();
//   promise.addProgressListener([](const Future<Reply>&, int64_t progress, int64_t total) { ... });
//
// Any thread may call anything. Progress listeners run where the others do, and are dropped on completion.
#pragma once

#include <cstdint>
#include <utility>

#include "netty_cpp/concurrent/event_executor.h"
#include "netty_cpp/concurrent/internal/progress_listeners.h"

namespace netty {

template <class T>
class ProgressivePromise : public Promise<T> {
 public:
  using ProgressListener = typename internal::ProgressListeners<Future<T>>::Listener;

  ProgressivePromise() noexcept = default;
  explicit ProgressivePromise(EventExecutor& executor)
      : Promise<T>(internal::PromiseHandle::adopt(new State(executor))) {}

  ProgressivePromise addProgressListener(ProgressListener listener) const {
    ProgressivePromise self = *this;  // Dropping the listeners may destroy this handle.
    listeners().add(self, std::move(listener));
    return self;
  }

  // False if the promise is complete, or `progress` is not from 0 to `total`, which is negative if it is not known.
  bool tryProgress(int64_t progress, int64_t total) const { return listeners().tryNotify(*this, progress, total); }
  // Throws IllegalStateException or IllegalArgumentException instead.
  ProgressivePromise setProgress(int64_t progress, int64_t total) const {
    ProgressivePromise self = *this;
    if (!tryProgress(progress, total)) internal::refuseProgress(self.isDone(), progress, total);
    return self;
  }

 private:
  struct State final : internal::ExecutorState<T> {
    using internal::ExecutorState<T>::ExecutorState;
    internal::ProgressListeners<Future<T>> listeners;
  };

  auto& listeners() const { return static_cast<State&>(this->typedState()).listeners; }
};

}  // namespace netty
