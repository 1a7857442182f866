#include "netty_cpp/concurrent/event_executor.h"

#include "netty_cpp/concurrent/event_executor_group_view.h"
#include "netty_cpp/concurrent/turn_budget.h"

namespace netty {

constinit internal::Mutex EventExecutor::parentMutex_;
constinit thread_local EventExecutor* internal::currentExecutor = nullptr;

void EventExecutor::executeNextTurn(AnyRunnable task) noexcept {
  executeCleanup([task = std::move(task)]() mutable {
    ++internal::currentTurn;
    task();
  });
}

std::chrono::steady_clock::time_point EventExecutor::now() const { return std::chrono::steady_clock::now(); }

Ref<EventExecutorChooser> EventExecutor::chooser() {
  return make<EventExecutorChooser>(std::vector<Ref<EventExecutor>>{*this});
}

EventExecutorGroupView EventExecutor::parent() {
  const internal::MutexLock lock(parentMutex_);
  return EventExecutorGroupView(parent_ != nullptr ? Ref(*parent_) : chooser());
}

void EventExecutor::setParent(EventExecutorChooser* parent) {
  const internal::MutexLock lock(parentMutex_);
  parent_ = parent;
}

}  // namespace netty
