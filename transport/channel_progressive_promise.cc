#include "netty_cpp/transport/channel_progressive_promise.h"

#include <mutex>
#include <vector>

#include "netty_cpp/concurrent/safe_execute.h"
#include "netty_cpp/transport/channel_future_state.h"

namespace netty {
namespace {

struct ProgressiveState final : internal::ChannelFutureState {
  ProgressiveState(Channel& channel, EventExecutor* executor) : ChannelFutureState(channel, executor, false) {
    isProgressive_ = true;
  }

  void dropListeners() {
    std::vector<ChannelProgressivePromise::ProgressListener> dropped;  // Their destructors run outside the lock.
    const std::lock_guard lock(mutex);
    dropped.swap(listeners);
  }

  std::mutex mutex;
  std::vector<ChannelProgressivePromise::ProgressListener> listeners;
  int64_t sent = 0;  // For the loop.
};

}  // namespace

ChannelProgressivePromise ChannelProgressivePromise::create(Channel& channel, EventExecutor* executor) {
  return ChannelProgressivePromise(
      ChannelPromise(internal::PromiseHandle::adopt(new ProgressiveState(channel, executor))));
}

ChannelProgressivePromise ChannelProgressivePromise::of(const ChannelPromise& promise) {
  return internal::stateOf(promise).isProgressive() ? ChannelProgressivePromise(promise) : ChannelProgressivePromise();
}

ChannelProgressivePromise ChannelProgressivePromise::addProgressListener(ProgressListener listener) const {
  auto& state = static_cast<ProgressiveState&>(typedState());
  ChannelProgressivePromise self = *this;  // Dropping the listeners may destroy this handle.
  std::unique_lock lock(state.mutex);
  state.listeners.push_back(std::move(listener));
  const bool isFirst = state.listeners.size() == 1;
  lock.unlock();
  // A listener may own the promise, as one does that pins the handler which stores it.
  if (isFirst) internal::addTidyingListener(self, [&state](const ChannelFuture&) { state.dropListeners(); });
  return self;
}

bool ChannelProgressivePromise::tryProgress(int64_t progress, int64_t total) const {
  if (isDone() || progress < 0 || (total >= 0 && progress > total)) return false;
  auto& state = static_cast<ProgressiveState&>(typedState());
  std::unique_lock lock(state.mutex);
  auto notify = [listeners = state.listeners, future = ChannelFuture(*this), progress, total] {
    for (const ProgressListener& listener : listeners)
      internal::safeExecute([&] { listener(future, progress, total); });
  };
  lock.unlock();
  state.executor().inEventLoop() ? notify() : state.executor().executeCleanup(std::move(notify));
  return true;
}

void ChannelProgressivePromise::advance(int64_t sent, int64_t left) const {
  const int64_t progress = static_cast<ProgressiveState&>(typedState()).sent += sent;
  tryProgress(progress, progress + left);
}

}  // namespace netty
