// KernelTime says how much of a loop's time inside io_uring_enter() was work: the kernel sends and receives there, in
// the same call that waits. For the loop's thread.
//
// Reading the thread's CPU clock is a system call, so that is done once a millisecond at most, and the work that it
// reveals is shared out among the following calls.
#pragma once

#include <chrono>

#include "netty_cpp/util/requirements.h"

namespace netty::internal {

class KernelTime {
 public:
  using TimePoint = std::chrono::steady_clock::time_point;

  KernelTime();

  // For each call in turn. The result is never longer than the call.
  std::chrono::nanoseconds workBetween(TimePoint entered, TimePoint returned);

 private:
  TimePoint sampledAt_;
  std::chrono::nanoseconds cpuAtSample_;
  std::chrono::nanoseconds insideSinceSample_{};
  std::chrono::nanoseconds unreported_{};
};

}  // namespace netty::internal
