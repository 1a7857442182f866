// EventExecutorGroup, a set of executors that are handed out in turn and shut down together. Thread-safe.
//
// A group may live on the stack: whatever is given one keeps its chooser(), never the group itself.
#pragma once

#include <chrono>
#include <type_traits>
#include <utility>

#include "netty_cpp/concurrent/future.h"
#include "netty_cpp/concurrent/promise.h"
#include "netty_cpp/concurrent/runnable.h"
#include "netty_cpp/concurrent/scheduled_future.h"
#include "netty_cpp/util/durations.h"
#include "netty_cpp/util/ref.h"

namespace netty {

class EventExecutor;
class EventExecutorChooser;

class EventExecutorGroup {
 public:
  static constexpr std::chrono::seconds kDefaultQuietPeriod{2};
  static constexpr std::chrono::seconds kDefaultShutdownTimeout{15};

  EventExecutorGroup(const EventExecutorGroup&) = delete;
  virtual ~EventExecutorGroup() = default;

  EventExecutor& next() { return nextExecutor(); }
  // The group's executors, as counted state that stays valid when the group is gone.
  virtual Ref<EventExecutorChooser> chooser() = 0;

  // Runs the task on next(), never before this returns unless that is ImmediateEventExecutor. What the task throws is
  // logged. This and the calls below throw RejectedExecutionException after shutdown.
  virtual void execute(AnyRunnable task);

  // Like execute(), with a future for what the callable returns or throws.
  template <class Callable, class T = std::invoke_result_t<std::decay_t<Callable>&>, class Executor = EventExecutor>
  Future<T> submit(Callable&& callable) {
    Executor& executor = next();
    Promise<T> promise = executor.template newPromise<T>();
    Future<T> future = promise;
    try {
      executor.execute([promise = std::move(promise), callable = std::forward<Callable>(callable)]() mutable {
        if (!promise.setUncancellable()) return;
        try {
          if constexpr (std::is_void_v<T>) {
            callable();
            promise.trySuccess();
          } else {
            promise.trySuccess(callable());
          }
        } catch (...) {
          promise.tryFailure(Throwable::current());
        }
      });
    } catch (...) {
      future.cause();  // The caller hears of the rejection, so the dropped promise need not be logged.
      throw;
    }
    return future;
  }

  // Timers never fire early. A repeating one ends when it is cancelled or throws; shutdown cancels them all.
  virtual ScheduledFuture schedule(AnyRunnable task, Duration delay);
  virtual ScheduledFuture scheduleAtFixedRate(AnyRunnable task, Duration initialDelay, Duration period);
  virtual ScheduledFuture scheduleWithFixedDelay(AnyRunnable task, Duration initialDelay, Duration delay);

  // Goes on accepting tasks until none has come for `quietPeriod`, or `timeout` has passed. Returns
  // terminationFuture().
  virtual Future<void> shutdownGracefully(Duration quietPeriod, Duration timeout) = 0;
  Future<void> shutdownGracefully() { return shutdownGracefully(kDefaultQuietPeriod, kDefaultShutdownTimeout); }
  virtual Future<void> terminationFuture() = 0;
  bool awaitTermination(Duration timeout) { return terminationFuture().await(timeout); }

  virtual bool isShuttingDown() const = 0;
  virtual bool isShutdown() const = 0;
  virtual bool isTerminated() const = 0;

 protected:
  EventExecutorGroup() = default;

  virtual EventExecutor& nextExecutor() = 0;
};

}  // namespace netty
