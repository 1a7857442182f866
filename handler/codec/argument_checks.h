// Checks of the codecs' constructor arguments.
#pragma once

#include <cstdint>
#include <string>

#include "netty_cpp/util/exceptions.h"

namespace netty::internal {

inline int32_t checkAtLeast(int32_t least, int32_t value, const char* name) {
  if (value >= least) return value;
  throw IllegalArgumentException(std::string(name) + " must be at least " + std::to_string(least) + ", not " +
                                 std::to_string(value));
}

}  // namespace netty::internal
