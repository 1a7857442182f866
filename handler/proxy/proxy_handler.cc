#include "netty_cpp/handler/proxy/proxy_handler.h"

#include "netty_cpp/concurrent/immediate_event_executor.h"
#include "netty_cpp/transport/channel_shutdown_events.h"
#include "netty_cpp/transport/internal/channel_timer.h"
#include "netty_cpp/util/format.h"

namespace netty {
namespace {

void readUnlessAutomatic(ChannelHandlerContext& ctx) {
  if (!ctx.channel().config().isAutoRead()) ctx.read();
}

bool followsIdleProxy(ChannelHandlerContext& ctx) {
  for (const auto& [name, handler] : ctx.pipeline().toMap()) {
    if (handler == ctx.handler()) break;
    if (const auto* proxy = handler.as<ProxyHandler>(); proxy != nullptr && !proxy->destinationAddress()) return true;
  }
  return false;
}

}  // namespace

std::string ProxyConnectionEvent::toString() const {
  return fmt::format("ProxyConnectionEvent({}, {}, {} => {})", protocol_, authScheme_, proxyAddress_,
                     destinationAddress_);
}

ProxyHandler::ProxyHandler(SocketAddress proxyAddress)
    : proxyAddress_(std::move(proxyAddress)),
      connected_(ImmediateEventExecutor::instance().newPromise<Ref<Channel>>()) {
  // Each failure is reported in another way too, so this one is not to be logged if nobody looks at it.
  connected_.addListener([](const auto&) {});
  if (!proxyAddress_) throw NullPointerException("the proxy's address is null");
}

std::string ProxyHandler::exceptionMessage(std::string_view text) const {
  return fmt::format("{}, {}, {} => {}, {}", protocol(), authScheme(), proxyAddress_, destination_, text);
}

InetSocketAddress ProxyHandler::inetDestination() const {
  if (const auto address = destination_.as<InetSocketAddress>()) return *address;
  throw UnsupportedAddressTypeException("a proxy needs a host and a port to connect to");
}

void ProxyHandler::handlerAdded(ChannelHandlerContext& ctx) {
  ctx_ = &ctx;
  heldWrites_.emplace(ctx, PendingWriteQueue::WaitsFor::kInput);
  addCodec(ctx);
}

void ProxyHandler::handlerRemoved(ChannelHandlerContext& ctx) {
  if (std::exchange(hasUncountedRef_, false)) internal::RefAccess::retain(ctx.channel());
  if (state_ == State::kOpen) {
    releaseWrites(ctx);
  } else if (state_ != State::kFailed) {
    // Without this handler, later writes would reach the proxy as if they were part of the handshake.
    const bool wasHandshaking = state_ == State::kHandshaking;
    abandon(ctx, ProxyConnectException(exceptionMessage("the handler was removed")));
    if (wasHandshaking) ctx.close();
  }
  ctx_ = nullptr;
}

void ProxyHandler::connect(ChannelHandlerContext& ctx, const SocketAddress& remoteAddress,
                           const SocketAddress& localAddress, const ChannelPromise& promise) {
  if (destination_)
    return void(promise.tryFailure(ConnectionPendingException(exceptionMessage("connect() was called again"))));
  destination_ = remoteAddress;
  // A channel that is connected already, such as an open tunnel, leads to the first proxy that has yet to be asked.
  if (ctx.channel().isActive()) {
    followsIdleProxy(ctx) ? void(ctx.connect(proxyAddress_, localAddress, promise)) : void(promise.trySuccess());
    return beginHandshake(ctx);
  }
  internal::addTidyingListener(promise, ctx.pin([this, &ctx](const ChannelFuture& reached) {
    if (reached.isSuccess() || isFinished()) return;
    abandon(ctx, ProxyConnectException(exceptionMessage("cannot reach the proxy"), reached.cause()));
  }));
  ctx.connect(proxyAddress_, localAddress, promise);
}

void ProxyHandler::channelActive(ChannelHandlerContext& ctx) {
  if (destination_) beginHandshake(ctx);
  ctx.fireChannelActive();
}

void ProxyHandler::beginHandshake(ChannelHandlerContext& ctx) {
  if (state_ != State::kIdle) return;
  state_ = State::kHandshaking;
  try {
    if (const int64_t millis = timeoutMillis_; millis > 0) {
      timer_ = internal::scheduleFor(
          ctx, [this, &ctx] { fail(ctx, ProxyConnectException(exceptionMessage("timeout"))); },
          std::chrono::milliseconds(millis));
    }
    mustRead_ = ctx.overrideReadPauses();
    if (Message first = newInitialMessage(ctx)) sendToProxyServer(std::move(first));
    readUnlessAutomatic(ctx);
  } catch (...) {
    fail(ctx, Throwable::current());
  }
}

void ProxyHandler::sendToProxyServer(Message msg) {
  if (ctx_ == nullptr) throw IllegalStateException("the proxy handler is in no pipeline");
  ChannelHandlerContext& ctx = *ctx_;
  ctx.writeAndFlush(std::move(msg)).addListener(ctx.pin([this, &ctx](const ChannelFuture& written) {
    if (!written.isSuccess()) fail(ctx, written.cause());
  }));
}

void ProxyHandler::channelRead(ChannelHandlerContext& ctx, Message msg) {
  batchWasOurs_ = state_ != State::kOpen;
  if (state_ == State::kOpen) return void(ctx.fireChannelRead(std::move(msg)));
  if (state_ == State::kFailed) return;
  try {
    if (state_ == State::kIdle) throw ProxyConnectException(exceptionMessage("the proxy spoke first"));
    if (!handleResponse(ctx, msg)) return;
  } catch (...) {
    return fail(ctx, Throwable::current());
  }
  succeed(ctx);
}

void ProxyHandler::channelReadComplete(ChannelHandlerContext& ctx) {
  if (!std::exchange(batchWasOurs_, false)) {
    ctx.fireChannelReadComplete();
  } else if (state_ != State::kFailed) {
    readUnlessAutomatic(ctx);
  }
}

void ProxyHandler::channelInactive(ChannelHandlerContext& ctx) {
  if (!isFinished()) fail(ctx, ProxyConnectException(exceptionMessage("disconnected")));
  ctx.fireChannelInactive();
}

void ProxyHandler::userEventTriggered(ChannelHandlerContext& ctx, Message event) {
  if (!isFinished() && event.is<ChannelInputShutdownEvent>())
    return fail(ctx, ProxyConnectException(exceptionMessage("disconnected")));
  ctx.fireUserEventTriggered(std::move(event));
}

void ProxyHandler::exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) {
  isFinished() ? void(ctx.fireExceptionCaught(cause)) : fail(ctx, cause);
}

void ProxyHandler::write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) {
  if (state_ == State::kFailed) return internal::refuseLateWrite(promise, failure_);
  if (state_ != State::kOpen) return void(heldWrites_->add(std::move(msg), promise));
  releaseWrites(ctx);
  ctx.write(std::move(msg), promise);
}

void ProxyHandler::flush(ChannelHandlerContext& ctx) {
  owesFlush_ = true;
  state_ == State::kOpen ? releaseWrites(ctx) : heldWrites_->markFlushed();
}

void ProxyHandler::releaseWrites(ChannelHandlerContext& ctx) {
  if (!heldWrites_->isEmpty()) heldWrites_->removeAndWriteAll();
  if (std::exchange(owesFlush_, false)) ctx.flush();
}

void ProxyHandler::endHandshake(State outcome) {
  state_ = outcome;
  mustRead_.release();
  if (timer_) std::exchange(timer_, {}).cancel();
}

void ProxyHandler::succeed(ChannelHandlerContext& ctx) {
  if (isFinished()) return;
  endHandshake(State::kOpen);
  removeEncoder(ctx);
  ctx.fireUserEventTriggered(ProxyConnectionEvent(protocol(), authScheme(), proxyAddress_, destination_));
  releaseWrites(ctx);
  // The channel owns this handler, whose future owns the channel. So that a deregistered channel still closes when it
  // is dropped, that Ref is not counted until the handler is removed, which always comes before the channel's end.
  hasUncountedRef_ = connected_.trySuccess(Ref(ctx.channel())) && ctx_ != nullptr;
  if (hasUncountedRef_) internal::RefAccess::release(ctx.channel());
  // This passes on the bytes that came with the proxy's response, so it comes last, when the handlers for them are
  // there.
  removeDecoder(ctx);
}

void ProxyHandler::fail(ChannelHandlerContext& ctx, const Throwable& cause) {
  if (isFinished()) return;
  abandon(ctx, cause.is<ProxyConnectException>()
                   ? cause
                   : Throwable(ProxyConnectException(exceptionMessage(cause.what()), cause)));
  ctx.fireExceptionCaught(failure_);
  ctx.close();
}

void ProxyHandler::abandon(ChannelHandlerContext& ctx, const Throwable& cause) {
  failure_ = cause;
  endHandshake(State::kFailed);
  removeDecoder(ctx);
  removeEncoder(ctx);
  heldWrites_->removeAndFailAll(cause);
  connected_.tryFailure(cause);
}

}  // namespace netty
