// TimerHeap, an executor's waiting timers, nearest first. Each knows its place, so any one leaves in O(log n).
// For the executor's thread only.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "netty_cpp/concurrent/internal/deadline.h"
#include "netty_cpp/concurrent/internal/future_state.h"

namespace netty::internal {

class ScheduledFutureTask;

class TimerHeap {
 public:
  static constexpr size_t kNotInHeap = SIZE_MAX;

  bool empty() const { return entries_.empty(); }
  TimePoint nextDeadline() const { return empty() ? TimePoint::max() : entries_.front().deadline; }

  void push(ScheduledFutureTask& timer);
  PromiseHandle pop() { return removeAt(0); }
  // Does nothing if the timer is not here.
  void remove(ScheduledFutureTask& timer);

 private:
  // The key is kept here, so that comparing touches no timer.
  struct Entry {
    TimePoint deadline;
    uint64_t sequence = 0;
    PromiseHandle timer;

    bool isBefore(const Entry& other) const {
      return deadline != other.deadline ? deadline < other.deadline : sequence < other.sequence;
    }
  };

  PromiseHandle removeAt(size_t index);
  void settle(size_t hole, Entry entry);
  void put(size_t index, Entry&& entry);

  std::vector<Entry> entries_;
  uint64_t nextSequence_ = 0;
};

}  // namespace netty::internal
