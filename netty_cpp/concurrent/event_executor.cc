#include "netty_cpp/concurrent/event_executor.h"

#include <mutex>

#include "netty_cpp/concurrent/event_executor_group_view.h"

namespace netty {
namespace {

constinit std::mutex parentMutex;

}  // namespace

constinit thread_local EventExecutor* internal::currentExecutor = nullptr;

std::chrono::steady_clock::time_point EventExecutor::now() const { return std::chrono::steady_clock::now(); }

Ref<EventExecutorChooser> EventExecutor::chooser() {
  return make<EventExecutorChooser>(std::vector<Ref<EventExecutor>>{*this});
}

EventExecutorGroupView EventExecutor::parent() {
  const std::lock_guard lock(parentMutex);
  return EventExecutorGroupView(parent_ != nullptr ? Ref(*parent_) : chooser());
}

void EventExecutor::setParent(EventExecutorChooser* parent) {
  const std::lock_guard lock(parentMutex);
  parent_ = parent;
}

}  // namespace netty
