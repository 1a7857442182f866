// Task<T>, a coroutine that runs on one executor. It can co_await any future, and other tasks.
//
//   Task<int> twice(Future<int> number) { co_return 2 * co_await number; }
//   Future<int> result = spawn(loop, twice(pool.submit(compute)));
//
// Awaiting a future gives its value, or for a ChannelFuture its channel, or throws its failure. Whichever thread
// completes it, the task goes on on its own executor. A wait also ends, by throwing, when the task is cancelled or
// times out or its executor shuts down; so do all later waits. A task whose awaits never have to wait gives its
// executor back after 256 steps, at an await, and goes on in the next turn.
//
// A wait that ends early leaves its future alone, since others may share it. The exceptions are the futures of a
// bootstrap, of a pool's acquire() and of an HTTP/2 stream's open(): those are cancelled, or their channel goes back.
//
// Ownership: a Task is move-only, and does nothing until it is awaited or spawned. Its arguments must outlive it if
// they are references; so must a lambda, unless spawn() is given the lambda itself.
#pragma once

// g++ 11 and 12 copy a lambda or an aggregate inside a co_await expression bit by bit, and destroy both copies. A
// missing include ends the compilation at once, with this one line.
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ < 13
#include <g++ before 13 miscompiles coroutines: build with g++ 13 or clang, as in --repo_env=CC=clang-19>
#endif

#include <concepts>
#include <coroutine>
#include <optional>
#include <type_traits>
#include <utility>

#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/coroutine/internal/strand.h"
#include "netty_cpp/util/exceptions.h"

namespace netty {

template <class T = void>
class Task;

namespace internal {

template <class F>
struct FutureAwaiter {
  bool await_ready() const { return false; }
  bool await_suspend(std::coroutine_handle<> coroutine) const {
    if (!future) throwNullFuture();
    return strand.suspendUntil(*future.state(), coroutine);
  }
  auto await_resume() {
    if (!future.isDone()) strand.giveUp(*future.state());
    if constexpr (std::same_as<F, ChannelFuture>) {
      return future.sync().channel();
    } else {
      return std::move(future).get();
    }
  }

  F future;
  Strand& strand;
};

// Awaiting it gives the Strand, without suspending.
struct CurrentStrand : std::suspend_never {
  Strand& await_resume() const { return *strand; }
  Strand* strand = nullptr;
};

class TaskPromiseBase : public Pooled {
 public:
  struct ResumeAwaiter : std::suspend_always {
    template <class Promise>
    void await_suspend(std::coroutine_handle<Promise> finished) const noexcept {
      finished.promise().strand->continueWith(finished.promise().awaiter);
    }
  };

  std::suspend_always initial_suspend() const noexcept { return {}; }
  ResumeAwaiter final_suspend() const noexcept { return {}; }
  void unhandled_exception() { failure = Throwable::current(); }

  template <class T, HandleKind kKind, class Self, class View>
  FutureAwaiter<View> await_transform(const FutureApi<T, kKind, Self, View>& future) const {
    return {View(FutureHandle(future.state())), *strand};
  }
  template <class T>
  auto await_transform(Task<T> task) const {
    return typename Task<T>::Awaiter(std::move(task), *strand);
  }
  CurrentStrand await_transform(CurrentStrand) const { return {{}, strand}; }

  // Frees a frame that never started. Its arguments may be such tasks in turn, to any depth.
  void destroyUnstarted(std::coroutine_handle<> frame) noexcept;

  Strand* strand = nullptr;
  std::coroutine_handle<> awaiter;
  Throwable failure;

 private:
  TaskPromiseBase* nextToDestroy_ = nullptr;
};

template <class T>
struct TaskPromise : TaskPromiseBase {
  Task<T> get_return_object() { return Task<T>(*this); }
  void return_value(T result) { value.emplace(std::move(result)); }
  std::optional<T> value;
};

template <>
struct TaskPromise<void> : TaskPromiseBase {
  Task<void> get_return_object();
  void return_void() const {}
};

}  // namespace internal

template <class T>
class [[nodiscard]] Task {
 public:
  using promise_type = internal::TaskPromise<T>;
  using value_type = T;
  // For this library's own use.
  class Awaiter;

  // Takes over the frame of a coroutine that has just been called. Only the frame's promise can call it.
  explicit Task(promise_type& promise) : frame_(std::coroutine_handle<promise_type>::from_promise(promise)) {}
  Task(Task&& other) noexcept : frame_(std::exchange(other.frame_, {})) {}
  Task& operator=(Task other) noexcept {
    std::swap(frame_, other.frame_);
    return *this;
  }
  ~Task() {
    if (frame_) frame_.done() ? frame_.destroy() : frame_.promise().destroyUnstarted(frame_);
  }

 private:
  std::coroutine_handle<promise_type> frame_;
};

template <class T>
class Task<T>::Awaiter {
 public:
  Awaiter(Task task, internal::Strand& strand) : task_(std::move(task)) {
    if (!task_.frame_) throw IllegalStateException("the task has been moved from, or awaited already");
    task_.frame_.promise().strand = &strand;
  }

  bool await_ready() const { return false; }
  void await_suspend(std::coroutine_handle<> awaiter) const {
    promise_type& promise = task_.frame_.promise();
    promise.strand->checkOverdue();
    promise.awaiter = awaiter;
    promise.strand->continueWith(task_.frame_);
  }
  T await_resume() const {
    promise_type& promise = task_.frame_.promise();
    if (promise.failure) promise.failure.rethrow();
    if constexpr (!std::is_void_v<T>) return *std::move(promise.value);
  }

 private:
  Task task_;
};

inline Task<void> internal::TaskPromise<void>::get_return_object() { return Task<void>(*this); }

namespace internal {

template <class F>
using AwaiterFor = decltype(std::declval<TaskPromiseBase>().await_transform(std::declval<F>()));

// A Task that can be moved from, or any future.
template <class F>
concept Awaitable = requires { typename AwaiterFor<F>; };

// A future on its way into a task. If the task never starts, this gives the future up as an interrupted wait would.
template <class View>
class UnawaitedFuture {
 public:
  UnawaitedFuture(View future, bool isTemporary) : future_(std::move(future)), isTemporary_(isTemporary) {}
  UnawaitedFuture(UnawaitedFuture&&) noexcept = default;
  ~UnawaitedFuture() {
    // The result of a future that has a name may be in use already.
    if (future_ && (isTemporary_ || !future_.isDone())) Strand::abandon(*future_.state());
  }
  View take() { return std::exchange(future_, {}); }

 private:
  View future_;
  bool isTemporary_;
};

template <class View>
Task<decltype(std::declval<FutureAwaiter<View>>().await_resume())> awaitFuture(UnawaitedFuture<View> future) {
  co_return co_await future.take();
}

template <class T>
Task<T> asTask(Task<T> task) {
  return task;
}

template <class F, class View = decltype(AwaiterFor<F>::future)>
auto asTask(F&& future) {
  return awaitFuture(UnawaitedFuture(View(FutureHandle(future.state())), !std::is_lvalue_reference_v<F>));
}

}  // namespace internal

}  // namespace netty
