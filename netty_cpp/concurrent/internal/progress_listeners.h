// What the progressive promises share: who listens, and how they are told. Thread-safe. Internal.
#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <utility>
#include <vector>

#include "netty_cpp/concurrent/future.h"
#include "netty_cpp/concurrent/internal/safe_execute.h"

namespace netty::internal {

// Throws the reason why setProgress() could not.
[[noreturn]] void refuseProgress(bool isDone, int64_t progress, int64_t total);

// A member of the state of each `future` below. The parameter Executor delays the need for its definition.
template <class F, class Executor = EventExecutor>
class ProgressListeners {
 public:
  using Listener = std::function<void(const F& future, int64_t progress, int64_t total)>;

  void add(const F& future, Listener listener) {
    std::unique_lock lock(mutex_);
    listeners_.push_back(std::move(listener));
    const bool isFirst = listeners_.size() == 1;
    lock.unlock();
    // A listener may own the promise, as one does that pins the handler which stores it.
    if (isFirst) addTidyingListener(future, [this](const F&) { drop(); });
  }

  bool tryNotify(const F& future, int64_t progress, int64_t total) {
    if (future.isDone() || progress < 0 || (total >= 0 && progress > total)) return false;
    std::unique_lock lock(mutex_);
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
    const std::lock_guard lock(mutex_);
    dropped.swap(listeners_);
  }

  std::mutex mutex_;
  std::vector<Listener> listeners_;
};

}  // namespace netty::internal
