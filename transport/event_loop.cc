#include "netty_cpp/transport/event_loop.h"

#include "netty_cpp/concurrent/internal/dispatch_scope.h"
#include "netty_cpp/transport/abstract_channel.h"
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
  std::vector<Ref<Channel>> all;
  all.reserve(channels_.size());
  for (AbstractUnsafe* channel : channels_) all.emplace_back(channel->channel_);
  return all;
}

EventLoopMetric EventLoop::metric() const {
  EventLoopMetric metric{.channels = registeredChannels(), .pendingTasks = countPendingTasks()};
  meter_.readInto(metric, now());
  return metric;
}

void EventLoop::addChannel(AbstractUnsafe& channel) {
  channel.indexInLoop_ = static_cast<int32_t>(channels_.size());
  channels_.push_back(&channel);
  internal::RefAccess::retain(channel.channel_);
  ++channelCount_;
}

void EventLoop::removeChannel(AbstractUnsafe& channel) {
  channels_[channel.indexInLoop_] = channels_.back();
  channels_.back()->indexInLoop_ = channel.indexInLoop_;
  channels_.pop_back();
  --channelCount_;
  internal::DispatchScope::releaseLater(Ref<Channel>::adopt(&channel.channel_));
}

void EventLoop::closeAllChannels() {
  // A copy, because listeners may register more.
  for (AbstractUnsafe* channel : std::vector(channels_)) channel->close(channel->voidPromise());
}

}  // namespace netty
