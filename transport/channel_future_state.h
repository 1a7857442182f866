// The state behind a ChannelFuture.
#pragma once

#include "netty_cpp/concurrent/future_state.h"
#include "netty_cpp/transport/channel.h"

namespace netty::internal {

class ChannelFutureState : public TypedState<void> {
 public:
  ChannelFutureState(Channel& channel, EventExecutor* executor, bool isVoid)
      : TypedState(isVoid), channel_(channel), executor_(executor) {}

  Channel& channel() const { return *channel_; }
  EventExecutor& executor() const override;
  bool isProgressive() const { return isProgressive_; }

 protected:
  bool isProgressive_ = false;

 private:
  void onVoidFailure(const Throwable& cause) override;
  void reportUnobserved(const Throwable& cause) noexcept override;

  Ref<Channel> channel_;
  Ref<EventExecutor> executor_;
};

inline bool isProgressive(const ChannelPromise& promise) {
  return static_cast<const ChannelFutureState*>(promise.state())->isProgressive();
}

}  // namespace netty::internal
