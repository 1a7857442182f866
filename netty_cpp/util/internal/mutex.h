// Mutex and MutexLock are std::mutex and std::unique_lock with Abseil's thread annotations, so that clang can check
// that guarded members are used only under their lock.
//
//   Mutex mutex_;
//   int32_t count_ ABSL_GUARDED_BY(mutex_) = 0;
//   ...
//   const MutexLock lock(mutex_);
//
// absl::Mutex would not do, because ThreadSanitizer cannot see into a system's prebuilt Abseil.
#pragma once

#include <mutex>

#include "absl/base/thread_annotations.h"  // IWYU pragma: export
#include "netty_cpp/util/requirements.h"

namespace netty::internal {

class ABSL_LOCKABLE Mutex {
 public:
  constexpr Mutex() noexcept = default;

  // For a function that is called under the lock in a way that clang cannot follow, such as through a callback. It
  // checks nothing at run time.
  void assumeHeld() const ABSL_ASSERT_EXCLUSIVE_LOCK() {}
  std::mutex& native() noexcept { return native_; }

 private:
  std::mutex native_;
};

class ABSL_SCOPED_LOCKABLE MutexLock {
 public:
  explicit MutexLock(Mutex& mutex) ABSL_EXCLUSIVE_LOCK_FUNCTION(mutex) : native_(mutex.native()) {}
  MutexLock(const MutexLock&) = delete;
  ~MutexLock() ABSL_UNLOCK_FUNCTION() {}  // NOLINT(modernize-use-equals-default)

  void lock() ABSL_EXCLUSIVE_LOCK_FUNCTION() { native_.lock(); }
  void unlock() ABSL_UNLOCK_FUNCTION() { native_.unlock(); }
  // For waiting on a std::condition_variable.
  std::unique_lock<std::mutex>& native() noexcept { return native_; }

 private:
  std::unique_lock<std::mutex> native_;
};

}  // namespace netty::internal
