// How a SingleThreadEventExecutor starts and stops.
#include <cassert>

#include "netty_cpp/concurrent/default_thread_factory.h"
#include "netty_cpp/concurrent/internal/dispatch_scope.h"
#include "netty_cpp/concurrent/internal/safe_execute.h"
#include "netty_cpp/concurrent/internal/termination_promise.h"
#include "netty_cpp/concurrent/single_thread_event_executor.h"
#include "netty_cpp/concurrent/thread_per_task_executor.h"
#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/fast_thread_local.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty {
namespace {

using internal::DispatchScope;

constexpr InternalLogger kLifecycleLogger("netty.SingleThreadEventExecutor");

// How long a chain of tasks, each queued by the one before, is followed in one confirmShutdown(). Ordinary follow-up
// work then finishes even with no quiet period, and an endless chain does not hold up the shutdown.
constexpr int32_t kMaxShutdownRounds = 64;

}  // namespace

SingleThreadEventExecutor::SingleThreadEventExecutor(Ref<Executor> executor, bool addTaskWakesUp)
    : executor_(executor ? std::move(executor) : make<ThreadPerTaskExecutor>(make<DefaultThreadFactory>("executor"))),
      termination_(internal::newTerminationPromise(
          [self = static_cast<EventExecutor*>(this)] { return internal::currentExecutor == self; })),
      addTaskWakesUp_(addTaskWakesUp) {}

SingleThreadEventExecutor::~SingleThreadEventExecutor() {
  if (thread_.joinable()) thread_.detach();
  termination_.trySuccess();  // For an executor that was never used.
}

void SingleThreadEventExecutor::startThread() {
  // Racing callers wait here, so none of them queues a task for a thread that then fails to start.
  const internal::MutexLock lock(lifecycleMutex_);
  if (state_.load() == State::kNotStarted) startThreadLocked();
}

void SingleThreadEventExecutor::startThreadLocked() {
  AnyRunnable main = [self = Ref(*this)] { self->threadMain(); };
  if (auto* threadPerTask = executor_.as<ThreadPerTaskExecutor>()) {
    thread_ = threadPerTask->start(std::move(main));
  } else {
    executor_->execute(std::move(main));
  }
  state_.store(State::kStarted);
}

void SingleThreadEventExecutor::threadMain() {
  {
    const internal::MutexLock waitForStarter(lifecycleMutex_);
  }
  internal::blockSigpipe();
  EventExecutor* const previous = std::exchange(internal::currentExecutor, this);
  {
    const DispatchScope scope;
    try {
      run();
      if (!isShuttingDown())
        kLifecycleLogger.error("An executor's run() returned before shutdown, so it shuts down now");
    } catch (...) {
      kLifecycleLogger.error("An executor shuts down because its run() threw {}", Throwable::current());
    }
    addTaskWakesUp_.store(true);  // From here on the thread blocks only in awaitTasks(), never in the subclass.
    if (const internal::MutexLock lock(lifecycleMutex_); !isShuttingDown()) {
      beginShutdownLocked({}, kDefaultShutdownTimeout);
    }
    while (!confirmShutdown()) awaitTasks();

    // The queue closes first, so that execute() rejects any caller who has seen isShutdown().
    tasks_.closeToOrdinaryTasks();
    state_.store(State::kShutdown);
    runWhatRemains();
    safeCleanup();
    runWhatRemains();
    internal::FastThreadLocalBase::removeAll();
    do {
      runWhatRemains();
    } while (!tasks_.closeIfEmpty());
  }
  internal::currentExecutor = previous;
  announceTermination();
  tasks_.awaitProducers();
}

Future<void> SingleThreadEventExecutor::shutdownGracefully(Duration quietPeriod, Duration timeout) {
  if (quietPeriod.count() < 0 || timeout < quietPeriod) {
    throw IllegalArgumentException(fmt::format("the quiet period ({} ns) must be from zero to the timeout ({} ns)",
                                               quietPeriod.count(), timeout.count()));
  }
  const Ref<EventExecutor> self(*this);  // A listener may drop the caller's reference.
  internal::MutexLock lock(lifecycleMutex_);
  if (isShuttingDown()) return termination_;

  Throwable startFailure;
  try {
    // Tasks may still come during a quiet period.
    if (state_.load() == State::kNotStarted && quietPeriod.count() > 0) startThreadLocked();
  } catch (...) {
    startFailure = Throwable::current();
  }

  if (state_.load() == State::kStarted) {
    beginShutdownLocked(quietPeriod, timeout);
    lock.unlock();
    executeCleanup([] {});  // As a task, the news reaches a loop that is just about to sleep.
    return termination_;
  }

  // Nothing is queued before the thread starts, so there is nothing to run and no need for one.
  tasks_.closeIfEmpty();
  state_.store(State::kShutdown);
  lock.unlock();
  if (startFailure)
    kLifecycleLogger.warn("An executor could not start, so it skips its quiet period: {}", startFailure);
  EventExecutor* const previous = std::exchange(internal::currentExecutor, this);
  safeCleanup();
  internal::currentExecutor = previous;
  announceTermination();
  return termination_;
}

void SingleThreadEventExecutor::beginShutdownLocked(Duration quietPeriod, Duration timeout) {
  quietPeriod_ = quietPeriod;
  shutdownDeadline_ = internal::deadlineAfter(now(), timeout);
  state_.store(State::kShuttingDown);
}

bool SingleThreadEventExecutor::confirmShutdown() {
  assert(isCurrentThread());
  if (!isShuttingDown()) return false;
  // Once shutdown has been confirmed it stays so: a task that came since must not start another quiet period.
  if (confirmDeadline_ == TimePoint::min()) return true;

  beginNextTurn();
  cancelScheduledTasks();
  runShutdownTasks();
  runShutdownHooks();
  runShutdownTasks();

  const TimePoint time = now();
  if (std::exchange(ranTask_, false)) {
    confirmDeadline_ = std::min(internal::deadlineAfter(time, quietPeriod_), shutdownDeadline_);
  }
  if (time < confirmDeadline_) return false;
  confirmDeadline_ = TimePoint::min();
  return true;
}

void SingleThreadEventExecutor::runShutdownTasks() {
  assert(isCurrentThread());
  DispatchScope::drain();
  for (int32_t round = 0; round < kMaxShutdownRounds && hasTasks(); ++round) {
    for (size_t left = tasks_.size(); left > 0; --left) {
      if (now() >= shutdownDeadline_) return;  // runWhatRemains() runs the rest, once the queue is closed.
      runOneTask();
    }
  }
}

void SingleThreadEventExecutor::addHook(ShutdownHook hook) {
  internal::checkTask(hook.task);
  if (isShutdown()) reject();
  if (isCurrentThread()) return shutdownHooks_.push_back(std::move(hook));
  execute([this, hook = std::move(hook)]() mutable { shutdownHooks_.push_back(std::move(hook)); });
}

void SingleThreadEventExecutor::removeShutdownHook(Ref<Runnable> hook) {
  if (!hook || isShutdown()) return;
  // The task's reference keeps the hook's destructor from running inside the erase.
  auto remove = [this, hook = std::move(hook)] {
    std::erase_if(shutdownHooks_, [&](const ShutdownHook& added) { return added.identity == hook.get(); });
  };
  isCurrentThread() ? remove() : executeCleanup(std::move(remove));
}

void SingleThreadEventExecutor::runShutdownHooks() {
  assert(isCurrentThread());
  for (ShutdownHook& hook : std::exchange(shutdownHooks_, {})) {
    ranTask_ = true;
    internal::safeExecute(std::move(hook.task));
    DispatchScope::drain();
  }
}

// Tasks that were accepted just before the queue closed may still add timers and hooks.
void SingleThreadEventExecutor::runWhatRemains() {
  assert(isCurrentThread());
  do {
    while (runOneTask()) {
    }
    cancelScheduledTasks();
    runShutdownHooks();
    DispatchScope::drain();
  } while (hasTasks());
}

void SingleThreadEventExecutor::safeCleanup() noexcept {
  assert(isCurrentThread());
  try {
    cleanup();
  } catch (...) {
    kLifecycleLogger.warn("An executor's cleanup() threw {}", Throwable::current());
  }
}

void SingleThreadEventExecutor::announceTermination() {
  state_.store(State::kTerminated);
  termination_.trySuccess();
}

void SingleThreadEventExecutor::joinThread() {
  if (isCurrentThread()) return;
  termination_.await();
  internal::MutexLock lock(lifecycleMutex_);
  // A listener of the termination runs on the thread, which by then no longer counts as the executor's.
  if (!thread_.joinable() || thread_.get_id() == std::this_thread::get_id()) return;
  std::thread thread = std::move(thread_);
  lock.unlock();
  thread.join();
}

}  // namespace netty
