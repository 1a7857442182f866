// Points in time on an executor's clock.
#pragma once

#include <chrono>

#include "netty_cpp/util/requirements.h"

namespace netty::internal {

using TimePoint = std::chrono::steady_clock::time_point;

// Saturates at TimePoint::max(), which means never. A negative delay counts as none.
constexpr TimePoint deadlineAfter(TimePoint start, std::chrono::nanoseconds delay) {
  if (delay <= delay.zero()) return start;
  return start > TimePoint::max() - delay ? TimePoint::max() : start + delay;
}

}  // namespace netty::internal
