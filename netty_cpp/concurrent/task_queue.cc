#include "netty_cpp/concurrent/task_queue.h"

namespace netty::internal {

bool TaskQueue::offer(AnyRunnable& task, Kind kind) noexcept {
  static_assert(alignof(TaskNode) > kFlags);
  TaskNode* node = task.detach();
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
  ++collectedCount_;
  return true;
}

AnyRunnable TaskQueue::poll() noexcept {
  if (collectedCount_ == 0 && size() == 0) return {};
  --collectedCount_;
  return collected_.pop();
}

size_t TaskQueue::size() noexcept {
  collect();
  return collectedCount_;
}

bool TaskQueue::closeIfEmpty() noexcept {
  uintptr_t flagsAlone = head_.load() & kFlags;
  return collected_.empty() && head_.compare_exchange_strong(flagsAlone, kFlags);
}

uintptr_t TaskQueue::collect() noexcept {
  const uintptr_t head = head_.load();
  const uintptr_t flags = head & kFlags;  // Only the consumer changes them.
  if (head == flags) return flags;

  auto* newest = reinterpret_cast<TaskNode*>(head_.exchange(flags) & ~kFlags);
  TaskNode* oldest = nullptr;
  while (TaskNode* node = newest) {
    newest = std::exchange(node->next, oldest);
    oldest = node;
  }
  while (TaskNode* node = oldest) {
    oldest = node->next;
    collected_.push(AnyRunnable::adopt(node));
    ++collectedCount_;
  }
  return flags;
}

}  // namespace netty::internal
