// How a SingleThreadEventExecutor queues, waits for and runs its tasks.
#include "netty_cpp/concurrent/single_thread_event_executor.h"

#include <cassert>

#include "netty_cpp/concurrent/immediate_event_executor.h"
#include "netty_cpp/concurrent/internal/dispatch_scope.h"
#include "netty_cpp/concurrent/internal/safe_execute.h"
#include "netty_cpp/concurrent/internal/wait_until.h"
#include "netty_cpp/concurrent/turn_budget.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty {
namespace {

constexpr InternalLogger kExecutorLogger("netty.SingleThreadEventExecutor");

// Reading the clock costs more than a small task does.
constexpr uint64_t kTasksPerClockReading = 64;

}  // namespace

[[gnu::flatten]] void SingleThreadEventExecutor::execute(AnyRunnable task) {
  internal::checkTask(task);
  if (!offer(task, TaskKind::kOrdinary, wakesUpForTask(task))) reject();
}

void SingleThreadEventExecutor::lazyExecute(AnyRunnable task) {
  internal::checkTask(task);
  if (!offer(task, TaskKind::kOrdinary, false)) reject();
}

void SingleThreadEventExecutor::executeCleanup(AnyRunnable task) noexcept {
  try {
    if (offer(task, TaskKind::kCleanup, true)) return;
  } catch (...) {
    kExecutorLogger.warn("An executor could not start, so its clean-up runs on the caller: {}", Throwable::current());
  }
  if (task) ImmediateEventExecutor::instance().executeCleanup(std::move(task));
}

void SingleThreadEventExecutor::executeNextTurn(AnyRunnable task) noexcept {
  // An executor that is shutting down may have had its last turn.
  if (!isCurrentThread() || isShuttingDown()) return EventExecutor::executeNextTurn(std::move(task));
  nextTurnTasks_.push(std::move(task));
}

void SingleThreadEventExecutor::beginNextTurn() {
  assert(isCurrentThread());
  ++internal::currentTurn;
  while (AnyRunnable task = nextTurnTasks_.pop()) tasks_.offerFromConsumer(task, TaskKind::kCleanup);
}

bool SingleThreadEventExecutor::offer(AnyRunnable& task, TaskKind kind, bool wake) {
  if (isCurrentThread()) {
    if (!tasks_.offerFromConsumer(task, kind)) return false;
    if (wake && !addTaskWakesUp_.load(std::memory_order_relaxed)) wakeup(true);
    return true;
  }
  // The thread comes first, so that a failure to start it leaves no task behind.
  if (state_.load() == State::kNotStarted) [[unlikely]] {
    startThread();
  }
  // Once queued, the task may run and drop the caller's reference to this executor. The callback is safe all the same,
  // because the executor's thread holds a reference too, and waits for every offer() to return before it ends.
  return tasks_.offer(task, kind, wake, [&] {
    if (addTaskWakesUp_.load()) {
      endAwaitTasks();
    } else if (wake) {
      wakeup(false);
    }
  });
}

void SingleThreadEventExecutor::wakeup(bool inEventLoop) {
  if (!inEventLoop) endAwaitTasks();
}

void SingleThreadEventExecutor::endAwaitTasks() {
  if (!awaiting_.load() || !awaiting_.exchange(false)) return;
  // awaitTasks() holds the mutex from setting awaiting_ until it sleeps, so taking the mutex waits until it can be
  // woken.
  {
    const internal::MutexLock lock(awaitMutex_);
  }
  taskQueued_.notify_one();
}

void SingleThreadEventExecutor::awaitTasks() {
  assert(isCurrentThread());
  if (hasTasks()) return;
  const TimePoint deadline = nextDeadline();
  internal::MutexLock lock(awaitMutex_);
  do {
    awaiting_.store(true);
  } while (!hasTasks() && internal::waitUntil(taskQueued_, lock, deadline));
  awaiting_.store(false);
}

void SingleThreadEventExecutor::queueDueTimers() {
  assert(isCurrentThread());
  if (!hasScheduledTasks()) return;
  const TimePoint time = now();
  while (AnyRunnable timer = pollScheduledTask(time)) tasks_.offerFromConsumer(timer, TaskKind::kCleanup);
}

bool SingleThreadEventExecutor::runOneTask() {
  assert(isCurrentThread());
  AnyRunnable task = tasks_.poll();
  if (!task) return false;
  ranTask_ = true;
  internal::safeExecute(std::move(task));
  internal::DispatchScope::drain();
  return true;
}

bool SingleThreadEventExecutor::runTasksUntil(TimePoint deadline) {
  assert(isCurrentThread());
  queueDueTimers();
  uint64_t count = 0;
  while (runOneTask()) {
    if (++count % kTasksPerClockReading != 0) continue;
    if (isShuttingDown() || now() >= deadline) break;
    // A turn without a deadline might never end, and the work that waits for the next one would starve.
    if (deadline == TimePoint::max() && !nextTurnTasks_.empty()) break;
    queueDueTimers();  // A flood of tasks must not starve the timers.
  }
  afterRunningAllTasks();
  beginNextTurn();
  return count > 0;
}

}  // namespace netty
