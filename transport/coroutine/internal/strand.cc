#include "netty_cpp/transport/coroutine/internal/strand.h"

#include <cassert>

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

void Strand::run(std::coroutine_handle<> coroutine) {
  assert(executor_->inEventLoop());
  const Ref<Strand> self(*this);  // The last coroutine may hold the last count.
  for (; coroutine && budget_.hasRoom(); coroutine = std::exchange(next_, {})) {
    budget_.spend(0);
    coroutine.resume();
  }
  if (!coroutine) return;
  if (!interruptions_.empty()) ++yieldsWhileInterrupted_;
  executor_->executeNextTurn([self, coroutine] { self->run(coroutine); });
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
    checkOverdue();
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
