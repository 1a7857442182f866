// Strand, what a spawned task shares with the tasks that it awaits: their executor, the one place where they are
// suspended, and any reason to stop. For that executor's thread.
#pragma once

#include <atomic>
#include <coroutine>
#include <cstdint>
#include <map>
#include <utility>

#include "netty_cpp/concurrent/event_executor.h"
#include "netty_cpp/concurrent/turn_budget.h"

namespace netty::internal {

class Strand final : public ReferenceCounted {
 public:
  // A child of a TaskScope has a parent, which never runs while one of its descendants is running.
  explicit Strand(EventExecutor& executor, Ref<Strand> parent = nullptr)
      : executor_(executor), parent_(std::move(parent)), depth_(parent_ ? parent_->depth_ + 1 : 0) {}

  // The innermost strand that the calling thread is running, or null.
  static Strand* running() { return running_; }

  EventExecutor& executor() const { return *executor_; }
  // How many ancestors it has.
  int32_t depth() const { return depth_; }

  // From begin() until end(), the executor's shutdown interrupts it.
  void begin();
  void end();

  // Runs the coroutine, and each that follows it, until one waits. No coroutine resumes another by itself, so a chain
  // of any length needs no stack, whether or not the compiler makes tail calls. Once the turn's budget is
  // spent, the rest runs in the executor's next turn.
  void run(std::coroutine_handle<> coroutine);
  void runNextTurn(std::coroutine_handle<> coroutine);
  // For a coroutine that is suspending: the one to run after it.
  void continueWith(std::coroutine_handle<> coroutine) noexcept { next_ = coroutine; }

  // Resumes the coroutine when the future is done, or sooner if there is an interruption. False if it need not suspend.
  bool suspendUntil(FutureState& future, std::coroutine_handle<> coroutine);
  // Throws the outermost interruption, if there is one.
  void checkInterrupted() const;
  // The same for a wait whose future is not done. What only the waiter could have claimed is cancelled or given back.
  void giveUp(FutureState& future) const;
  static void abandon(FutureState& future) noexcept;
  // As checkInterrupted(), but only once the strand has run on for a whole turn's budget in spite of it. So a task may
  // tidy up with awaits that need not wait, and a task that never waits can still be stopped.
  void checkOverdue() const {
    if (isOverdue()) checkInterrupted();
  }

  // Ends the present wait, and every later one until withdraw(). A scope with a lower number is further out.
  static constexpr int64_t kWholeStrand = 0;
  int64_t newScope() { return ++lastScope_; }
  void interrupt(int64_t scope, const Throwable& cause);
  void withdraw(int64_t scope);
  // Interrupts the whole strand, and runs it to its end without giving the executor back. It must not be running.
  void finishNow(const Throwable& cause);

 private:
  class Waker;

  class Running;

  bool isOverdue() const { return yieldsWhileInterrupted_ >= 2; }
  void resume(int64_t wait);
  void runYielded();

  static inline constinit thread_local Strand* running_ = nullptr;

  const Ref<EventExecutor> executor_;
  const Ref<Strand> parent_;
  const int32_t depth_;
  int32_t runningDescendants_ = 0;
  bool isHeldBack_ = false;  // The task for yielded_ is queued once no descendant is running.
  ScheduledFuture shutdownAlarm_;
  std::map<int64_t, Throwable> interruptions_;
  std::coroutine_handle<> suspended_;
  std::coroutine_handle<> next_;
  std::coroutine_handle<> yielded_;  // It goes on in a task that has been queued.
  FutureState* awaited_ = nullptr;   // While suspended. The coroutine owns it.
  ListenerNode* waker_ = nullptr;    // While suspended. The awaited future owns it.
  TurnBudget budget_;
  int64_t yieldsWhileInterrupted_ = 0;
  int64_t lastScope_ = kWholeStrand;
  // Numbers the waits. Once the executor has ended, a future that completes late looks at it from its own thread.
  std::atomic<int64_t> wait_ = 0;
};

}  // namespace netty::internal
