// Close now, delete later. Dispatch counts no references, so whatever a callback removes must outlive the frames below
// it: the last reference is handed to defer(), and goes when the thread has unwound.
#pragma once

#include <cstdint>
#include <utility>

#include "netty_cpp/concurrent/runnable.h"

namespace netty::internal {

// An executor's thread opens one scope for its whole life and calls drain() between tasks. Any other thread opens one
// around each call into handlers; the outermost drains as it closes.
class DispatchScope {
 public:
  DispatchScope() noexcept { ++depth_; }
  DispatchScope(const DispatchScope&) = delete;
  ~DispatchScope() {
    if (depth_ == 1) drain();
    --depth_;
  }

  static bool isOpen() noexcept { return depth_ > 0; }

  // Runs the task once this thread has unwound: at once if it is in no scope. The task must not throw.
  static void defer(AnyRunnable task) noexcept;
  template <class T>
  static void releaseLater(Ref<T> object) {
    defer([object = std::move(object)] {});
  }

  // Runs the deferred tasks. Call it only where no frame of this thread uses an uncounted reference.
  static void drain() noexcept {
    while (!deferred_.empty()) deferred_.pop()();
  }

 private:
  static constinit thread_local int32_t depth_;
  static constinit thread_local TaskList deferred_;
};

}  // namespace netty::internal
