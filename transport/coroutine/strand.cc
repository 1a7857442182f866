#include "netty_cpp/transport/coroutine/strand.h"

#include "netty_cpp/util/exceptions.h"

namespace netty::internal {

// Shutdown cancels timers, so one that is never due hears of it on any kind of executor.
void Strand::begin() {
  shutdownAlarm_ = executor_->schedule([] {}, std::chrono::years(100));
  shutdownAlarm_.addListener([self = Ref(*this)](const Future<void>&) {
    if (self->shutdownAlarm_)
      self->interrupt(kWholeStrand, RejectedExecutionException("the executor is shutting down"));
  });
}

void Strand::end() {
  if (shutdownAlarm_) std::exchange(shutdownAlarm_, {}).cancel();
}

bool Strand::suspendUntil(FutureState& future, std::coroutine_handle<> coroutine) {
  if (!interruptions_.empty()) return false;
  auto wake = [self = Ref(*this), wait = wait_.load()](const Future<void>&) {
    if (self->wait_ != wait) return;
    // A future that another thread has just completed calls this before the coroutine has suspended.
    if (self->executor_->inEventLoop() && self->suspended_) return self->resume(wait);
    self->executor_->executeCleanup([self, wait] { self->resume(wait); });
  };
  future.addListener(new CallableListener<Future<void>, decltype(wake)>(std::move(wake)));
  suspended_ = coroutine;
  return true;
}

void Strand::resume(int64_t wait) {
  if (wait_ != wait || !suspended_) return;
  ++wait_;
  std::exchange(suspended_, {}).resume();
}

void Strand::checkInterrupted() const {
  if (!interruptions_.empty()) interruptions_.begin()->second.rethrow();
}

void Strand::interrupt(int64_t scope, const Throwable& cause) {
  interruptions_.emplace(scope, cause);
  resume(wait_);
}

}  // namespace netty::internal
