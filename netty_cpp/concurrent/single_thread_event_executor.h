// SingleThreadEventExecutor, the base of executors that run every task on one thread, which the first task starts.
//
// A subclass writes the loop:
//
//   void run() override {
//     do {
//       if (!hasTasks()) blockUntil(nextDeadline());  // wakeup(false) must end this wait, or prevent it.
//       runAllTasks();
//     } while (!confirmShutdown());
//   }
//
// The public members are thread-safe; the protected ones are for the executor's thread unless they say otherwise. The
// thread holds a Ref, so a started executor lives until it is shut down.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <thread>
#include <vector>

#include "netty_cpp/concurrent/abstract_scheduled_event_executor.h"
#include "netty_cpp/concurrent/executor.h"
#include "netty_cpp/concurrent/internal/task_queue.h"
#include "netty_cpp/util/internal/mutex.h"

namespace netty {

class SingleThreadEventExecutor : public AbstractScheduledEventExecutor {
 public:
  // A task either runs or is rejected, however it races with shutdown. If the thread cannot be started, the caller gets
  // that error, the task is dropped, and the next one tries again.
  void execute(AnyRunnable task) override;
  void lazyExecute(AnyRunnable task) override;
  void executeCleanup(AnyRunnable task) noexcept override;
  void executeNextTurn(AnyRunnable task) noexcept override;

  // Timers count once they are due and the executor has noticed.
  int64_t pendingTasks() const { return tasks_.approximateSize(); }

  // Only the first call counts. Throws IllegalArgumentException unless 0 <= quietPeriod <= timeout.
  using EventExecutorGroup::shutdownGracefully;
  Future<void> shutdownGracefully(Duration quietPeriod, Duration timeout) override;
  // The future's listeners run on the executor's thread as it ends, or later on the thread that adds them.
  Future<void> terminationFuture() override { return termination_; }
  bool isShuttingDown() const final { return state_.load() >= State::kShuttingDown; }
  bool isShutdown() const final { return state_.load() >= State::kShutdown; }
  bool isTerminated() const final { return state_.load() == State::kTerminated; }

  // A hook runs once, on the executor's thread, when shutdown begins. The class form can be removed again.
  void addShutdownHook(AnyRunnable hook) { addHook({std::move(hook), nullptr}); }
  template <std::derived_from<Runnable> T>
  void addShutdownHook(const Ref<T>& hook) {
    addHook({hook, hook.get()});
  }
  void removeShutdownHook(Ref<Runnable> hook);

 protected:
  // `executor` supplies the thread; null means a new, named one. Pass true for `addTaskWakesUp` if run() blocks only in
  // awaitTasks(): every task then ends that wait, and wakeup() is never called.
  explicit SingleThreadEventExecutor(Ref<Executor> executor, bool addTaskWakesUp = false);
  ~SingleThreadEventExecutor() override;

  // Returns once confirmShutdown() is true. If it throws or returns earlier, the executor shuts down.
  virtual void run() = 0;

  // Called once, when execute() already rejects; what it gives to executeCleanup() still runs. An executor that ends
  // without ever starting calls it on the thread that shuts it down, as if that were its own, and never calls run().
  virtual void cleanup() {}

  // Called on the thread that has just queued a task, and must not throw. One call may stand for later tasks of other
  // threads. Another thread's call may come late, during or after cleanup(), so whatever it signals must last until the
  // destructor. The default ends awaitTasks().
  virtual void wakeup(bool inEventLoop);
  // Whether execute() calls wakeup() for this task. Called on any thread.
  virtual bool wakesUpForTask(const AnyRunnable& task) { return true; }
  // Called at the end of runAllTasks().
  virtual void afterRunningAllTasks() {}

  // Sequentially consistent, as queueing a task is. So a loop that sets a flag and then finds no task can sleep: the
  // wakeup() of any later task sees the flag.
  bool hasTasks() const { return !tasks_.empty() || !nextTurnTasks_.empty(); }

  // When a sleeping loop must next wake: for a timer, or to confirm shutdown. TimePoint::max() means never.
  TimePoint nextDeadline() const { return std::min(nextScheduledTaskDeadline(), confirmDeadline_); }

  // Blocks until there is a task or nextDeadline() comes, for a loop with nothing else to wait for.
  void awaitTasks();

  // These run due timers and tasks, and return whether there were any. They stop when the queue is empty or, looking
  // after every 64 tasks, when the timeout has passed or shutdown has begun.
  bool runAllTasks() { return runTasksUntil(TimePoint::max()); }
  bool runAllTasks(Duration timeout) { return runTasksUntil(internal::deadlineAfter(now(), timeout)); }

  // Runs the oldest task, if there is one, and says whether there was.
  bool runOneTask();

  // False until shutdown begins. Then it cancels timers, runs tasks and hooks, and is true once the quiet period or the
  // timeout has passed. It never blocks.
  bool confirmShutdown();

 private:
  friend class MultithreadEventExecutorGroup;

  enum class State : uint8_t { kNotStarted, kStarted, kShuttingDown, kShutdown, kTerminated };
  using TaskKind = internal::TaskQueue::Kind;

  struct ShutdownHook {
    AnyRunnable task;
    const Runnable* identity;
  };

  // In single_thread_event_executor.cc: tasks.
  bool offer(AnyRunnable& task, TaskKind kind, bool wake);
  void endAwaitTasks();
  void queueDueTimers();
  void beginNextTurn();
  bool runTasksUntil(TimePoint deadline);

  // In single_thread_event_executor_lifecycle.cc: starting and stopping.
  void startThread();
  void startThreadLocked() ABSL_EXCLUSIVE_LOCKS_REQUIRED(lifecycleMutex_);
  void threadMain();
  void beginShutdownLocked(Duration quietPeriod, Duration timeout) ABSL_EXCLUSIVE_LOCKS_REQUIRED(lifecycleMutex_);
  void runShutdownTasks();
  void addHook(ShutdownHook hook);
  void runShutdownHooks();
  void runWhatRemains();
  void safeCleanup() noexcept;
  void announceTermination();
  void joinThread();

  const Ref<Executor> executor_;
  const Promise<void> termination_;
  std::atomic<State> state_ = State::kNotStarted;
  std::atomic<bool> addTaskWakesUp_;
  internal::TaskQueue tasks_;

  // Also held for each change of state_ up to kShuttingDown.
  internal::Mutex lifecycleMutex_;
  std::thread thread_ ABSL_GUARDED_BY(lifecycleMutex_);
  // These two are written once, before state_ becomes kShuttingDown, and read without the lock after that.
  Duration quietPeriod_;
  TimePoint shutdownDeadline_;

  internal::Mutex awaitMutex_;  // Guards no data: it keeps a notification from coming just before the wait.
  std::condition_variable taskQueued_;
  std::atomic<bool> awaiting_ = false;

  // For the executor's thread only.
  bool ranTask_ = true;  // Since the last confirmShutdown(). True at first, so that the quiet period starts then.
  TimePoint confirmDeadline_ = TimePoint::max();
  std::vector<ShutdownHook> shutdownHooks_;
  internal::TaskList nextTurnTasks_;
};

}  // namespace netty
