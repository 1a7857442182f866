// The loop of an EmbeddedChannel. It has no thread: tasks wait until the channel is used, or told to run them.
#pragma once

#include <cstdint>
#include <optional>

#include "netty_cpp/concurrent/abstract_scheduled_event_executor.h"
#include "netty_cpp/concurrent/internal/dispatch_scope.h"
#include "netty_cpp/transport/event_loop.h"

namespace netty::internal {

class EmbeddedEventLoop final : public AbstractScheduledEventExecutor, public EventLoop {
 public:
  // An Operation spans one call to the channel. The outermost Operation runs the pending tasks as it ends.
  class Operation {
   public:
    explicit Operation(EmbeddedEventLoop& loop) : loop_(loop) { ++loop_.depth_; }
    Operation(const Operation&) = delete;
    ~Operation();

   private:
    const DispatchScope scope_;
    EmbeddedEventLoop& loop_;
  };

  EmbeddedEventLoop() { setRunsOnCaller(); }

  void execute(AnyRunnable task) override;
  void executeCleanup(AnyRunnable task) noexcept override;
  TimePoint now() const override;
  bool isShuttingDown() const override { return ended_; }
  bool isShutdown() const override { return ended_; }
  bool isTerminated() const override { return ended_; }

  // Runs tasks and due timers until there are none.
  void runTasks();
  // Runs the due timers, and says how long it is until the next.
  std::optional<Duration> runScheduledTasks();
  // For calls that reach the transport without an Operation around them, such as ctx.close() in a test.
  void runTasksAfterUnwinding();
  bool hasPendingTasks() const { return !tasks_.empty() || nextScheduledTaskDeadline() <= now(); }
  void cancelTimersAfterOperation() { cancelTimers_ = true; }
  // Runs what is left, which breaks the cycles through tasks and timers, and rejects tasks from then on.
  void end();

  void advanceTimeBy(Duration duration) { offset_ += duration; }
  void freezeTime();
  void unfreezeTime();

 private:
  TaskList tasks_;
  Duration offset_{};
  std::optional<TimePoint> frozenAt_;
  int32_t depth_ = 0;
  bool runDeferred_ = false;
  bool cancelTimers_ = false;
  bool ended_ = false;
};

}  // namespace netty::internal
