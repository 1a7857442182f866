// AbstractNioMessageChannel, a socket on a NioEventLoop that reads whole things, such as connections.
#pragma once

#include "netty_cpp/transport/nio/abstract_nio_channel.h"

namespace netty {

class AbstractNioMessageChannel : public AbstractNioChannel {
 protected:
  AbstractNioMessageChannel(internal::Socket socket, int32_t readOp);

  // Gives the next message, or null if there is none or `failure` has been set. The channel stays open after a failure.
  virtual Message doReadMessage(Throwable& failure) = 0;

  void readReady() override;
};

}  // namespace netty
