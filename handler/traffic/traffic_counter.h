// TrafficCounter counts a traffic shaping handler's bytes, and works out how long they have to wait. Thread-safe.
// It runs no timer: an interval ends when it is next used.
#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>

#include "netty_cpp/concurrent/event_executor.h"
#include "netty_cpp/util/durations.h"

namespace netty {

class TrafficCounter {
 public:
  // Bytes since the start or the last reset. Writes count when they are made, not when they are let through.
  int64_t cumulativeReadBytes() const { return snapshot().read.total; }
  int64_t cumulativeWrittenBytes() const { return snapshot().written.total; }
  void resetCumulativeTime();

  // Bytes in the interval under way, and in the last whole one.
  int64_t currentReadBytes() const { return snapshot().read.current; }
  int64_t currentWrittenBytes() const { return snapshot().written.current; }
  int64_t lastReadBytes() const { return snapshot().read.last; }
  int64_t lastWrittenBytes() const { return snapshot().written.last; }
  // Bytes a second in the last whole interval.
  int64_t lastReadThroughput() const { return perSecond(lastReadBytes()); }
  int64_t lastWriteThroughput() const { return perSecond(lastWrittenBytes()); }

  Duration checkInterval() const { return snapshot().interval; }
  // Zero turns the intervals off, and with them the credit for idle time.
  void configure(Duration checkInterval);

 private:
  friend class AbstractTrafficShapingHandler;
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

  TrafficCounter() = default;

  // The first call starts the first interval.
  void start(EventExecutor& clock);
  void setLimit(Which which, int64_t bytesPerSecond);
  // Counts the bytes, and says how long it is until the limit allows for them, at most `maxCost` after those before.
  Duration account(Which which, int64_t bytes, Duration maxCost);

  State snapshot() const;
  int64_t perSecond(int64_t bytes) const;
  TimePoint advanceLocked() const;

  mutable std::mutex mutex_;
  mutable State state_;
  Ref<EventExecutor> clock_;
};

}  // namespace netty
