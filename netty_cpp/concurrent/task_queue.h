// TaskQueue, a lock-free queue with many producers and one consumer, which can be closed atomically.
//
// Other threads push onto a stack, whose head also holds the closed flags, so a push and a close cannot cross. The
// consumer takes the whole stack at once and reverses it onto a list of its own. Every access to the head is
// sequentially consistent, which sleep and wake-up protocols rely on.
#pragma once

#include <array>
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

  // For any thread. Takes the task and calls `afterwards()`, or leaves it and returns false if the queue is closed to
  // its kind. The task may already have run by then, but awaitProducers() has not returned.
  template <class Afterwards>
  bool offer(AnyRunnable& task, Kind kind, Afterwards afterwards) {
    struct Producer {
      std::atomic<int64_t>& counts;
      int64_t undo = kOneProducer;
      ~Producer() { counts.fetch_sub(undo, std::memory_order_release); }
    } producer{counts_};
    const int64_t place = counts_.fetch_add(kOneProducer + kOneStacked, std::memory_order_relaxed) / kOneStacked;
    if (!push(task, kind, place)) {
      producer.undo += kOneStacked;
      return false;
    }
    afterwards();
    return true;
  }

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
  // Once it is closed: returns when no offer() that succeeded is still under way.
  void awaitProducers() const noexcept;

 private:
  static constexpr uintptr_t kFlags = 3;
  static constexpr int64_t kOneProducer = 1;
  static constexpr int64_t kOneStacked = int64_t{1} << 20;
  // Wherever the queue lies, what two sides write is then in different pairs of cache lines.
  using Gap = std::array<std::byte, 128>;

  bool push(AnyRunnable& task, Kind kind, int64_t place) noexcept;
  // Moves the stack to the end of the list, and returns the flags.
  uintptr_t collect() noexcept;
  void addCollected(int64_t count) noexcept;

  [[maybe_unused]] Gap beforeHead_;
  std::atomic<uintptr_t> head_ = 0;
  std::atomic<int64_t> counts_ = 0;  // Of the tasks on the stack and, below that, of the threads in offer().
  [[maybe_unused]] Gap beforeHints_;
  // Where the first tasks on the stack probably are. They are in another processor's cache, and with these the consumer
  // fetches them all at once instead of link by link. A stale one costs only a useless prefetch.
  std::array<std::atomic<const TaskNode*>, 256> hints_ = {};
  [[maybe_unused]] Gap afterHints_;
  TaskList collected_;
  std::atomic<int64_t> collectedCount_ = 0;  // Only the consumer writes it.
  [[maybe_unused]] Gap afterList_;
};

}  // namespace netty::internal
