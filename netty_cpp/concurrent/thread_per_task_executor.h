// ThreadPerTaskExecutor, the default Executor of every group: it gives each task a new thread.
#pragma once

#include <thread>

#include "netty_cpp/concurrent/executor.h"
#include "netty_cpp/concurrent/thread_factory.h"

namespace netty {

class ThreadPerTaskExecutor final : public Executor {
 public:
  explicit ThreadPerTaskExecutor(Ref<ThreadFactory> threadFactory);

  // Detaches the thread.
  void execute(AnyRunnable task) override { start(std::move(task)).detach(); }

  // Leaves the thread to the caller, which is how a group can join its threads.
  std::thread start(AnyRunnable task);

 private:
  const Ref<ThreadFactory> threadFactory_;
};

}  // namespace netty
