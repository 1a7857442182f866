#include "netty_cpp/concurrent/internal/timer_heap.h"

#include "netty_cpp/concurrent/internal/scheduled_future_task.h"

namespace netty::internal {

void TimerHeap::push(ScheduledFutureTask& timer) {
  entries_.emplace_back();
  settle(entries_.size() - 1, {timer.deadline(), nextSequence_++, PromiseHandle(&timer)});
}

void TimerHeap::remove(ScheduledFutureTask& timer) {
  if (timer.heapIndex() != kNotInHeap) removeAt(timer.heapIndex());
}

PromiseHandle TimerHeap::removeAt(size_t index) {
  PromiseHandle removed = std::move(entries_[index].timer);
  ScheduledFutureTask::of(removed).setHeapIndex(kNotInHeap);
  Entry last = std::move(entries_.back());
  entries_.pop_back();
  if (index < entries_.size()) settle(index, std::move(last));
  return removed;
}

// Moves the hole up or down to where the entry belongs, and fills it.
void TimerHeap::settle(size_t hole, Entry entry) {
  while (hole > 0) {
    const size_t parent = (hole - 1) / 2;
    if (!entry.isBefore(entries_[parent])) break;
    put(std::exchange(hole, parent), std::move(entries_[parent]));
  }
  for (size_t child = 2 * hole + 1; child < entries_.size(); child = 2 * hole + 1) {
    if (child + 1 < entries_.size() && entries_[child + 1].isBefore(entries_[child])) ++child;
    if (!entries_[child].isBefore(entry)) break;
    put(std::exchange(hole, child), std::move(entries_[child]));
  }
  put(hole, std::move(entry));
}

void TimerHeap::put(size_t index, Entry&& entry) {
  ScheduledFutureTask::of(entry.timer).setHeapIndex(index);
  entries_[index] = std::move(entry);
}

}  // namespace netty::internal
