// ImmediateEventExecutor, which runs each task on the calling thread. Thread-safe, never destroyed, and without timers.
//
// A task that is given to it from inside another waits until that one returns, so chains do not grow the stack.
#pragma once

#include "netty_cpp/concurrent/abstract_event_executor.h"

namespace netty {

class ImmediateEventExecutor final : public AbstractEventExecutor {
  struct OnlyInstance {
    explicit OnlyInstance() = default;
  };

 public:
  static ImmediateEventExecutor& instance();
  explicit ImmediateEventExecutor(OnlyInstance) { setRunsOnCaller(); }

  void execute(AnyRunnable task) override;
  void executeCleanup(AnyRunnable task) noexcept override;
};

}  // namespace netty
