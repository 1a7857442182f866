// AbstractNioChannel, a socket that a NioEventLoop serves. It holds the socket's key, and so does the waiting for a
// socket core. See Channel for ownership and threads.
#pragma once

#include <cstdint>

#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/nio/selection_key.h"

namespace netty {

class AbstractNioChannel : private internal::KeyOwner, public virtual Channel {
 protected:
  // These are for the channel's loop. `likelyOps` are what the channel will probably want by the next select.
  static bool isNioLoop(EventLoop& loop);
  void addKey(int fd, int32_t ops, int32_t likelyOps);
  void cancelKey();
  void setInterestOps(int32_t ops) {
    if (key_) key_->interestOps(ops);
  }

 private:
  Channel& channel() final { return *this; }

  Ref<SelectionKey> key_;  // Null unless the channel is registered and open.
};

}  // namespace netty
