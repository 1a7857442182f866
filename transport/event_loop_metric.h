// EventLoopMetric, a snapshot of a loop, whose members are read one after the other. It is a value.
#pragma once

#include <chrono>
#include <cstdint>

#include "netty_cpp/util/requirements.h"

namespace netty {

struct EventLoopMetric {
  int32_t channels = 0;
  int64_t pendingTasks = 0;
  // What sockets took from the kernel and gave to it, so after TLS.
  int64_t bytesRead = 0;
  int64_t bytesWritten = 0;
  // Spent on anything but waiting for events.
  std::chrono::nanoseconds busyTime{};
  // How long the present turn has lasted, or zero while the loop waits: how long a new event may have been ignored.
  std::chrono::nanoseconds lag{};
  // The longest turn that has ended.
  std::chrono::nanoseconds maxLag{};
};

}  // namespace netty
