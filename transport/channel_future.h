// ChannelFuture and ChannelPromise: a Future<void> and a Promise<void> that know their channel, and keep it valid.
//
//   ctx.writeAndFlush(std::move(reply)).addListener(ChannelFutureListener::kClose);
//
// Listeners run on the channel's loop or, for a promise from a context, on that context's executor.
#pragma once

#include "netty_cpp/concurrent/future.h"
#include "netty_cpp/concurrent/promise.h"
#include "netty_cpp/util/ref.h"

namespace netty {

class Channel;
class ChannelFuture;
class ChannelPromise;

namespace internal {

// For `executor`, null means the channel's loop.
ChannelPromise newChannelPromise(Channel& channel, EventExecutor* executor, bool isVoid = false);
Channel& channelOf(FutureState& state);

// The parameter C delays the need for Channel's definition.
template <class Base, class C = Channel>
class WithChannel : public Base {
 public:
  using Base::Base;

  // A temporary future may be the channel's last owner, so it gives a Ref.
  C& channel() const& { return channelOf(this->typedState()); }
  Ref<C> channel() && { return channel(); }
  bool isVoid() const { return this->handle_->isVoid(); }
};

}  // namespace internal

class ChannelPromise : public internal::WithChannel<internal::PromiseApi<void, ChannelPromise, ChannelFuture>> {
 public:
  using WithChannel::WithChannel;

  // This promise or, if it is void, a real one whose failure also goes to exceptionCaught().
  ChannelPromise unvoid() const;
};

class ChannelFuture : public internal::WithChannel<
                          internal::FutureApi<void, internal::HandleKind::kFuture, ChannelFuture, ChannelFuture>> {
 public:
  using WithChannel::WithChannel;
  ChannelFuture() noexcept = default;
  ChannelFuture(const ChannelPromise& promise) noexcept : WithChannel(internal::FutureHandle(promise.state())) {}
};

namespace internal {

// Fails a write that comes too late. As in Netty, a void promise hears nothing: an exceptionCaught() that answers with
// another such write would never end.
void refuseLateWrite(const ChannelPromise& promise, const Throwable& cause);

}  // namespace internal

// The class form of a listener, and the three ready-made ones.
class ChannelFutureListener : public GenericFutureListener<ChannelFuture> {
 private:
  static void close(const ChannelFuture& future);
  static void closeOnFailure(const ChannelFuture& future);
  static void fireExceptionOnFailure(const ChannelFuture& future);

 public:
  static constexpr auto kClose = &close;
  static constexpr auto kCloseOnFailure = &closeOnFailure;
  static constexpr auto kFireExceptionOnFailure = &fireExceptionOnFailure;
};

}  // namespace netty
