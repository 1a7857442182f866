// ServerChannel, a channel that accepts others. Each arrives in channelRead() as a message that holds a Ref<Channel>.
#pragma once

#include "netty_cpp/transport/channel.h"

namespace netty {

class ServerChannel : public virtual Channel {
 public:
  // Accepts the connections that wait in the backlog, whatever autoRead and pauses say. Closing would reset them.
  // For drainGracefully(), on the loop of an active channel.
  virtual void acceptBacklog() {}
};

}  // namespace netty
