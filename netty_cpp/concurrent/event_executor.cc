#include "netty_cpp/concurrent/event_executor.h"

#include "netty_cpp/concurrent/event_executor_chooser.h"

namespace netty {

constinit thread_local EventExecutor* internal::currentExecutor = nullptr;

std::chrono::steady_clock::time_point EventExecutor::now() const { return std::chrono::steady_clock::now(); }

Ref<EventExecutorChooser> EventExecutor::chooser() {
  return make<EventExecutorChooser>(std::vector<Ref<EventExecutor>>{*this});
}

}  // namespace netty
