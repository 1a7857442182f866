#include "netty_cpp/transport/channel_future.h"

#include "netty_cpp/transport/internal/channel_future_state.h"

namespace netty {

[[gnu::hot]] ChannelPromise internal::newChannelPromise(Channel& channel, EventExecutor* executor, bool isVoid) {
  return ChannelPromise(PromiseHandle::adopt(new ChannelFutureState(channel, executor, isVoid)));
}

Channel& internal::channelOf(FutureState& state) { return static_cast<ChannelFutureState&>(state).channel(); }

ChannelPromise ChannelPromise::unvoid() const {
  if (!isVoid()) return *this;
  return channel().newPromise().addListener([original = *this](const ChannelFuture& future) {
    if (!future.isSuccess()) original.tryFailure(future.cause());
  });
}

void ChannelFutureListener::close(const ChannelFuture& future) { future.channel().close(); }

void ChannelFutureListener::closeOnFailure(const ChannelFuture& future) {
  if (!future.isSuccess()) future.channel().close();
}

void ChannelFutureListener::fireExceptionOnFailure(const ChannelFuture& future) {
  if (!future.isSuccess()) future.channel().pipeline().fireExceptionCaught(future.cause());
}

void internal::refuseLateWrite(const ChannelPromise& promise, const Throwable& cause) {
  if (!promise.isVoid()) promise.tryFailure(cause);
}

}  // namespace netty
