// EventLoopGroup, a group of executors that channels can be registered with. Thread-safe.
#pragma once

#include "netty_cpp/concurrent/event_executor_group.h"
#include "netty_cpp/transport/channel_future.h"

namespace netty {

class EventLoop;

class EventLoopGroup : public virtual EventExecutorGroup {
 public:
  EventLoop& next();

  // Registers the channel with next(). If that loop has shut down, the future fails and the channel is closed.
  ChannelFuture registerChannel(Channel& channel);
  ChannelFuture registerChannel(const Ref<Channel>& channel) { return registerChannel(*channel); }
  ChannelFuture registerChannel(const ChannelPromise& promise);
};

}  // namespace netty
