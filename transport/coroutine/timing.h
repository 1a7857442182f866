// Time inside a Task, on its executor's clock.
//
//   co_await sleepFor(1s);
//   auto line = co_await withTimeout(5s, lines.read());
#pragma once

#include <cstdint>
#include <utility>

#include "netty_cpp/transport/coroutine/task.h"

namespace netty {
namespace internal {

// Interrupts the strand's waits from `timeout` on, for as long as it lives.
class TimeoutScope {
 public:
  TimeoutScope(Strand& strand, Duration timeout);
  TimeoutScope(const TimeoutScope&) = delete;
  ~TimeoutScope();

 private:
  Strand& strand_;
  const int64_t scope_;
  const ScheduledFuture timer_;
};

}  // namespace internal

Task<> sleepFor(Duration delay);

// Gives what the task or the future gives. Once the time is up, its waits throw TimeoutException, so a task unwinds
// before this ends. A future is not cancelled, but for those that task.h names.
template <class T>
Task<T> withTimeout(Duration timeout, Task<T> task) {
  const internal::TimeoutScope scope(co_await internal::CurrentStrand(), timeout);
  co_return co_await std::move(task);
}

template <internal::Awaitable AnyFuture>
auto withTimeout(Duration timeout, AnyFuture&& future) {
  return withTimeout(timeout, internal::asTask(std::forward<AnyFuture>(future)));
}

}  // namespace netty
