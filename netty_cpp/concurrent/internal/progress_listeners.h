// What the progressive promises share: who listens, and how they are told. Thread-safe. Internal.
#pragma once

#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "netty_cpp/concurrent/future.h"
#include "netty_cpp/concurrent/internal/safe_execute.h"
#include "netty_cpp/util/internal/mutex.h"

namespace netty::internal {

// Throws the exception that says why setProgress() was refused.
[[noreturn]] void refuseProgress(bool isDone, int64_t progress, int64_t total);

// A progressive promise's state holds one, and passes its own future to each call. Executor is a parameter only so that
// this header does not need the definition of EventExecutor.
template <class F, class Executor = EventExecutor>
class ProgressListeners {
 public:
  using Listener = std::function<void(const F& future, int64_t progress, int64_t total)>;

  void add(const F& future, Listener listener) {
    MutexLock lock(mutex_);
    listeners_.push_back(std::move(listener));
    const bool isFirst = listeners_.size() == 1;
    lock.unlock();
    // The listeners are dropped when the future completes, because a listener may own the promise and form a cycle.
    if (isFirst) addTidyingListener(future, [this](const F&) { drop(); });
  }

  bool tryNotify(const F& future, int64_t progress, int64_t total) {
    if (future.isDone() || progress < 0 || (total >= 0 && progress > total)) return false;
    MutexLock lock(mutex_);
    auto notify = [listeners = listeners_, future, progress, total] {
      for (const Listener& listener : listeners) safeExecute([&] { listener(future, progress, total); });
    };
    lock.unlock();
    Executor& executor = future.state()->executor();
    executor.inEventLoop() ? notify() : executor.executeCleanup(std::move(notify));
    return true;
  }

 private:
  void drop() {
    std::vector<Listener> dropped;  // Their destructors run outside the lock.
    const MutexLock lock(mutex_);
    dropped.swap(listeners_);
  }

  Mutex mutex_;
  std::vector<Listener> listeners_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace netty::internal
