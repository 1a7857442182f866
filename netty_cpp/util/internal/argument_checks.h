// Checks of numbers that users pass. Each gives the value, or throws IllegalArgumentException. Internal.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>

#include "netty_cpp/util/exceptions.h"

namespace netty::internal {

template <std::signed_integral T>
T checkAtLeast(int32_t least, T value, const char* name) {
  if (value >= least) return value;
  throw IllegalArgumentException(std::string(name) + " must be at least " + std::to_string(least) + ", not " +
                                 std::to_string(value));
}

template <std::signed_integral T>
T checkInRange(int32_t least, int32_t most, T value, const char* name) {
  if (value >= least && value <= most) return value;
  throw IllegalArgumentException(std::string(name) + " must be " + std::to_string(least) + " to " +
                                 std::to_string(most) + ", not " + std::to_string(value));
}

}  // namespace netty::internal
