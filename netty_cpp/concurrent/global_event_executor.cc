#include "netty_cpp/concurrent/global_event_executor.h"

#include <cassert>

#include "netty_cpp/concurrent/default_thread_factory.h"
#include "netty_cpp/concurrent/immediate_event_executor.h"
#include "netty_cpp/concurrent/internal/dispatch_scope.h"
#include "netty_cpp/concurrent/internal/safe_execute.h"
#include "netty_cpp/concurrent/internal/wait_until.h"
#include "netty_cpp/concurrent/thread_per_task_executor.h"
#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty {
namespace {

constexpr InternalLogger kGlobalLogger("netty.GlobalEventExecutor");
constexpr std::chrono::seconds kIdleTime{1};

}  // namespace

GlobalEventExecutor& GlobalEventExecutor::instance() {
  static GlobalEventExecutor* const executor = make<GlobalEventExecutor>(OnlyInstance()).detach();
  return *executor;
}

GlobalEventExecutor::GlobalEventExecutor(OnlyInstance)
    : threads_(make<ThreadPerTaskExecutor>(make<DefaultThreadFactory>("global"))) {}

void GlobalEventExecutor::execute(AnyRunnable task) {
  internal::checkTask(task);
  enqueue(task);
}

void GlobalEventExecutor::executeCleanup(AnyRunnable task) noexcept {
  try {
    enqueue(task);
  } catch (...) {
    kGlobalLogger.warn("The thread could not start, so clean-up runs on the caller: {}", Throwable::current());
  }
  if (task) ImmediateEventExecutor::instance().executeCleanup(std::move(task));
}

bool GlobalEventExecutor::awaitInactivity(Duration timeout) {
  if (isCurrentThread()) throw BlockingOperationException("the global executor cannot wait for itself to stop");
  internal::MutexLock lock(mutex_);
  const TimePoint deadline = internal::deadlineAfter(now(), timeout);
  while (running_ && internal::waitUntil(changed_, lock, deadline)) {
  }
  return !running_;
}

// Leaves the task with the caller if it throws.
void GlobalEventExecutor::enqueue(AnyRunnable& task) {
  const internal::MutexLock lock(mutex_);
  if (!running_) threads_->execute([this] { run(); });
  running_ = true;
  tasks_.push(std::move(task));
  changed_.notify_all();
}

void GlobalEventExecutor::run() {
  internal::currentExecutor = this;
  const internal::DispatchScope scope;
  while (AnyRunnable task = takeTask()) {
    safeExecute(std::move(task));
    internal::DispatchScope::drain();
  }
  internal::currentExecutor = nullptr;
}

// Gives null when the thread has been idle for long enough to end. The mutex orders this thread's use of the timers
// before that of the next thread.
AnyRunnable GlobalEventExecutor::takeTask() {
  assert(isCurrentThread());
  internal::MutexLock lock(mutex_);
  const TimePoint idleDeadline = now() + kIdleTime;
  while (true) {
    const TimePoint time = now();
    while (AnyRunnable timer = pollScheduledTask(time)) tasks_.push(std::move(timer));
    if (!tasks_.empty()) return tasks_.pop();
    if (!hasScheduledTasks() && time >= idleDeadline) break;
    internal::waitUntil(changed_, lock, hasScheduledTasks() ? nextScheduledTaskDeadline() : idleDeadline);
  }
  running_ = false;
  changed_.notify_all();
  return {};
}

}  // namespace netty
