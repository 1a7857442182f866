#include "netty_cpp/concurrent/event_executor_chooser.h"

#include <algorithm>

#include "netty_cpp/concurrent/immediate_event_executor.h"
#include "netty_cpp/concurrent/internal/termination_promise.h"
#include "netty_cpp/concurrent/promise_combiner.h"

namespace netty {

Future<void> EventExecutorChooser::terminationFuture() {
  if (executors_.size() == 1) return executors_.front()->terminationFuture();
  std::call_once(combining_, [this] {
    const Promise<void> termination = internal::newTerminationPromise([executors = executors_] {
      return std::ranges::any_of(executors, [](const auto& each) { return each->isCurrentThread(); });
    });
    PromiseCombiner combiner(ImmediateEventExecutor::instance());
    for (const Ref<EventExecutor>& executor : executors_) combiner.add(executor->terminationFuture());
    combiner.finish(termination);
    termination_ = termination;
  });
  return termination_;
}

}  // namespace netty
