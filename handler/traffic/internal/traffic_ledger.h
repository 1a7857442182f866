// TrafficLedger counts a traffic shaping handler's bytes, and works out how long they have to wait. The handler owns
// the ledger, and users read it through a TrafficCounter. It runs no timer: an interval ends when the ledger is next
// used. Thread-safe.
#pragma once

#include <chrono>
#include <cstdint>

#include "netty_cpp/concurrent/event_executor.h"
#include "netty_cpp/util/durations.h"
#include "netty_cpp/util/internal/mutex.h"

namespace netty::internal {

class TrafficLedger {
 public:
  using TimePoint = std::chrono::steady_clock::time_point;

  struct Direction {
    int64_t total = 0;
    int64_t current = 0;
    int64_t last = 0;
    int64_t limit = 0;  // Bytes a second, or zero.
    TimePoint paidUntil;
  };
  struct State {
    Duration interval;
    TimePoint intervalStart;
    Direction read;
    Direction written;
  };
  using Which = Direction State::*;

  // The first call starts the first interval.
  void start(EventExecutor& clock);
  void setInterval(Duration checkInterval);
  void setLimit(Which which, int64_t bytesPerSecond);
  void resetTotals();
  // Counts the bytes, and says how long it is until the limit allows for them. They add at most `maxCost` to the wait
  // of the bytes before them.
  Duration account(Which which, int64_t bytes, Duration maxCost);

  State snapshot() const;
  // Turns the bytes of one interval into a rate.
  int64_t perSecond(int64_t bytes) const;

 private:
  TimePoint advanceLocked() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  mutable Mutex mutex_;
  mutable State state_ ABSL_GUARDED_BY(mutex_);
  Ref<EventExecutor> clock_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace netty::internal
