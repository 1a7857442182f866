#include "netty_cpp/transport/event_loop.h"

#include "netty_cpp/concurrent/dispatch_scope.h"
#include "netty_cpp/transport/abstract_channel.h"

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
