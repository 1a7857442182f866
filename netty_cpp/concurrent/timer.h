// Timer, which runs tasks once on a thread of its own, and Timeout, the handle on one of them. Both are counted and
// thread-safe. HashedWheelTimer is the implementation.
#pragma once

#include <concepts>
#include <utility>

#include "netty_cpp/util/durations.h"
#include "netty_cpp/util/ref.h"

namespace netty {

class Timeout;

class TimerTask : public virtual ReferenceCounted {
 public:
  // What it throws is logged. It delays the timer's other tasks, so it should be quick.
  virtual void run(Timeout& timeout) = 0;
};

namespace internal {

template <class F>
class CallableTimerTask final : public TimerTask {
 public:
  explicit CallableTimerTask(F callable) : callable_(std::move(callable)) {}
  void run(Timeout& timeout) override { callable_(timeout); }

 private:
  F callable_;
};

}  // namespace internal

class Timer : public ReferenceCounted {
 public:
  // Throws IllegalStateException once the timer has stopped, and RejectedExecutionException if too many are pending.
  virtual Ref<Timeout> newTimeout(Ref<TimerTask> task, Duration delay) = 0;
  template <std::invocable<Timeout&> F>
  Ref<Timeout> newTimeout(F task, Duration delay) {
    return newTimeout(make<internal::CallableTimerTask<F>>(std::move(task)), delay);
  }
};

// It lets go of its task once that has run or is cancelled, so a task may hold its own Timeout.
class Timeout : public ReferenceCounted {
 public:
  virtual Timer& timer() const = 0;
  virtual bool isExpired() const = 0;
  virtual bool isCancelled() const = 0;
  // False if the task has started, or was cancelled before.
  virtual bool cancel() = 0;
};

}  // namespace netty
