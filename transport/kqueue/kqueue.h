// KQueue says whether the kqueue transport can run here. The target builds on every system, so that a program can ask.
// Thread-safe.
#pragma once

#include "netty_cpp/util/throwable.h"

namespace netty {

struct KQueue {
  // True on macOS and FreeBSD. On Linux it is true only if the flag //:kqueue names libkqueue.
  static bool isAvailable() { return !unavailabilityCause(); }
  // A ChannelException, or null.
  static Throwable unavailabilityCause();
  // Throws that cause.
  static void ensureAvailability();
};

}  // namespace netty
