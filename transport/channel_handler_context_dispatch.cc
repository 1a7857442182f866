// The events that start at a context: their checks, and then Dispatcher.
#include "netty_cpp/concurrent/internal/locally_counted_promise.h"
#include "netty_cpp/transport/channel_handler_context.h"
#include "netty_cpp/transport/internal/channel_future_state.h"
#include "netty_cpp/transport/internal/dispatcher.h"
#include "netty_cpp/transport/internal/pass_write_on.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty {
namespace {

using internal::Dispatcher;

constexpr InternalLogger kContextLogger("netty.ChannelHandlerContext");

void checkMessage(const Message& msg) {
  if (!msg) [[unlikely]]
    internal::throwNullMessage();
}

// False if the operation was cancelled before it began.
bool checkPromise(const ChannelPromise& promise, const Channel& channel, bool mayBeVoid = false) {
  if (promise.isDone()) [[unlikely]] {
    if (promise.isCancelled()) return false;
    throw IllegalArgumentException("the promise is complete already");
  }
  if (&promise.channel() != &channel) [[unlikely]] {
    throw IllegalArgumentException("the promise belongs to another channel: " + promise.channel().toString());
  }
  if (!mayBeVoid && promise.isVoid()) throw IllegalArgumentException("only a write can take a void promise");
  return true;
}

void checkAddress(const SocketAddress& address) {
  if (!address) throw NullPointerException("the address is null");
}

}  // namespace

namespace internal {

void reportToHandler(ChannelHandlerContext& ctx, const Throwable& cause) {
  Dispatcher::invoke<ExceptionEvent>(ctx, cause);
}

[[gnu::hot]] void passWriteOn(ChannelHandlerContext& ctx, Message&& msg, const ChannelPromise& promise) {
  Dispatcher::propagate<WriteEvent>(ctx, std::move(msg), promise);
}

void failPromise(const ChannelPromise& promise, const Throwable& cause) {
  if (promise.tryFailure(cause) || promise.isVoid() || promise.isCancelled()) return;
  kContextLogger.warn("An operation on {} failed after its promise was complete: {}", promise.channel(), cause);
}

void ExceptionEvent::threw(ChannelHandlerContext& ctx, const Throwable& thrown, const Throwable& cause) {
  kContextLogger.warn("exceptionCaught() of {} threw {} while it handled {}", ctx.name(), thrown,
                      cause.toStringWithOrigin());
}

void ExceptionEvent::rejected(ChannelHandlerContext& ctx, const Throwable&, const Throwable& cause) {
  kContextLogger.warn("The executor of {} has shut down, so it cannot be told of {}", ctx.name(), cause);
}

void CloseEvent::rejected(ChannelHandlerContext& ctx, const Throwable&, const ChannelPromise& promise) {
  if (Dispatcher::isHead(ctx)) {
    ctx.channel().unsafe().closeForcibly(promise);
  } else {
    Dispatcher::propagate<CloseEvent>(ctx, promise);
  }
}

}  // namespace internal

ChannelHandlerContext& ChannelHandlerContext::fireChannelRegistered() {
  Dispatcher::propagate<internal::RegisteredEvent>(*this);
  return *this;
}

ChannelHandlerContext& ChannelHandlerContext::fireChannelUnregistered() {
  Dispatcher::propagate<internal::UnregisteredEvent>(*this);
  return *this;
}

ChannelHandlerContext& ChannelHandlerContext::fireChannelActive() {
  Dispatcher::propagate<internal::ActiveEvent>(*this);
  return *this;
}

ChannelHandlerContext& ChannelHandlerContext::fireChannelInactive() {
  Dispatcher::propagate<internal::InactiveEvent>(*this);
  return *this;
}

[[gnu::hot]] ChannelHandlerContext& ChannelHandlerContext::fireChannelRead(Message&& msg) {
  checkMessage(msg);
  Dispatcher::propagate<internal::ReadEvent>(*this, std::move(msg));
  return *this;
}

[[gnu::hot]] ChannelHandlerContext& ChannelHandlerContext::fireChannelReadComplete() {
  Dispatcher::propagate<internal::ReadCompleteEvent>(*this);
  return *this;
}

ChannelHandlerContext& ChannelHandlerContext::fireUserEventTriggered(Message event) {
  checkMessage(event);
  Dispatcher::propagate<internal::UserEvent>(*this, std::move(event));
  return *this;
}

ChannelHandlerContext& ChannelHandlerContext::fireChannelWritabilityChanged() {
  Dispatcher::propagate<internal::WritabilityEvent>(*this);
  return *this;
}

ChannelHandlerContext& ChannelHandlerContext::fireExceptionCaught(const Throwable& cause) {
  if (!cause) throw NullPointerException("the cause is null");
  const Throwable kept = cause;  // The original may be a member of a handler that overwrites it meanwhile.
  Dispatcher::propagate<internal::ExceptionEvent>(*this, kept);
  return *this;
}

void ChannelHandlerContext::startBind(const SocketAddress& localAddress, const ChannelPromise& promise) {
  checkAddress(localAddress);
  if (checkPromise(promise, channel_)) Dispatcher::propagate<internal::BindEvent>(*this, localAddress, promise);
}

void ChannelHandlerContext::startConnect(const SocketAddress& remoteAddress, const SocketAddress& localAddress,
                                         const ChannelPromise& promise) {
  checkAddress(remoteAddress);
  if (!checkPromise(promise, channel_)) return;
  Dispatcher::propagate<internal::ConnectEvent>(*this, remoteAddress, localAddress, promise);
}

void ChannelHandlerContext::startDisconnect(const ChannelPromise& promise) {
  if (!channel_.metadata().hasDisconnect()) return startClose(promise);
  if (checkPromise(promise, channel_)) Dispatcher::propagate<internal::DisconnectEvent>(*this, promise);
}

void ChannelHandlerContext::startClose(const ChannelPromise& promise) {
  if (!checkPromise(promise, channel_)) return;
  if (channel_.unsafe().loopOrNull() == nullptr) return channel_.unsafe().closeForcibly(promise);
  channel_.unsafe().markFirst(internal::ChannelUnsafe::kAskedToClose);
  Dispatcher::propagate<internal::CloseEvent>(*this, promise);
}

void ChannelHandlerContext::startDeregister(const ChannelPromise& promise) {
  if (checkPromise(promise, channel_)) Dispatcher::propagate<internal::DeregisterEvent>(*this, promise);
}

[[gnu::hot]] void ChannelHandlerContext::startRead() { Dispatcher::propagate<internal::ReadRequestEvent>(*this); }

[[gnu::hot]] void ChannelHandlerContext::startFlush() { Dispatcher::propagate<internal::FlushEvent>(*this); }

[[gnu::always_inline]] inline bool ChannelHandlerContext::admitsWrite(const Message& msg,
                                                                      const ChannelPromise& promise) {
  Channel::Unsafe& unsafe = channel_.unsafe();
  if (!internal::WriteLimit::mayRefuseStart(unsafe.pendingWrites())) [[likely]]
    return true;
  return has(kPassesWritesOn) || internal::LoopMeter::isInCallback(*this, Dispatcher::kMaskPassesWritesOn) ||
         unsafe.writeLimit().admitsStart(unsafe.pendingWrites(), msg, promise);
}

template <class Event>
ChannelFuture ChannelHandlerContext::startWrite(Message&& msg) {
  checkMessage(msg);
  ChannelPromise promise;
  if (!hasChildExecutor() && channel_.unsafe().isOnLoopThread())
    promise = channel_.unsafe().pendingWrites().takeSparePromise();
  if (!promise) promise = makePromise(false);
  if (!admitsWrite(msg, promise)) [[unlikely]] {
    msg.reset();
    return promise;
  }
  return internal::LocallyCountedPromise::lend<ChannelFuture>(std::move(promise), [&](const ChannelPromise& lent) {
    Dispatcher::propagate<Event>(*this, std::move(msg), lent);
  });
}

template <class Event>
void ChannelHandlerContext::startWrite(Message&& msg, const ChannelPromise& promise) {
  checkMessage(msg);
  if (!internal::isPendingOn(promise, channel_) && !checkPromise(promise, channel_, true)) [[unlikely]]
    return msg.reset();
  if (!admitsWrite(msg, promise)) [[unlikely]]
    return msg.reset();
  if (promise.state()->isSoleHandle(internal::HandleKind::kPromise)) {
    return internal::LocallyCountedPromise::whileHeld(
        *promise.state(), [&] { Dispatcher::propagate<Event>(*this, std::move(msg), promise); });
  }
  Dispatcher::propagate<Event>(*this, std::move(msg), promise);
}

template ChannelFuture ChannelHandlerContext::startWrite<internal::WriteEvent>(Message&&);
template ChannelFuture ChannelHandlerContext::startWrite<internal::WriteAndFlushEvent>(Message&&);
template void ChannelHandlerContext::startWrite<internal::WriteEvent>(Message&&, const ChannelPromise&);
template void ChannelHandlerContext::startWrite<internal::WriteAndFlushEvent>(Message&&, const ChannelPromise&);

}  // namespace netty
