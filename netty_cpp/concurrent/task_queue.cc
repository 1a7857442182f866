#include "netty_cpp/concurrent/task_queue.h"

#include <algorithm>
#include <thread>

namespace netty::internal {

bool TaskQueue::push(AnyRunnable& task, Kind kind, int64_t place) noexcept {
  static_assert(alignof(TaskNode) > kFlags);
  TaskNode* node = task.detach();
  if (place < std::ssize(hints_)) hints_[place].store(node, std::memory_order_relaxed);
  uintptr_t head = head_.load();
  while ((head & static_cast<uintptr_t>(kind)) == 0) {
    node->next = reinterpret_cast<TaskNode*>(head & ~kFlags);
    if (head_.compare_exchange_weak(head, reinterpret_cast<uintptr_t>(node) | (head & kFlags))) return true;
  }
  task = AnyRunnable::adopt(node);
  return false;
}

bool TaskQueue::offerFromConsumer(AnyRunnable& task, Kind kind) noexcept {
  // What other threads have already offered stays ahead of this task.
  if ((collect() & static_cast<uintptr_t>(kind)) != 0) return false;
  collected_.push(std::move(task));
  addCollected(1);
  return true;
}

AnyRunnable TaskQueue::poll() noexcept {
  if (collected_.empty() && size() == 0) return {};
  addCollected(-1);
  return collected_.pop();
}

size_t TaskQueue::size() noexcept {
  collect();
  return collectedCount_.load(std::memory_order_relaxed);
}

int64_t TaskQueue::approximateSize() const noexcept {
  return counts_.load(std::memory_order_relaxed) / kOneStacked + collectedCount_.load(std::memory_order_relaxed);
}

void TaskQueue::addCollected(int64_t count) noexcept {
  collectedCount_.store(collectedCount_.load(std::memory_order_relaxed) + count, std::memory_order_relaxed);
}

bool TaskQueue::closeIfEmpty() noexcept {
  uintptr_t flagsAlone = head_.load() & kFlags;
  return collected_.empty() && head_.compare_exchange_strong(flagsAlone, kFlags);
}

void TaskQueue::awaitProducers() const noexcept {
  while (counts_.load(std::memory_order_acquire) % kOneStacked != 0) std::this_thread::yield();
}

uintptr_t TaskQueue::collect() noexcept {
  const uintptr_t head = head_.load();
  const uintptr_t flags = head & kFlags;  // Only the consumer changes them.
  if (head == flags) return flags;

  auto* newest = reinterpret_cast<TaskNode*>(head_.exchange(flags) & ~kFlags);
  for (int64_t place = std::min(counts_.load(std::memory_order_relaxed) / kOneStacked, std::ssize(hints_));
       place-- > 0;) {
    __builtin_prefetch(hints_[place].load(std::memory_order_relaxed), /*forWriting=*/1);
  }
  TaskNode* oldest = nullptr;
  while (TaskNode* node = newest) {
    newest = std::exchange(node->next, oldest);
    oldest = node;
  }
  int64_t count = 0;
  while (TaskNode* node = oldest) {
    oldest = node->next;
    collected_.push(AnyRunnable::adopt(node));
    ++count;
  }
  counts_.fetch_sub(count * kOneStacked, std::memory_order_relaxed);
  addCollected(count);
  return flags;
}

}  // namespace netty::internal
