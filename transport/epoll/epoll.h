// Epoll, for ported code that asks first. This target builds only where epoll exists.
#pragma once

#include "netty_cpp/util/throwable.h"

namespace netty {

struct Epoll {
  static bool isAvailable() { return true; }
  static void ensureAvailability() {}
  static Throwable unavailabilityCause() { return {}; }
};

}  // namespace netty
