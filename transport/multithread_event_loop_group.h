// MultithreadEventLoopGroup, the base of groups with a fixed number of loops. Thread-safe, and safe on the stack.
#pragma once

#include "netty_cpp/concurrent/multithread_event_executor_group.h"
#include "netty_cpp/transport/event_loop.h"

namespace netty {

class MultithreadEventLoopGroup : public MultithreadEventExecutorGroup, public virtual EventLoopGroup {
 protected:
  // `newChild` must give a SingleThreadEventLoop.
  using MultithreadEventExecutorGroup::MultithreadEventExecutorGroup;
};

}  // namespace netty
