#include "netty_cpp/transport/io_uring/internal/kernel_time.h"

#include <algorithm>
#include <ctime>
#include <utility>

namespace netty::internal {
namespace {

using std::chrono::nanoseconds;

nanoseconds threadCpuTime() {
  timespec time{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + nanoseconds(time.tv_nsec);
}

}  // namespace

KernelTime::KernelTime() : sampledAt_(std::chrono::steady_clock::now()), cpuAtSample_(threadCpuTime()) {}

nanoseconds KernelTime::workBetween(TimePoint entered, TimePoint returned) {
  const nanoseconds inside = returned - entered;
  insideSinceSample_ += inside;
  if (returned - sampledAt_ >= std::chrono::milliseconds(1)) {
    const nanoseconds outside = returned - std::exchange(sampledAt_, returned) - std::exchange(insideSinceSample_, {});
    const nanoseconds cpu = threadCpuTime();
    unreported_ += std::max(cpu - std::exchange(cpuAtSample_, cpu) - outside, nanoseconds());
  }
  const nanoseconds work = std::min(unreported_, inside);
  unreported_ -= work;
  return work;
}

}  // namespace netty::internal
