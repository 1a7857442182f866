#include "netty_cpp/transport/coroutine/timing.h"

#include <string>

namespace netty {
namespace internal {

TimeoutScope::TimeoutScope(Strand& strand, Duration timeout)
    : strand_(strand),
      scope_(strand.newScope()),
      timer_(strand.executor().schedule(
          [strand = Ref(strand), scope = scope_, millis = timeout / std::chrono::milliseconds(1)] {
            strand->interrupt(scope, TimeoutException("no result within " + std::to_string(millis) + " ms"));
          },
          timeout)) {}

TimeoutScope::~TimeoutScope() {
  timer_.cancel();
  strand_.withdraw(scope_);
}

}  // namespace internal

Task<> sleepFor(Duration delay) {
  const internal::Strand& strand = co_await internal::CurrentStrand();
  const ScheduledFuture timer = strand.executor().schedule([] {}, delay);
  try {
    co_await timer;
  } catch (...) {
    if (timer.isCancelled()) throw RejectedExecutionException("the executor is shutting down");
    timer.cancel();
    throw;
  }
}

}  // namespace netty
