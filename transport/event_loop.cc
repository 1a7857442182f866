#include "netty_cpp/transport/event_loop.h"

#include <cassert>

#include "netty_cpp/transport/channel.h"
#include "netty_cpp/util/exceptions.h"

namespace netty {

EventLoop& EventLoopGroup::next() { return *nextExecutor().as<EventLoop>(); }

ChannelFuture EventLoopGroup::registerChannel(Channel& channel) { return registerChannel(channel.newPromise()); }

ChannelFuture EventLoopGroup::registerChannel(const ChannelPromise& promise) {
  const ChannelPromise kept = promise;  // A handler or a listener may destroy the original.
  kept.channel().unsafe().registerChannel(next(), kept);
  return kept;
}

EventLoop::EventLoop() = default;

EventLoop::~EventLoop() = default;

std::vector<Ref<Channel>> EventLoop::channels() const {
  if (!inEventLoop()) throw IllegalStateException("only a loop's own thread may list its channels");
  return channels_.snapshot();
}

EventLoopMetric EventLoop::metric() const {
  EventLoopMetric metric{.channels = registeredChannels(), .pendingTasks = countPendingTasks()};
  meter_.readInto(metric, now());
  return metric;
}

void EventLoop::closeAllChannels() {
  assert(channels_.size() == 0 || inEventLoop());
  // The loop walks a snapshot, because the listeners of a close may register more channels.
  for (const Ref<Channel>& channel : channels_.snapshot()) channel->unsafe().close(channel->voidPromise());
}

}  // namespace netty
