#include "netty_cpp/handler/traffic/internal/traffic_ledger.h"

#include <algorithm>
#include <string>

#include "netty_cpp/util/exceptions.h"

namespace netty::internal {

using namespace std::chrono_literals;

void TrafficLedger::start(EventExecutor& clock) {
  const MutexLock lock(mutex_);
  if (clock_) return;
  clock_ = clock;
  state_.intervalStart = state_.read.paidUntil = state_.written.paidUntil = clock.now();
}

// Ends the intervals that are over, and returns the time.
TrafficLedger::TimePoint TrafficLedger::advanceLocked() const {
  if (!clock_) return {};
  const TimePoint now = clock_->now();
  const int64_t ended = state_.interval > 0s ? (now - state_.intervalStart) / state_.interval : 0;
  if (ended <= 0) return now;
  state_.intervalStart += ended * std::chrono::nanoseconds(state_.interval);
  for (Direction* direction : {&state_.read, &state_.written}) {
    direction->last = ended == 1 ? direction->current : 0;
    direction->current = 0;
  }
  return now;
}

TrafficLedger::State TrafficLedger::snapshot() const {
  const MutexLock lock(mutex_);
  advanceLocked();
  return state_;
}

int64_t TrafficLedger::perSecond(int64_t bytes) const {
  const double seconds = std::chrono::duration<double>(snapshot().interval).count();
  return seconds > 0 ? static_cast<int64_t>(static_cast<double>(bytes) / seconds) : 0;
}

void TrafficLedger::resetTotals() {
  const MutexLock lock(mutex_);
  state_.read.total = state_.written.total = 0;
}

void TrafficLedger::setInterval(Duration checkInterval) {
  if (checkInterval < 0s) throw IllegalArgumentException("checkInterval is negative");
  const MutexLock lock(mutex_);
  state_.intervalStart = advanceLocked();
  state_.interval = checkInterval;
}

void TrafficLedger::setLimit(Which which, int64_t bytesPerSecond) {
  if (bytesPerSecond < 0) {
    throw IllegalArgumentException("a traffic limit must be at least 0, not " + std::to_string(bytesPerSecond));
  }
  const MutexLock lock(mutex_);
  Direction& direction = state_.*which;
  // What was owed at the old rate is not held against the new one.
  if (direction.limit != bytesPerSecond) direction.paidUntil = advanceLocked();
  direction.limit = bytesPerSecond;
}

Duration TrafficLedger::account(Which which, int64_t bytes, Duration maxCost) {
  const MutexLock lock(mutex_);
  const TimePoint now = advanceLocked();
  Direction& direction = state_.*which;
  direction.total += bytes;
  direction.current += bytes;
  if (direction.limit == 0 || bytes == 0) return {};
  // Idle time is credit, up to one interval's worth.
  if (now - direction.paidUntil > state_.interval) direction.paidUntil = now - state_.interval;
  const Duration cost =
      std::chrono::duration<double>(static_cast<double>(bytes) / static_cast<double>(direction.limit));
  direction.paidUntil += std::min(cost, maxCost);
  return std::max<Duration>(direction.paidUntil - now, 0s);
}

}  // namespace netty::internal
