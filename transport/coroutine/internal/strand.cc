#include "netty_cpp/transport/coroutine/internal/strand.h"

#include <cassert>
#include <new>

#include "netty_cpp/transport/bootstrap/internal/claim.h"
#include "netty_cpp/util/exceptions.h"

namespace netty::internal {

// Every kind of executor cancels its timers as it shuts down, so a timer that is never due tells the strand of that.
void Strand::begin() {
  assert(executor_->inEventLoop());
  shutdownAlarm_ = executor_->schedule([] {}, std::chrono::years(100));
  shutdownAlarm_.addListener([self = Ref(*this)](const Future<void>&) {
    if (self->shutdownAlarm_)
      self->interrupt(kWholeStrand, RejectedExecutionException("the executor is shutting down"));
  });
}

void Strand::end() {
  if (shutdownAlarm_) std::exchange(shutdownAlarm_, {}).cancel();
}

// For as long as a strand runs.
class Strand::Running {
 public:
  explicit Running(Strand& strand) : strand_(strand), outer_(std::exchange(running_, &strand)) { count(1); }
  Running(const Running&) = delete;
  ~Running() {
    running_ = outer_;
    count(-1);
  }

 private:
  void count(int32_t change) const {
    for (Strand* up = strand_->parent_.get(); up != nullptr; up = up->parent_.get()) {
      up->runningDescendants_ += change;
      if (up->runningDescendants_ == 0 && std::exchange(up->isHeldBack_, false)) {
        up->executor_->executeCleanup([self = Ref(*up)] { self->runYielded(); });
      }
    }
  }

  const Ref<Strand> strand_;  // The last coroutine may hold the only other count.
  Strand* const outer_;
};

void Strand::run(std::coroutine_handle<> coroutine) {
  assert(executor_->inEventLoop());
  // A child has completed what this strand waits for. This strand could end the child's scope, so the child goes first.
  // Nothing is queued yet, since an EmbeddedChannel would run that task inside the child, again and again.
  if (runningDescendants_ > 0) {
    yielded_ = coroutine;
    isHeldBack_ = true;
    return;
  }
  const Running running(*this);
  for (; coroutine && budget_.hasRoom(); coroutine = std::exchange(next_, {})) {
    budget_.spend(0);
    coroutine.resume();
  }
  if (!coroutine) return;
  if (!interruptions_.empty()) ++yieldsWhileInterrupted_;
  runNextTurn(coroutine);
}

void Strand::runNextTurn(std::coroutine_handle<> coroutine) {
  yielded_ = coroutine;
  executor_->executeNextTurn([self = Ref(*this)] { self->runYielded(); });
}

void Strand::runYielded() {
  if (yielded_) run(std::exchange(yielded_, {}));
}

void Strand::finishNow(const Throwable& cause) {
  assert(suspended_ || yielded_);
  const Running running(*this);
  interruptions_.emplace(kWholeStrand, cause);
  if (suspended_) awaited_->withdrawListener(waker_);
  ++wait_;
  constexpr int64_t kStepsPerTurn = TurnBudget::kBytesPerTurn / TurnBudget::kMinStepBytes;
  std::coroutine_handle<> coroutine = std::exchange(suspended_ ? suspended_ : yielded_, {});
  for (int64_t steps = 1; coroutine; coroutine = std::exchange(next_, {}), ++steps) {
    if (steps % kStepsPerTurn == 0) ++yieldsWhileInterrupted_;
    coroutine.resume();
  }
}

// The listener of one wait.
class Strand::Waker final : public ListenerNode {
 public:
  explicit Waker(Strand& strand) : strand_(strand), wait_(strand.wait_) {}

  void notify(FutureState&) override {
    if (strand_->wait_ != wait_) return;
    // A future that another thread has just completed calls this before the coroutine has suspended.
    if (strand_->executor_->inEventLoop() && strand_->suspended_) return strand_->resume(wait_);
    strand_->executor_->executeCleanup([strand = strand_, wait = wait_] { strand->resume(wait); });
  }

 private:
  const Ref<Strand> strand_;
  const int64_t wait_;
};

bool Strand::suspendUntil(FutureState& future, std::coroutine_handle<> coroutine) {
  assert(executor_->inEventLoop());
  if (future.isDone()) {
    if (isOverdue() && !isClaim(future)) checkInterrupted();  // Throwing would lose what the claim has brought.
    continueWith(coroutine);  // The coroutine goes on by way of run(), which enforces the turn's budget.
    return true;
  }
  if (!interruptions_.empty()) return false;
  waker_ = new Waker(*this);
  future.addListener(waker_);
  awaited_ = &future;
  suspended_ = coroutine;
  return true;
}

void Strand::resume(int64_t wait) {
  if (wait_ != wait || !suspended_) return;
  ++wait_;
  run(std::exchange(suspended_, {}));
}

void Strand::checkInterrupted() const {
  if (!interruptions_.empty()) interruptions_.begin()->second.rethrow();
}

void Strand::giveUp(FutureState& future) const {
  if (interruptions_.empty()) return;
  abandon(future);
  checkInterrupted();
}

void Strand::abandon(FutureState& future) noexcept {
  try {
    giveUpIfClaim(future);
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): without memory there is no way to wait for it.
  }
}

void Strand::interrupt(int64_t scope, const Throwable& cause) {
  assert(executor_->inEventLoop());
  interruptions_.emplace(scope, cause);
  // The waker is withdrawn, so that a long-lived future does not collect a listener for each wait that timed out.
  if (suspended_) awaited_->withdrawListener(waker_);
  resume(wait_);
}

void Strand::withdraw(int64_t scope) {
  interruptions_.erase(scope);
  if (interruptions_.empty()) yieldsWhileInterrupted_ = 0;
}

}  // namespace netty::internal
