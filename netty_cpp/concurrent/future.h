// Future<T>, a copyable handle on the outcome of an operation; null by default.
//
//   executor.submit([] { return 42; }).addListener([](const Future<int>& f) { use(f.get()); });
//
// Any thread may call anything. Listeners run in the order added, on the future's executor, or on the completing thread
// once that executor has ended. A failure that nobody listened to or asked about is logged.
#pragma once

#include <chrono>
#include <concepts>
#include <type_traits>
#include <utility>

#include "netty_cpp/concurrent/internal/future_state.h"
#include "netty_cpp/util/durations.h"
#include "netty_cpp/util/ref.h"
#include "netty_cpp/util/throwable.h"

namespace netty {

template <class T>
class Future;
template <class T>
class Promise;

// The class form of a listener, which unlike a callable can be removed again.
template <class F>
class GenericFutureListener : public virtual ReferenceCounted {
 public:
  virtual void operationComplete(const F& future) = 0;
};

template <class T>
using FutureListener = GenericFutureListener<Future<T>>;

namespace internal {

template <class F, class Callable>
class CallableListener final : public ListenerNode {
 public:
  explicit CallableListener(Callable callable) : callable_(std::move(callable)) {}
  void notify(FutureState& state) override {
    const F future((FutureHandle(&state)));
    callable_(future);
  }

 private:
  Callable callable_;
};

template <class F, class Listener>
class ObjectListener final : public ListenerNode {
 public:
  explicit ObjectListener(Ref<Listener> listener) : listener_(std::move(listener)) {}
  void notify(FutureState& state) override { listener_->operationComplete(F(FutureHandle(&state))); }
  const ReferenceCounted* identity() const noexcept override { return listener_.get(); }

 private:
  Ref<Listener> listener_;
};

// What futures and promises have in common. `Self` is the handle's own class and `View` the one that listeners get.
template <class T, HandleKind kKind, class Self, class View>
class FutureApi {
 public:
  FutureApi() noexcept = default;
  explicit FutureApi(StateHandle<kKind> handle) noexcept : handle_(std::move(handle)) {}

  explicit operator bool() const noexcept { return handle_.get() != nullptr; }
  template <HandleKind kOtherKind, class OtherSelf, class OtherView>
  bool operator==(const FutureApi<T, kOtherKind, OtherSelf, OtherView>& other) const noexcept {
    return state() == other.state();
  }

  bool isDone() const { return handle_->isDone(); }
  bool isSuccess() const { return handle_->isSuccess(); }
  bool isCancelled() const { return handle_->isCancelled(); }
  bool isCancellable() const { return handle_->isCancellable(); }
  // Null unless the operation failed or was cancelled.
  Throwable cause() const { return handle_->cause(); }
  // Running tasks are never interrupted; the parameter is there for ported code.
  bool cancel(bool mayInterruptIfRunning = false) const { return handle_->cancel(); }

  // If the future is done and this is its executor's thread, the listener runs before this returns.
  template <class Callable>
    requires std::invocable<std::decay_t<Callable>&, const View&>
  Self addListener(Callable&& listener) const {
    return add<CallableListener<View, std::decay_t<Callable>>>(std::forward<Callable>(listener));
  }
  template <class Listener>
  Self addListener(Ref<Listener> listener) const {
    return add<ObjectListener<View, Listener>>(std::move(listener));
  }
  // This overload only says what is wrong.
  template <class Callable>
    requires(!std::invocable<std::decay_t<Callable>&, const View&>)
  Self addListener(const Callable&) const {
    static_assert(sizeof(Callable) == 0, "a listener takes its future as const: write [](const auto& future) { ... }");
    return Self(handle_);
  }
  Self removeListener(const ReferenceCounted& listener) const {
    handle_->removeListener(listener);
    return Self(handle_);
  }
  template <class... Listeners>
  Self addListeners(Listeners&&... listeners) const {
    Self self(handle_);
    (self.addListener(std::forward<Listeners>(listeners)), ...);
    return self;
  }
  template <std::derived_from<ReferenceCounted>... Listeners>
  Self removeListeners(const Listeners&... listeners) const {
    Self self(handle_);
    (self.removeListener(listeners), ...);
    return self;
  }

  // These block, and throw BlockingOperationException on the future's own executor. sync() rethrows a failure.
  Self await() const {
    handle_->await();
    return Self(handle_);
  }
  bool await(Duration timeout) const { return handle_->await(timeout); }
  Self sync() const {
    handle_->sync();
    return Self(handle_);
  }
  Self awaitUninterruptibly() const { return await(); }
  bool awaitUninterruptibly(Duration timeout) const { return await(timeout); }
  Self syncUninterruptibly() const { return sync(); }

  // sync(), then the value, which all handles share: move from it only if nobody else will look.
  std::add_lvalue_reference_t<T> get() const& {
    handle_->sync();
    if constexpr (!std::is_void_v<T>) return *typedState().value;
  }
  // A temporary may be the last handle, so it gives a copy, or the value itself if that is move-only.
  T get() && {
    if constexpr (std::is_void_v<T> || std::is_copy_constructible_v<T>) {
      return get();
    } else {
      return std::move(get());
    }
  }
  // The value, or null unless the future has succeeded.
  T* getNow() const&
    requires(!std::is_void_v<T>)
  {
    return isSuccess() ? &*typedState().value : nullptr;
  }
  T* getNow() const&& = delete;

  // For this library's own use.
  FutureState* state() const noexcept { return handle_.get(); }

 protected:
  TypedState<T>& typedState() const { return static_cast<TypedState<T>&>(*handle_.operator->()); }

  StateHandle<kKind> handle_;

 private:
  template <class Node, class Argument>
  Self add(Argument&& argument) const {
    Self self(handle_);  // The listener may run now and destroy this handle.
    typedState().addListener(new Node(std::forward<Argument>(argument)));
    return self;
  }
};

// Adds a listener of the library's own, after which a failure that the user ignores is still logged.
template <class T, HandleKind kKind, class Self, class View, class Callable>
void addTidyingListener(const FutureApi<T, kKind, Self, View>& future, Callable listener) {
  future.state()->addListener(new CallableListener<View, Callable>(std::move(listener)), false);
}

}  // namespace internal

template <class T>
class Future : public internal::FutureApi<T, internal::HandleKind::kFuture, Future<T>, Future<T>> {
  using Base = internal::FutureApi<T, internal::HandleKind::kFuture, Future<T>, Future<T>>;

 public:
  using Base::Base;
  // From a promise, or from a more specific future such as a ChannelFuture.
  template <internal::HandleKind kKind, class Self, class View>
  Future(const internal::FutureApi<T, kKind, Self, View>& other) noexcept
      : Base(internal::FutureHandle(other.state())) {}
};

}  // namespace netty
