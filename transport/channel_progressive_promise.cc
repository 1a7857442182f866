#include "netty_cpp/transport/channel_progressive_promise.h"

#include "netty_cpp/concurrent/internal/progress_listeners.h"
#include "netty_cpp/transport/internal/channel_future_state.h"

namespace netty {
namespace {

struct ProgressiveState final : internal::ChannelFutureState {
  ProgressiveState(Channel& channel, EventExecutor* executor) : ChannelFutureState(channel, executor, false) {
    isProgressive_ = true;
  }

  internal::ProgressListeners<ChannelFuture> listeners;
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
  ChannelProgressivePromise self = *this;  // Dropping the listeners may destroy this handle.
  static_cast<ProgressiveState&>(typedState()).listeners.add(self, std::move(listener));
  return self;
}

bool ChannelProgressivePromise::tryProgress(int64_t progress, int64_t total) const {
  return static_cast<ProgressiveState&>(typedState()).listeners.tryNotify(*this, progress, total);
}

ChannelProgressivePromise ChannelProgressivePromise::setProgress(int64_t progress, int64_t total) const {
  ChannelProgressivePromise self = *this;
  if (!tryProgress(progress, total)) internal::refuseProgress(self.isDone(), progress, total);
  return self;
}

void ChannelProgressivePromise::advance(int64_t sent, int64_t left) const {
  const int64_t progress = static_cast<ProgressiveState&>(typedState()).sent += sent;
  tryProgress(progress, progress + left);
}

}  // namespace netty
