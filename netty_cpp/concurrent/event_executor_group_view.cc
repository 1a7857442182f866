#include "netty_cpp/concurrent/event_executor_group_view.h"

#include <algorithm>

namespace netty {
namespace {

bool all(const EventExecutorChooser& chooser, bool (EventExecutorGroup::*test)() const) {
  return std::ranges::all_of(chooser.executors(), [test](const auto& executor) { return (*executor.*test)(); });
}

}  // namespace

Future<void> EventExecutorGroupView::shutdownGracefully(Duration quietPeriod, Duration timeout) {
  // The chooser and the future are copied, because a listener of the termination may destroy this group.
  const Ref<EventExecutorChooser> children = chooser_;
  Future<void> termination = terminationFuture();
  for (const Ref<EventExecutor>& child : children->executors()) child->shutdownGracefully(quietPeriod, timeout);
  return termination;
}

bool EventExecutorGroupView::isShuttingDown() const { return all(*chooser_, &EventExecutorGroup::isShuttingDown); }

bool EventExecutorGroupView::isShutdown() const { return all(*chooser_, &EventExecutorGroup::isShutdown); }

bool EventExecutorGroupView::isTerminated() const { return all(*chooser_, &EventExecutorGroup::isTerminated); }

}  // namespace netty
