// The parameter types for a length of time. Each takes any std::chrono duration, and an absl::Duration.
#pragma once

#include <atomic>
#include <chrono>
#include <concepts>
#include <cstdint>
#include <limits>
#include <ratio>
#include <utility>

#include "netty_cpp/util/requirements.h"

namespace netty {
namespace internal {

// Argument-dependent look-up finds Abseil's conversion, so only the files that use an absl::Duration need its header.
template <class T>
concept AbseilDuration = requires(const T& duration) {
  { ToChronoNanoseconds(duration) } -> std::same_as<std::chrono::nanoseconds>;
};

}  // namespace internal

// Nanoseconds, which saturate: hours::max() and absl::InfiniteDuration() mean "never", not a negative number.
class Duration : public std::chrono::nanoseconds {
 public:
  constexpr Duration() noexcept : std::chrono::nanoseconds(0) {}
  template <class Rep, class Period>
  constexpr Duration(std::chrono::duration<Rep, Period> duration) noexcept
      : std::chrono::nanoseconds(saturate(duration)) {}
  template <internal::AbseilDuration Abseil>
  Duration(const Abseil& duration) noexcept : Duration(ToChronoNanoseconds(duration)) {
    // Abseil counts quarters of a nanosecond. Those must not become zero, which often means "no limit".
    if (count() == 0 && duration > Abseil()) ++*this;
  }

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

// For a time that Netty takes as a number of some unit. It takes that number, or a duration, and both saturate. A
// duration is rounded away from zero, because zero often means "no limit".
template <class Rep, class Period>
class TimeCount {
 public:
  constexpr TimeCount(Rep count = 0) : count_(count) {}
  template <std::integral Number>
  constexpr TimeCount(Number count) : count_(saturate(+count)) {}
  template <class Number>
  TimeCount(const std::atomic<Number>& count) : TimeCount(count.load()) {}
  template <class Time>
    requires(!std::same_as<Time, TimeCount> && std::convertible_to<const Time&, Duration>)
  constexpr TimeCount(const Time& time) : count_(countOf(time)) {}
  // The other's number would be taken for one of this unit.
  template <class OtherRep, class OtherPeriod>
    requires(!std::same_as<OtherPeriod, Period>)
  TimeCount(TimeCount<OtherRep, OtherPeriod>) = delete;

  constexpr operator Rep() const { return count_; }

 private:
  static constexpr Rep saturate(std::integral auto count) {
    if (std::in_range<Rep>(count)) return static_cast<Rep>(count);
    return count > 0 ? std::numeric_limits<Rep>::max() : std::numeric_limits<Rep>::min();
  }
  static constexpr Rep countOf(Duration time) {
    constexpr int64_t kUnit = std::ratio_divide<Period, std::nano>::num;
    const int64_t rest = time.count() % kUnit;
    return saturate(time.count() / kUnit + (rest > 0 ? 1 : rest < 0 ? -1 : 0));
  }

  Rep count_;
};

template <class Rep>
using InMillis = TimeCount<Rep, std::milli>;
template <class Rep>
using InSeconds = TimeCount<Rep, std::ratio<1>>;

}  // namespace netty
