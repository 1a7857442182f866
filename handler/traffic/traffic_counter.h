// TrafficCounter tells how many bytes a traffic shaping handler has seen. Thread-safe.
// It runs no timer: an interval ends when it is next used.
#pragma once

#include <cstdint>

#include "netty_cpp/handler/traffic/internal/traffic_ledger.h"
#include "netty_cpp/util/durations.h"

namespace netty {

class TrafficCounter {
 public:
  // For the handler, which owns both the counter and the ledger.
  explicit TrafficCounter(internal::TrafficLedger& ledger) : ledger_(ledger) {}
  TrafficCounter(const TrafficCounter&) = delete;

  // Bytes since the start or the last reset. Writes count when they are made, not when they are let through.
  int64_t cumulativeReadBytes() const { return ledger_.snapshot().read.total; }
  int64_t cumulativeWrittenBytes() const { return ledger_.snapshot().written.total; }
  void resetCumulativeTime() { ledger_.resetTotals(); }

  // Bytes in the interval under way, and in the last whole one.
  int64_t currentReadBytes() const { return ledger_.snapshot().read.current; }
  int64_t currentWrittenBytes() const { return ledger_.snapshot().written.current; }
  int64_t lastReadBytes() const { return ledger_.snapshot().read.last; }
  int64_t lastWrittenBytes() const { return ledger_.snapshot().written.last; }
  // Bytes a second in the last whole interval.
  int64_t lastReadThroughput() const { return ledger_.perSecond(lastReadBytes()); }
  int64_t lastWriteThroughput() const { return ledger_.perSecond(lastWrittenBytes()); }

  Duration checkInterval() const { return ledger_.snapshot().interval; }
  // Zero turns the intervals off, and with them the credit for idle time.
  void configure(Duration checkInterval) { ledger_.setInterval(checkInterval); }

 private:
  internal::TrafficLedger& ledger_;
};

}  // namespace netty
