// EventExecutorChooser, the executors of a group and whose turn it is. Thread-safe.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include "netty_cpp/concurrent/event_executor.h"
#include "netty_cpp/util/ref.h"

namespace netty {

class EventExecutorChooser final : public ReferenceCounted {
 public:
  // There must be at least one.
  explicit EventExecutorChooser(std::vector<Ref<EventExecutor>> executors) : executors_(std::move(executors)) {}

  EventExecutor& next() { return *executors_[turn_.fetch_add(1, std::memory_order_relaxed) % executors_.size()]; }
  std::span<const Ref<EventExecutor>> executors() const { return executors_; }
  // Completes when every executor has terminated.
  Future<void> terminationFuture();

 private:
  const std::vector<Ref<EventExecutor>> executors_;
  std::atomic<uint64_t> turn_ = 0;
  std::once_flag combining_;
  Future<void> termination_;
};

}  // namespace netty
