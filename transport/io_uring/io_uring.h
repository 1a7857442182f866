// IoUring says whether the io_uring transport can run here. It needs Linux 6.1, and containers often forbid it.
// Thread-safe.
#pragma once

#include "netty_cpp/util/throwable.h"

namespace netty {

struct IoUring {
  static bool isAvailable() { return !unavailabilityCause(); }
  // Why a ring cannot be made, or null. The first call tries to make one.
  static Throwable unavailabilityCause();
  // Throws that cause.
  static void ensureAvailability();
};

}  // namespace netty
