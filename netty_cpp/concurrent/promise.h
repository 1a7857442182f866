// Promise<T>, the writable side of a Future<T>, to which it converts. A copyable handle; null by default.
//
//   Promise<Reply> promise = ctx.executor().newPromise<Reply>();
//   promise.setSuccess(reply);
//
// Any thread may complete it. If every copy is dropped first, it fails with BrokenPromiseException, so a listener
// should use the future that it is handed instead of capturing the promise.
#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

#include "netty_cpp/concurrent/future.h"

namespace netty {
namespace internal {

template <class T, class Self, class View>
class PromiseApi : public FutureApi<T, HandleKind::kPromise, Self, View> {
 public:
  using FutureApi<T, HandleKind::kPromise, Self, View>::FutureApi;

  // The try forms return false if the promise was complete already; the set forms throw IllegalStateException.
  bool trySuccess() const
    requires std::is_void_v<T>
  {
    return this->handle_->trySuccess();
  }
  template <std::convertible_to<T> U = T>
  bool trySuccess(U&& value) const {
    T result(std::forward<U>(value));
    TypedState<T>& state = this->typedState();
    return state.trySuccess([&]() noexcept { state.value.emplace(std::move(result)); });
  }
  bool tryFailure(const Throwable& cause) const { return this->handle_->tryFailure(cause); }

  Self setSuccess() const
    requires std::is_void_v<T>
  {
    return set([&] { return trySuccess(); });
  }
  template <std::convertible_to<T> U = T>
  Self setSuccess(U&& value) const {
    return set([&] { return trySuccess(std::forward<U>(value)); });
  }
  Self setFailure(const Throwable& cause) const {
    return set([&] { return tryFailure(cause); }, cause);
  }

  // False only if the promise was cancelled already.
  bool setUncancellable() const { return this->handle_->setUncancellable(); }

 private:
  template <class Attempt>
  Self set(Attempt attempt, const Throwable& cause = {}) const {
    Self self(this->handle_);  // A listener may destroy this handle.
    if (!attempt()) self.state()->failCompletingTwice(cause);
    return self;
  }
};

}  // namespace internal

template <class T>
class Promise : public internal::PromiseApi<T, Promise<T>, Future<T>> {
  using Base = internal::PromiseApi<T, Promise<T>, Future<T>>;

 public:
  using Base::Base;
  // From a more specific promise such as a ChannelPromise.
  template <class Self, class View>
  Promise(const internal::PromiseApi<T, Self, View>& other) noexcept : Base(internal::PromiseHandle(other.state())) {}
};

}  // namespace netty
