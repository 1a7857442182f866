// TaskQueue, a lock-free queue with many producers and one consumer, which can be closed atomically.
//
// Other threads push onto a stack, whose head also holds the closed flags, so a push and a close cannot cross. The
// consumer takes the whole stack at once and reverses it onto a list of its own. Every access to the head is
// sequentially consistent, which sleep and wake-up protocols rely on.
//
// A task may run, and free the queue, the moment that it is pushed. Most pushes are one atomic step, and are then done
// with the queue. One that has more to do counts itself as a producer first, and the consumer awaits those at its end.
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
  enum class Kind : uint64_t { kOrdinary = 1, kCleanup = 2 };

  TaskQueue() = default;
  TaskQueue(const TaskQueue&) = delete;

  // For any thread. Takes the task, or leaves it and returns false if the queue is closed to its kind. It then calls
  // `announce()`, or may not if a task that the consumer has yet to collect was announced, and was at least as
  // `urgent`.
  template <class Announce>
  bool offer(AnyRunnable& task, Kind kind, bool urgent, Announce announce) {
    const Pushed pushed = push(task, kind, urgent);
    if (pushed != Pushed::kAsProducer) return pushed == Pushed::kQuietly;
    struct Producer {
      std::atomic<int32_t>& producers;
      ~Producer() { producers.fetch_sub(1, std::memory_order_release); }
    } const producer{producers_};
    announce();
    return true;
  }

  // For any thread. It may be behind by the tasks that are being offered or taken.
  int64_t approximateSize() const noexcept;

  // The rest is for the consumer, which must leave the queue empty.

  // offer() without an atomic write.
  bool offerFromConsumer(AnyRunnable& task, Kind kind) noexcept;
  // Null if the queue is empty.
  AnyRunnable poll() noexcept;
  bool empty() const noexcept { return collected_.empty() && (head_.load() & ~kClosedFlags) == 0; }
  size_t size() noexcept;

  void closeToOrdinaryTasks() noexcept { head_.fetch_or(static_cast<uint64_t>(Kind::kOrdinary)); }
  // Closes the queue to every kind of task, unless a task is waiting.
  bool closeIfEmpty() noexcept;
  // Waits until no offer() that succeeded is still under way. The queue must be closed.
  void awaitProducers() const noexcept;

 private:
  enum class Pushed : uint8_t { kNot, kQuietly, kAsProducer };

  // The head is the newest task's address, with these in the bits that addresses leave free. The depth of the stack is
  // counted there modulo kDepthLimit, and the rest of it in carriedDepth_.
  static constexpr uint64_t kClosedFlags = 3;
  static constexpr uint64_t kHasUrgentTask = 4;
  static constexpr int kDepthShift = 48;
  static constexpr int64_t kDepthLimit = 256;
  static constexpr uint64_t kDepthBits = uint64_t{kDepthLimit - 1} << kDepthShift;
  // This padding keeps what the producers write and what the consumer writes in different pairs of cache lines.
  using Gap = std::array<std::byte, 128>;

  static TaskNode* newestOf(uint64_t head) noexcept;
  static int64_t depthOf(uint64_t head) noexcept { return static_cast<int64_t>((head & kDepthBits) >> kDepthShift); }

  Pushed push(AnyRunnable& task, Kind kind, bool urgent) noexcept;
  // Moves the stack to the end of the list, and returns the closed flags.
  uint64_t collect() noexcept;
  void addCollected(int64_t count) noexcept;

  [[maybe_unused]] Gap beforeHead_;
  std::atomic<uint64_t> head_ = 0;
  std::atomic<int64_t> carriedDepth_ = 0;
  std::atomic<int32_t> producers_ = 0;
  [[maybe_unused]] Gap afterHead_;
  TaskList collected_;
  std::atomic<int64_t> collectedCount_ = 0;  // Only the consumer writes it.
  [[maybe_unused]] Gap afterList_;
};

}  // namespace netty::internal
