// IoHandlerFactory says which kind of loop a MultiThreadIoEventLoopGroup has. Get one from NioIoHandler,
// EpollIoHandler or IoUringIoHandler. Counted and thread-safe.
#pragma once

#include "netty_cpp/transport/single_thread_event_loop.h"

namespace netty {

class IoHandlerFactory : public ReferenceCounted {
 public:
  virtual Ref<SingleThreadEventLoop> newEventLoop(const Ref<Executor>& executor) const = 0;
};

}  // namespace netty
