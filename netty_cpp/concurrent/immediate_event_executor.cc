#include "netty_cpp/concurrent/immediate_event_executor.h"

#include "netty_cpp/concurrent/internal/dispatch_scope.h"
#include "netty_cpp/concurrent/internal/safe_execute.h"

namespace netty {
namespace {

constinit thread_local bool runningTask = false;
constinit thread_local internal::TaskList delayedTasks;

}  // namespace

ImmediateEventExecutor& ImmediateEventExecutor::instance() {
  static ImmediateEventExecutor* const executor = make<ImmediateEventExecutor>(OnlyInstance()).detach();
  return *executor;
}

void ImmediateEventExecutor::execute(AnyRunnable task) {
  internal::checkTask(task);
  executeCleanup(std::move(task));
}

void ImmediateEventExecutor::executeCleanup(AnyRunnable task) noexcept {
  delayedTasks.push(std::move(task));
  if (std::exchange(runningTask, true)) return;
  while (!delayedTasks.empty()) {
    const internal::DispatchScope scope;
    safeExecute(delayedTasks.pop());
  }
  runningTask = false;
}

}  // namespace netty
