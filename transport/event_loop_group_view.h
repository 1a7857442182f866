// EventLoopGroupView, an EventExecutorGroupView of loops. It can stand wherever their group can.
//
//   ctx.channel().eventLoop().parent().shutdownGracefully();
#pragma once

#include <utility>

#include "netty_cpp/concurrent/event_executor_group_view.h"
#include "netty_cpp/transport/event_loop_group.h"

namespace netty {

class EventLoopGroupView final : public EventExecutorGroupView, public virtual EventLoopGroup {
 public:
  explicit EventLoopGroupView(EventLoopGroup& group) : EventExecutorGroupView(group.chooser()) {}
  // For this library's own use. Each of the chooser's executors must be an EventLoop.
  explicit EventLoopGroupView(Ref<EventExecutorChooser> loops) : EventExecutorGroupView(std::move(loops)) {}
};

}  // namespace netty
