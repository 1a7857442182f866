// The timers of this library's channels and handlers. Internal.
//
// A timer follows its channel: it runs on the loop that the channel then has, even if the loop that it was set on has
// shut down meanwhile. Cancelling it on that executor is sure to stop it. It keeps the channel alive, and the context
// and handler that it was set for, so the task must not capture Refs to them.
#pragma once

#include "netty_cpp/concurrent/event_executor_group.h"
#include "netty_cpp/concurrent/scheduled_future.h"

namespace netty {

class Channel;
class ChannelHandlerContext;

namespace internal {

// Both throw RejectedExecutionException if the executor has shut down.
ScheduledFuture scheduleFor(Channel& channel, AnyRunnable task, Duration delay);
ScheduledFuture scheduleFor(ChannelHandlerContext& ctx, AnyRunnable task, Duration delay);

}  // namespace internal
}  // namespace netty
