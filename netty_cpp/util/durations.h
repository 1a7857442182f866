// Duration, the parameter type for a length of time.
#pragma once

#include <chrono>
#include <ratio>

#include "netty_cpp/util/requirements.h"

namespace netty {

// Nanoseconds that any std::chrono duration converts to, saturating: hours::max() means "never", not a negative number.
class Duration : public std::chrono::nanoseconds {
 public:
  constexpr Duration() noexcept : std::chrono::nanoseconds(0) {}
  template <class Rep, class Period>
  constexpr Duration(std::chrono::duration<Rep, Period> duration) noexcept
      : std::chrono::nanoseconds(saturate(duration)) {}

 private:
  template <class Rep, class Period>
  static constexpr std::chrono::nanoseconds saturate(std::chrono::duration<Rep, Period> duration) noexcept {
    constexpr double kLimit = 9e18;
    const double nanos = std::chrono::duration<double, std::nano>(duration).count();
    if (nanos >= kLimit) return max();
    if (nanos <= -kLimit) return min();
    return std::chrono::ceil<std::chrono::nanoseconds>(duration);
  }
};

}  // namespace netty
