// DefaultEventExecutor, one thread that runs tasks and timers and does no I/O. Thread-safe.
//
//   Ref<DefaultEventExecutor> executor = make<DefaultEventExecutor>();
//
// Once started it lives until shutdownGracefully(). For shutdown on leaving a scope, use DefaultEventExecutorGroup.
#pragma once

#include "netty_cpp/concurrent/single_thread_event_executor.h"
#include "netty_cpp/concurrent/thread_factory.h"

namespace netty {

class DefaultEventExecutor final : public SingleThreadEventExecutor {
 public:
  explicit DefaultEventExecutor(Ref<Executor> executor = Ref<Executor>());
  explicit DefaultEventExecutor(Ref<ThreadFactory> threadFactory);

 private:
  void run() override;
};

}  // namespace netty
