// The state behind a ChannelFuture.
#pragma once

#include "netty_cpp/concurrent/internal/future_state.h"
#include "netty_cpp/transport/channel.h"

namespace netty::internal {

class ChannelFutureState : public TypedState<void> {
 public:
  ChannelFutureState(Channel& channel, EventExecutor* executor, bool isVoid)
      : TypedState(isVoid), channel_(channel), executor_(executor) {}
  ~ChannelFutureState() override {
    if (!ownsChannel_) static_cast<void>(channel_.detach());
  }

  // For the state of a close future, which the channel owns while it is open. The caller of both has a Ref to it.
  void disownChannel() noexcept {
    RefAccess::release(*channel_);
    ownsChannel_ = false;
  }
  void ownChannel() {
    RefAccess::retain(*channel_);
    ownsChannel_ = true;
  }

  Channel& channel() const { return *channel_; }
  EventExecutor& executor() const override;
  bool isProgressive() const { return isProgressive_; }
  bool listensOnLoop() const { return !executor_; }

 protected:
  bool isProgressive_ = false;

 private:
  void onVoidFailure(const Throwable& cause) override;
  void reportUnobserved(const Throwable& cause) noexcept override;

  bool ownsChannel_ = true;
  Ref<Channel> channel_;
  Ref<EventExecutor> executor_;
};

// The promise must not be null.
inline ChannelFutureState& stateOf(const ChannelPromise& promise) {
  return *static_cast<ChannelFutureState*>(promise.state());
}

inline bool isPendingOn(const ChannelPromise& promise, const Channel& channel) {
  return promise && !promise.isDone() && &stateOf(promise).channel() == &channel;
}

}  // namespace netty::internal
