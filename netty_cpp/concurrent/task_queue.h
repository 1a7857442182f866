// TaskQueue, a lock-free queue with many producers and one consumer, which can be closed atomically.
//
// Other threads push onto a stack, whose head also holds the closed flags, so a push and a close cannot cross. The
// consumer takes the whole stack at once and reverses it onto a list of its own. Every access to the head is
// sequentially consistent, which sleep and wake-up protocols rely on.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "netty_cpp/concurrent/runnable.h"

namespace netty::internal {

class TaskQueue {
 public:
  // The kinds of task, which are shut out one after the other. Each value is its flag in the head.
  enum class Kind : uintptr_t { kOrdinary = 1, kCleanup = 2 };

  TaskQueue() = default;
  TaskQueue(const TaskQueue&) = delete;

  // For any thread. Takes the task, or leaves it and returns false if the queue is closed to its kind.
  bool offer(AnyRunnable& task, Kind kind) noexcept;

  // For any thread. It may be behind by the tasks that are being offered or taken.
  int64_t approximateSize() const noexcept;

  // The rest is for the consumer, which must leave the queue empty.

  // offer() without an atomic write.
  bool offerFromConsumer(AnyRunnable& task, Kind kind) noexcept;
  // Null if the queue is empty.
  AnyRunnable poll() noexcept;
  bool empty() const noexcept { return collected_.empty() && (head_.load() & ~kFlags) == 0; }
  size_t size() noexcept;

  void closeToOrdinaryTasks() noexcept { head_.fetch_or(static_cast<uintptr_t>(Kind::kOrdinary)); }
  // Closes it to every kind, unless a task is waiting.
  bool closeIfEmpty() noexcept;

 private:
  static constexpr uintptr_t kFlags = 3;

  // Moves the stack to the end of the list, and returns the flags.
  uintptr_t collect() noexcept;
  void addCollected(int64_t count) noexcept;

  TaskList collected_;
  std::atomic<int64_t> collectedCount_ = 0;  // Only the consumer writes it.
  std::atomic<uintptr_t> head_ = 0;
  std::atomic<int64_t> stackedCount_ = 0;
};

}  // namespace netty::internal
