// WindowCounter counts a peer's resets in windows of time, for HTTP/2 and HTTP/3. An event opens a window if none is
// open.
#pragma once

#include <chrono>
#include <cstdint>

#include "netty_cpp/util/durations.h"

namespace netty::internal {

class WindowCounter {
 public:
  // Counts one event, and gives the number in the window that it falls in.
  int32_t count(std::chrono::steady_clock::time_point now, Duration window) {
    if (now >= end_) {
      end_ = now + window;
      count_ = 0;
    }
    return ++count_;
  }

 private:
  std::chrono::steady_clock::time_point end_ = std::chrono::steady_clock::time_point::min();
  int32_t count_ = 0;
};

}  // namespace netty::internal
