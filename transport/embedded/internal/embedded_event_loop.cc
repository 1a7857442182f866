#include "netty_cpp/transport/embedded/internal/embedded_event_loop.h"

#include "netty_cpp/concurrent/immediate_event_executor.h"
#include "netty_cpp/concurrent/internal/safe_execute.h"

namespace netty::internal {

EmbeddedEventLoop::Operation::~Operation() {
  if (--loop_.depth_ > 0) return;
  loop_.runTasks();
  if (std::exchange(loop_.cancelTimers_, false)) loop_.cancelScheduledTasks();
}

void EmbeddedEventLoop::execute(AnyRunnable task) {
  checkTask(task);
  if (ended_) reject();
  tasks_.push(std::move(task));
}

void EmbeddedEventLoop::executeCleanup(AnyRunnable task) noexcept {
  if (ended_) return ImmediateEventExecutor::instance().executeCleanup(std::move(task));
  tasks_.push(std::move(task));
  runTasksAfterUnwinding();
}

void EmbeddedEventLoop::runTasksAfterUnwinding() {
  if (depth_ > 0 || !DispatchScope::isOpen() || std::exchange(runDeferred_, true)) return;
  DispatchScope::defer([self = Ref(*this)] {
    self->runDeferred_ = false;
    self->runTasks();
  });
}

void EmbeddedEventLoop::runTasks() {
  const DispatchScope scope;
  ++depth_;
  do {
    while (AnyRunnable task = tasks_.pop()) safeExecute(std::move(task));
    runScheduledTasks();
  } while (!tasks_.empty());
  --depth_;
}

std::optional<Duration> EmbeddedEventLoop::runScheduledTasks() {
  if (!hasScheduledTasks()) return std::nullopt;
  const DispatchScope scope;
  const TimePoint time = now();
  while (AnyRunnable timer = pollScheduledTask(time)) timer();
  if (!hasScheduledTasks()) return std::nullopt;
  return Duration(nextScheduledTaskDeadline() - time);
}

void EmbeddedEventLoop::end() {
  const DispatchScope scope;
  runTasks();
  ended_ = true;
  cancelScheduledTasks();
}

TimePoint EmbeddedEventLoop::now() const {
  return (frozenAt_ ? *frozenAt_ : std::chrono::steady_clock::now()) + offset_;
}

void EmbeddedEventLoop::freezeTime() {
  if (!frozenAt_) frozenAt_ = std::chrono::steady_clock::now();
}

void EmbeddedEventLoop::unfreezeTime() {
  if (frozenAt_) offset_ -= std::chrono::steady_clock::now() - *frozenAt_;
  frozenAt_.reset();
}

}  // namespace netty::internal
