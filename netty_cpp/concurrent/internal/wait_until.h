// The one way in which the library waits on a condition variable with a deadline.
#pragma once

#include <chrono>
#include <condition_variable>

#include "netty_cpp/concurrent/internal/deadline.h"
#include "netty_cpp/util/internal/mutex.h"

namespace netty::internal {

// Returns false if the deadline has come. As any such wait may, it can also return true without a notification.
//
// A deadline that is more than a century away counts as none. Some builds of libstdc++, such as conda-forge's, convert
// a deadline to the system's clock, where that one would overflow. They then return at once, and keep the mutex.
inline bool waitUntil(std::condition_variable& condition, MutexLock& lock, TimePoint deadline) {
  if (deadline < TimePoint(TimePoint::duration::max() / 2)) {
    return condition.wait_until(lock.native(), deadline) == std::cv_status::no_timeout;
  }
  condition.wait(lock.native());
  return true;
}

}  // namespace netty::internal
