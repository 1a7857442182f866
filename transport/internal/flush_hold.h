// FlushHold stands for flushed writes that have not reached the transport yet, because a handler holds them or they are
// on their way between executors. While one lives, the end of the peer's input does not close the channel.
//
// It owns its channel, and any thread may make or destroy one. Internal.
#pragma once

#include <utility>

#include "netty_cpp/transport/channel.h"

namespace netty::internal {

class FlushHold {
 public:
  FlushHold() noexcept = default;
  explicit FlushHold(Channel& channel) : channel_(channel) { channel.unsafe().addFlushedHolder(); }
  FlushHold(FlushHold&&) noexcept = default;
  FlushHold& operator=(FlushHold other) noexcept {
    std::swap(channel_, other.channel_);
    return *this;
  }
  ~FlushHold() {
    if (channel_) channel_->unsafe().removeFlushedHolder();
  }

 private:
  Ref<Channel> channel_;
};

}  // namespace netty::internal
