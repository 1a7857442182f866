#include "netty_cpp/concurrent/internal/task_queue.h"

#include <algorithm>
#include <thread>

namespace netty::internal {
namespace {

// Each task of a stack lies in another processor's cache, and a walk along the links alone would wait for one task
// after the other. So a thread remembers its last few pushes, and tells the consumer what to fetch ahead.
struct RecentPushes {
  const void* replaceOldest(const void* newest) noexcept {
    return std::exchange(tasks[count++ % tasks.size()], newest);
  }

  std::array<const void*, 16> tasks{};
  size_t count = 0;
};
constinit thread_local RecentPushes recentPushes;

// Most tasks lie across two cache lines. The address may be null, or that of a task which is gone.
void prefetchTask(const void* task) noexcept {
  constexpr uintptr_t kUsualSize = 56;
  __builtin_prefetch(task, /*rw=*/1);
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(task) + kUsualSize - 1), /*rw=*/1);
}

}  // namespace

TaskNode* TaskQueue::newestOf(uint64_t head) noexcept {
  static_assert(alignof(TaskNode) > (kClosedFlags | kHasUrgentTask));
  return reinterpret_cast<TaskNode*>(head & ~(kClosedFlags | kHasUrgentTask | kDepthBits));
}

TaskQueue::Pushed TaskQueue::push(AnyRunnable& task, Kind kind, bool urgent) noexcept {
  TaskNode* node = task.detach();
  node->further = recentPushes.replaceOldest(node);
  const uint64_t urgency = urgent ? kHasUrgentTask : 0;
  bool isProducer = false;
  uint64_t head = head_.load();
  while ((head & static_cast<uint64_t>(kind)) == 0) {
    node->next = newestOf(head);
    const int64_t depth = (depthOf(head) + 1) % kDepthLimit;
    if (!isProducer && (node->next == nullptr || (urgency & ~head) != 0 || depth == 0)) {
      isProducer = true;
      // The exchange below publishes the count, so a consumer that has the task also sees its producer.
      producers_.fetch_add(1, std::memory_order_relaxed);
    }
    const uint64_t flags = (head & (kClosedFlags | kHasUrgentTask)) | urgency;
    if (head_.compare_exchange_weak(head, reinterpret_cast<uintptr_t>(node) | flags | depth << kDepthShift)) {
      if (depth == 0) carriedDepth_.fetch_add(kDepthLimit, std::memory_order_relaxed);
      return isProducer ? Pushed::kAsProducer : Pushed::kQuietly;
    }
  }
  if (isProducer) producers_.fetch_sub(1, std::memory_order_release);
  task = AnyRunnable::adopt(node);
  return Pushed::kNot;
}

bool TaskQueue::offerFromConsumer(AnyRunnable& task, Kind kind) noexcept {
  // What other threads have already offered stays ahead of this task.
  if ((collect() & static_cast<uint64_t>(kind)) != 0) return false;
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
  // The consumer's list is counted before the stack, so that tasks which are moving to the list are not counted twice.
  const int64_t collected = collectedCount_.load(std::memory_order_acquire);
  return collected + depthOf(head_.load()) + std::max<int64_t>(0, carriedDepth_.load(std::memory_order_relaxed));
}

void TaskQueue::addCollected(int64_t count) noexcept {
  collectedCount_.store(collectedCount_.load(std::memory_order_relaxed) + count, std::memory_order_release);
}

bool TaskQueue::closeIfEmpty() noexcept {
  uint64_t flagsAlone = head_.load() & kClosedFlags;
  return collected_.empty() && head_.compare_exchange_strong(flagsAlone, kClosedFlags);
}

void TaskQueue::awaitProducers() const noexcept {
  while (producers_.load(std::memory_order_acquire) != 0) std::this_thread::yield();
}

uint64_t TaskQueue::collect() noexcept {
  const uint64_t head = head_.load();
  const uint64_t flags = head & kClosedFlags;  // Only the consumer changes them.
  if (head == flags) return flags;

  TaskNode* newest = newestOf(head_.exchange(flags));
  TaskNode* oldest = nullptr;
  while (TaskNode* node = newest) {
    prefetchTask(node->further);
    newest = std::exchange(node->next, oldest);
    oldest = node;
  }
  int64_t count = 0;
  while (TaskNode* node = oldest) {
    oldest = node->next;
    collected_.push(AnyRunnable::adopt(node));
    ++count;
  }
  if (count >= kDepthLimit) carriedDepth_.fetch_sub(count - count % kDepthLimit, std::memory_order_relaxed);
  addCollected(count);
  return flags;
}

}  // namespace netty::internal
