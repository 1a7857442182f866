// PromiseNotifier, a listener that passes a future's outcome on to promises. Thread-safe.
//
//   future.addListener(make<PromiseNotifier<void>>(first, second));
//   PromiseNotifier<Reply>::cascade(future, promise);
//
// Each promise gets a copy of the value. A move-only value is moved, and so can go to one promise only.
#pragma once

#include <concepts>
#include <type_traits>
#include <vector>

#include "netty_cpp/concurrent/promise.h"

namespace netty {
namespace internal {

// Fails or cancels `promise` as `future` was, and returns whether it took that.
bool passOnFailure(FutureState& future, FutureState& promise);
void logNotifyFailure(FutureState& future, FutureState& promise);

}  // namespace internal

template <class T = void>
class PromiseNotifier : public FutureListener<T> {
  static constexpr bool kShareable = std::is_void_v<T> || std::is_copy_constructible_v<T>;

 public:
  // Logs each promise that turns out to be complete already, unless `logNotifyFailure` is false.
  template <std::convertible_to<Promise<T>>... Promises>
    requires(kShareable || sizeof...(Promises) == 1)
  explicit PromiseNotifier(bool logNotifyFailure, const Promises&... promises)
      : promises_{Promise<T>(promises)...}, logNotifyFailure_(logNotifyFailure) {
    if (!(promises && ...)) internal::throwNullFuture();
  }
  template <std::convertible_to<Promise<T>>... Promises>
  explicit PromiseNotifier(const Promises&... promises) : PromiseNotifier(true, promises...) {}

  // Completes `promise` from `future`, and cancels `future` if `promise` is cancelled. Returns `future`.
  template <std::convertible_to<Future<T>> F>
  static F cascade(F future, const Promise<T>& promise) {
    // Quiet, since after a cancellation the promise is bound to be complete already.
    future.addListener(make<PromiseNotifier>(false, promise));
    if (promise.state()->isVoid()) return future;
    promise.addListener([source = Future<T>(future)](const Future<T>& target) {
      if (target.isCancelled()) source.cancel();
    });
    return future;
  }

  void operationComplete(const Future<T>& future) override {
    for (const Promise<T>& promise : promises_) {
      const bool taken = future.isSuccess() ? passOnValue(future, promise)
                                            : internal::passOnFailure(*future.state(), *promise.state());
      if (!taken && logNotifyFailure_) internal::logNotifyFailure(*future.state(), *promise.state());
    }
  }

 private:
  static bool passOnValue(const Future<T>& future, const Promise<T>& promise) {
    if constexpr (std::is_void_v<T>) {
      return promise.trySuccess();
    } else if constexpr (kShareable) {
      return promise.trySuccess(future.get());
    } else {
      return promise.trySuccess(std::move(future.get()));
    }
  }

  const std::vector<Promise<T>> promises_;
  const bool logNotifyFailure_;
};

}  // namespace netty
