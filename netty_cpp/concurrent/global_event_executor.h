// GlobalEventExecutor, one shared thread for the odd task that belongs to no loop. Thread-safe.
//
// The thread starts with a task, and ends after a second with no task or timer. The executor is never destroyed and
// cannot be shut down. The process does not wait for it: call awaitInactivity() before leaving main() if it should.
#pragma once

#include <condition_variable>

#include "netty_cpp/concurrent/abstract_scheduled_event_executor.h"
#include "netty_cpp/concurrent/executor.h"
#include "netty_cpp/util/internal/mutex.h"

namespace netty {

class GlobalEventExecutor final : public AbstractScheduledEventExecutor {
  struct OnlyInstance {
    explicit OnlyInstance() = default;
  };

 public:
  static GlobalEventExecutor& instance();
  explicit GlobalEventExecutor(OnlyInstance);

  void execute(AnyRunnable task) override;
  void executeCleanup(AnyRunnable task) noexcept override;

  // Waits until the thread has run out of work and stopped. False on timeout.
  bool awaitInactivity(Duration timeout);

 private:
  void enqueue(AnyRunnable& task);
  void run();
  AnyRunnable takeTask();

  const Ref<Executor> threads_;
  internal::Mutex mutex_;
  std::condition_variable changed_;
  internal::TaskList tasks_ ABSL_GUARDED_BY(mutex_);
  bool running_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace netty
