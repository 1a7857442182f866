#include "netty_cpp/transport/io_uring/io_uring.h"

#include "netty_cpp/transport/io_uring/internal/ring.h"

namespace netty {

Throwable IoUring::unavailabilityCause() {
  static const Throwable* const cause = [] {
    try {
      const internal::Ring probe({.ringSize = 2, .cqSize = 2, .bufferCount = 1, .bufferSize = 1});
      return new Throwable();
    } catch (...) {
      return new Throwable(Throwable::current());
    }
  }();
  return *cause;
}

void IoUring::ensureAvailability() {
  if (const Throwable cause = unavailabilityCause()) cause.rethrow();
}

}  // namespace netty
