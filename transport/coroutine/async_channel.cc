#include "netty_cpp/transport/coroutine/async_channel.h"

#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/channel_shutdown_events.h"
#include "netty_cpp/transport/event_loop.h"
#include "netty_cpp/transport/socket/duplex_channel.h"

namespace netty::internal {
namespace {

constexpr size_t kMaxUnread = 16;

}  // namespace

void AsyncChannelHandler::checkOnLoop(Channel& channel) {
  if (!channel.eventLoop().inEventLoop()) {
    throw IllegalStateException(
        "an AsyncChannel is for tasks on its own loop: spawn them on channel.eventLoop(), or use runOn()");
  }
}

Ref<AsyncChannelHandler> AsyncChannelHandler::addTo(Channel& channel, Filter accepts) {
  Ref<AsyncChannelHandler> handler = make<AsyncChannelHandler>(accepts);
  // Half-closure lets the task tell the end of the input from a close, and still answer after it.
  if (channel.isOpen()) {
    handler->allowedHalfClosure_ = channel.config().getOption(ChannelOption::kAllowHalfClosure).value_or(false);
    channel.config().setOption(ChannelOption::kAllowHalfClosure, true);
  }
  channel.pipeline().addLast(handler);
  return handler;
}

ChannelFuture connectOnOwnLoop(const Bootstrap& bootstrap, const SocketAddress& address) {
  auto* loop = Strand::running()->executor().as<EventLoop>();
  if (loop == nullptr)
    throw IllegalStateException("only a task that runs on an event loop can connect an AsyncChannel");
  // On its own loop a channel is registered and initialized at once, and connects in a later task.
  const Bootstrap here = bootstrap.clone(*loop);
  ChannelFuture connected = address ? here.connect(address) : here.connect();
  if (connected.isDone()) connected.sync();
  return connected;
}

void AsyncChannelHandler::detach(Channel& channel) {
  // A decoder passes its last message on ahead of the event that says so, and the task may have run on from there.
  const auto* duplex = channel.as<DuplexChannel>();
  const bool hasInputEnded = input_ != Input::kOpen || (duplex != nullptr && duplex->isInputShutdown());
  const Ref<ChannelHandlerContext> ctx = channel.pipeline().context(*this);
  if (!ctx) return;
  channel.pipeline().remove(*ctx);
  if (!unread_.empty()) {
    for (auto& item : std::exchange(unread_, {})) {
      const auto* failure = std::get_if<Throwable>(&item);
      failure != nullptr ? ctx->fireExceptionCaught(*failure)
                         : ctx->fireChannelRead(std::get<Message>(std::move(item)));
    }
    ctx->fireChannelReadComplete();
  }
  if (allowedHalfClosure_ || !channel.isOpen()) return;
  channel.config().setOption(ChannelOption::kAllowHalfClosure, false);
  const ChannelFuture lastWrite = std::exchange(lastWrite_, {});
  if (hasInputEnded) lastWrite ? addTidyingListener(lastWrite, ChannelFutureListener::kClose) : void(channel.close());
}

Task<Message> AsyncChannelHandler::next(Ref<AsyncChannelHandler> self, Ref<Channel> channel) {
  checkOnLoop(*channel);
  while (unread_.empty()) {
    if (input_ == Input::kEnded) co_return Message();
    if (input_ == Input::kCut) throw ClosedChannelException("the channel is closed");
    if (!readable_) readable_ = channel->eventLoop().newPromise();
    const Future<void> readable = readable_;
    pause_.release();
    if (!channel->config().isAutoRead()) channel->read();
    co_await readable;
  }
  std::variant<Message, Throwable> item = std::move(unread_.front());
  unread_.pop_front();
  if (const auto* failure = std::get_if<Throwable>(&item)) failure->rethrow();
  co_return std::get<Message>(std::move(item));
}

Task<> AsyncChannelHandler::send(Ref<AsyncChannelHandler> self, Ref<Channel> channel, Message msg) {
  checkOnLoop(*channel);
  if (lastWrite_ && lastWrite_.isDone()) std::exchange(lastWrite_, {}).sync();
  const ChannelFuture written = channel->writeAndFlush(std::move(msg));
  if (!written.isDone()) lastWrite_ = written;
  awaitingWrite_ = !written.isDone() && !channel->isWritable();
  if (awaitingWrite_ || written.isDone()) co_await written;
  awaitingWrite_ = false;
}

Task<> AsyncChannelHandler::finish(Ref<AsyncChannelHandler> self, Ref<Channel> channel) {
  checkOnLoop(*channel);
  awaitingWrite_ = true;
  if (const ChannelFuture last = lastWrite_) co_await last;
  co_await channel->close();
}

void AsyncChannelHandler::abandon(Channel& channel) noexcept {
  // The close may have to wait for a write, and a pool must not lend the channel meanwhile.
  channel.unsafe().markFirst(ChannelUnsafe::kAskedToClose);
  channel.unsafe().invokeLater([self = Ref(*this), &channel] {
    self->abandoned_ = true;
    self->unread_.clear();
    self->pause_.release();
    if (!self->lastWrite_ || self->awaitingWrite_) return static_cast<void>(channel.close());
    // Input is discarded until the last write finishes, because the peer may read only once it has finished sending.
    if (const Ref<ChannelHandlerContext> ctx = channel.pipeline().context(self)) {
      self->discarding_ = ctx->overrideReadPauses();
      ctx->read();
    }
    addTidyingListener(std::exchange(self->lastWrite_, {}), ChannelFutureListener::kClose);
  });
}

void AsyncChannelHandler::arrive(ChannelHandlerContext& ctx, std::variant<Message, Throwable> item) {
  if (abandoned_ || (draining_ && endsOnDrain_)) return;
  // One read can hold an error for each of its bytes, and the first of a run says as much as all of them.
  const auto isError = [](const auto& each) { return std::holds_alternative<Throwable>(each); };
  if (unread_.size() >= kMaxUnread && isError(item) && isError(unread_.back())) return;
  unread_.push_back(std::move(item));
  if (unread_.size() >= kMaxUnread && !pause_) pause_ = ctx.pauseReading();
  wakeReader();
}

void AsyncChannelHandler::endInputOnDrain() {
  endsOnDrain_ = true;
  if (draining_) endInput(Input::kEnded);
}

void AsyncChannelHandler::wakeReader() {
  if (readable_) std::exchange(readable_, {}).trySuccess();
}

void AsyncChannelHandler::endInput(Input how) {
  if (input_ == Input::kOpen) input_ = how;
  wakeReader();
}

void AsyncChannelHandler::channelRead(ChannelHandlerContext& ctx, Message msg) {
  if (accepts_(msg)) return arrive(ctx, std::move(msg));
  ctx.fireChannelRead(std::move(msg));
}

void AsyncChannelHandler::channelReadComplete(ChannelHandlerContext& ctx) {
  const bool wantsMore = input_ == Input::kOpen && (readable_ || discarding_);
  if (wantsMore && !ctx.channel().config().isAutoRead()) ctx.read();
  ctx.fireChannelReadComplete();
}

void AsyncChannelHandler::exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) {
  arrive(ctx, std::variant<Message, Throwable>(std::in_place_type<Throwable>, cause));
}

void AsyncChannelHandler::userEventTriggered(ChannelHandlerContext& ctx, Message event) {
  draining_ |= event.is<ChannelDrainEvent>();
  if (event.is<ChannelInputShutdownEvent>() || (draining_ && endsOnDrain_)) endInput(Input::kEnded);
  ctx.fireUserEventTriggered(std::move(event));
}

void AsyncChannelHandler::channelInactive(ChannelHandlerContext& ctx) {
  // On a transport without half-closure, a close is the only way in which a peer can finish.
  const bool peerCanFinishSooner = ctx.channel().config().getOption(ChannelOption::kAllowHalfClosure).value_or(false);
  endInput(peerCanFinishSooner || closedHere_ || ctx.executor().isShuttingDown() ? Input::kCut : Input::kEnded);
  ctx.fireChannelInactive();
}

void AsyncChannelHandler::handlerRemoved(ChannelHandlerContext& ctx) {
  pause_.release();
  discarding_.release();
  endInput(Input::kCut);
}

void AsyncChannelHandler::close(ChannelHandlerContext& ctx, const ChannelPromise& promise) {
  closedHere_ = true;
  ctx.close(promise);
}

}  // namespace netty::internal
