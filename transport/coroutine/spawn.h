// spawn() starts a Task in a later turn of an executor. Any thread may call it.
//
// The future has the task's outcome, and a failure that nobody looks at is logged. Cancelling the future makes the
// task's waits throw CancellationException. The task owns itself until it ends, so the future may be dropped.
#pragma once

#include <concepts>
#include <coroutine>
#include <exception>
#include <optional>
#include <utility>

#include "netty_cpp/transport/coroutine/task.h"

namespace netty {
namespace internal {

// A coroutine that frees itself.
struct Detached {
  struct promise_type {
    Detached get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() const noexcept { return {}; }
    std::suspend_never final_suspend() const noexcept { return {}; }
    void return_void() const {}
    [[noreturn]] void unhandled_exception() const { std::terminate(); }
  };

  std::coroutine_handle<> start;
};

template <class T>
Detached runToEnd(Ref<Strand> strand, Task<T> task, Promise<T> promise) {
  try {
    strand->begin();
    // The task's frame goes first, since whoever waits for the future may then destroy what that uses.
    std::optional<typename Task<T>::Awaiter> owner;
    auto& awaiter = owner.emplace(std::move(task), *strand);
    if constexpr (std::is_void_v<T>) {
      co_await awaiter;
      owner.reset();
      promise.trySuccess();
    } else {
      T value = co_await awaiter;
      owner.reset();
      promise.trySuccess(std::move(value));
    }
  } catch (...) {
    promise.tryFailure(Throwable::current());
  }
  strand->end();
}

// Keeps the callable alive for as long as its task.
template <class Callable, class T = typename std::invoke_result_t<Callable&>::value_type>
Task<T> callAndAwait(Callable callable) {
  co_return co_await callable();
}

}  // namespace internal

// If the executor has shut down, the future fails with RejectedExecutionException.
template <class T>
Future<T> spawn(EventExecutorGroup& group, Task<T> task) {
  EventExecutor& executor = group.next();
  const Promise<T> promise = executor.newPromise<T>();
  const auto strand = make<internal::Strand>(executor);
  internal::addTidyingListener(promise, [strand](const Future<T>& outcome) {
    if (outcome.isCancelled() && strand->executor().inEventLoop()) {
      strand->interrupt(internal::Strand::kWholeStrand, outcome.cause());
    }
  });
  try {
    executor.execute([strand, task = std::move(task), promise]() mutable {
      if (!promise.isCancelled()) strand->run(internal::runToEnd(strand, std::move(task), promise).start);
    });
  } catch (...) {
    promise.tryFailure(Throwable::current());
  }
  return promise;
}

// For a lambda that returns a Task. Its captures live until that ends.
template <std::invocable Callable>
auto spawn(EventExecutorGroup& group, Callable callable) {
  return spawn(group, internal::callAndAwait(std::move(callable)));
}

// Runs the task on another executor, such as the loop of a pooled channel, and gives its outcome. If this wait ends
// early, that task is cancelled but not waited for, so it must own all that it uses.
template <class T>
Task<T> runOn(Ref<EventExecutor> executor, Task<T> task) {
  const Future<T> outcome = spawn(*executor, std::move(task));
  try {
    co_return co_await outcome;
  } catch (...) {
    outcome.cancel();
    throw;
  }
}

}  // namespace netty
