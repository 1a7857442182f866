// ByteMutex, a lock of one byte for sections that are short and seldom contended. Locking is one locked instruction and
// unlocking is a plain store, which is half of what a Mutex costs. In return a waiter polls, so nothing may block while
// it holds one.
#pragma once

#include <atomic>

#include "absl/base/thread_annotations.h"  // IWYU pragma: export
#include "netty_cpp/util/requirements.h"

namespace netty::internal {

class ABSL_LOCKABLE ByteMutex {
 public:
  void lock() noexcept ABSL_EXCLUSIVE_LOCK_FUNCTION() {
    if (locked_.exchange(true, std::memory_order_acquire)) [[unlikely]]
      waitAndLock();
  }
  void unlock() noexcept ABSL_UNLOCK_FUNCTION() { locked_.store(false, std::memory_order_release); }

 private:
  void waitAndLock() noexcept;

  std::atomic<bool> locked_ = false;
};

class ABSL_SCOPED_LOCKABLE ByteMutexLock {
 public:
  explicit ByteMutexLock(ByteMutex& mutex) noexcept ABSL_EXCLUSIVE_LOCK_FUNCTION(mutex) : mutex_(&mutex) {
    mutex.lock();
  }
  ByteMutexLock(const ByteMutexLock&) = delete;
  ~ByteMutexLock() ABSL_UNLOCK_FUNCTION() {
    if (mutex_ != nullptr) mutex_->unlock();
  }

  void unlock() noexcept ABSL_UNLOCK_FUNCTION() {
    mutex_->unlock();
    mutex_ = nullptr;
  }

 private:
  ByteMutex* mutex_;
};

}  // namespace netty::internal
