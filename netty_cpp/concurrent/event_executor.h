// EventExecutor, one thread's worth of task execution, and a group of one. Counted, and thread-safe.
//
// A Ref keeps the object valid but not running: once its group has shut down, it rejects tasks.
#pragma once

#include <chrono>
#include <type_traits>
#include <utility>

#include "netty_cpp/concurrent/event_executor_group.h"
#include "netty_cpp/concurrent/future.h"
#include "netty_cpp/concurrent/promise.h"
#include "netty_cpp/util/internal/mutex.h"
#include "netty_cpp/util/ref.h"

namespace netty {

class EventExecutorGroupView;
template <class T>
class ProgressivePromise;

namespace internal {

// The executor that owns this thread, if any. Set by that executor.
extern constinit thread_local EventExecutor* currentExecutor;

}  // namespace internal

// Implementations derive from it virtually, as EventLoop does.
class EventExecutor : public ReferenceCounted, public virtual EventExecutorGroup {
 public:
  bool inEventLoop() const noexcept { return isCurrentThread() || runsOnCaller_; }
  // Like inEventLoop(), but false for executors without a thread, which count every caller as theirs.
  bool isCurrentThread() const noexcept { return internal::currentExecutor == this; }
  bool runsOnCaller() const noexcept { return runsOnCaller_; }

  void execute(AnyRunnable task) override = 0;
  // execute() for work that must not be lost: listeners and teardown. Never throws. The executor takes it, in order
  // with other tasks, for as long as its thread can still run anything; after that ImmediateEventExecutor runs it.
  virtual void executeCleanup(AnyRunnable task) noexcept = 0;
  // executeCleanup() for long work that gives the executor back in between. A loop serves its channels before it runs
  // the task, which then finds each TurnBudget whole. Tasks that are queued later may overtake it.
  virtual void executeNextTurn(AnyRunnable task) noexcept;

  ScheduledFuture schedule(AnyRunnable task, Duration delay) override = 0;
  ScheduledFuture scheduleAtFixedRate(AnyRunnable task, Duration initialDelay, Duration period) override = 0;
  ScheduledFuture scheduleWithFixedDelay(AnyRunnable task, Duration initialDelay, Duration delay) override = 0;
  // The clock of this executor's timers. Handlers that measure time should use it, so that tests can advance it.
  virtual std::chrono::steady_clock::time_point now() const;

  Ref<EventExecutorChooser> chooser() override;
  // The group that made this executor. If there is none, or it has been destroyed, this executor alone.
  EventExecutorGroupView parent();

  // Listeners of these run on this executor.
  template <class T = void>
  Promise<T> newPromise() {
    return Promise<T>(internal::PromiseHandle::adopt(new internal::ExecutorState<T>(*this)));
  }
  // Include progressive_promise.h to call it.
  template <class T = void>
  ProgressivePromise<T> newProgressivePromise() {
    return ProgressivePromise<T>(*this);
  }
  Future<void> newSucceededFuture() { return newPromise().setSuccess(); }
  template <class T>
  Future<T> newSucceededFuture(T value) {
    return newPromise<T>().setSuccess(std::move(value));
  }
  template <class T = void>
  Future<T> newFailedFuture(const Throwable& cause) {
    return newPromise<T>().setFailure(cause);
  }

 protected:
  EventExecutor() = default;

  // For the constructor of an executor that has no thread of its own.
  void setRunsOnCaller() noexcept { runsOnCaller_ = true; }
  EventExecutor& nextExecutor() final { return *this; }

 private:
  friend class MultithreadEventExecutorGroup;

  void setParent(EventExecutorChooser* parent);

  // One for all executors, since the parent is seldom asked for.
  static internal::Mutex parentMutex_;
  EventExecutorChooser* parent_ ABSL_GUARDED_BY(parentMutex_) = nullptr;  // Not counted, because it owns this executor.
  bool runsOnCaller_ = false;
};

}  // namespace netty
