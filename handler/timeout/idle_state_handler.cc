#include "netty_cpp/handler/timeout/idle_state_handler.h"

#include <algorithm>
#include <cassert>

#include "netty_cpp/buffer/composite_byte_buf.h"
#include "netty_cpp/transport/internal/handler_timer.h"

namespace netty {
namespace {

using namespace std::chrono_literals;
using enum IdleState;

constexpr auto kRelaxed = std::memory_order_relaxed;

}  // namespace

IdleStateHandler::IdleStateHandler(bool observeOutput, Duration readerIdleTime, Duration writerIdleTime,
                                   Duration allIdleTime)
    : observeOutput_(observeOutput) {
  for (const auto& [state, time] :
       {std::pair(kReaderIdle, readerIdleTime), {kWriterIdle, writerIdleTime}, {kAllIdle, allIdleTime}}) {
    if (time > 0s) watch(state).limit = std::max<Duration>(time, 1ms);
  }
}

int64_t IdleStateHandler::millisOf(IdleState state) const { return watches_[static_cast<size_t>(state)].limit / 1ms; }

bool IdleStateHandler::watches(IdleState direction) {
  return clock_ && (watch(direction).limit > 0s || watch(kAllIdle).limit > 0s);
}

void IdleStateHandler::handlerAdded(ChannelHandlerContext& ctx) {
  if (ctx.channel().isActive() && ctx.channel().isRegistered()) start(ctx);
}

void IdleStateHandler::channelRegistered(ChannelHandlerContext& ctx) {
  if (ctx.channel().isActive()) start(ctx);
  ctx.fireChannelRegistered();
}

void IdleStateHandler::channelActive(ChannelHandlerContext& ctx) {
  start(ctx);
  ctx.fireChannelActive();
}

void IdleStateHandler::channelInactive(ChannelHandlerContext& ctx) {
  stop();
  ctx.fireChannelInactive();
}

void IdleStateHandler::channelRead(ChannelHandlerContext& ctx, Message msg) {
  reading_ = watches(kReaderIdle);
  ctx.fireChannelRead(std::move(msg));
}

void IdleStateHandler::channelReadComplete(ChannelHandlerContext& ctx) {
  if (std::exchange(reading_, false)) noteActivity(kReaderIdle);
  ctx.fireChannelReadComplete();
}

void IdleStateHandler::write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) {
  if (!watches(kWriterIdle)) {
    ctx.write(std::move(msg), promise);
    return;
  }
  internal::addTidyingListener(ctx.write(std::move(msg), promise.unvoid()),
                               [self = Ref(*this)](const ChannelFuture&) { self->noteActivity(kWriterIdle); });
}

void IdleStateHandler::channelIdle(ChannelHandlerContext& ctx, const IdleStateEvent& event) {
  ctx.fireUserEventTriggered(event);
}

void IdleStateHandler::start(ChannelHandlerContext& ctx) {
  if (clock_ || stopped_) return;
  clock_ = ctx.executor();
  ctx_ = &ctx;
  for (const IdleState state : {kReaderIdle, kWriterIdle, kAllIdle}) {
    watch(state).lastActivity.store(clock_->now(), kRelaxed);
    if (watch(state).limit > 0s) schedule(ctx, state, watch(state).limit);
  }
}

void IdleStateHandler::stop() {
  stopped_ = true;
  ctx_ = nullptr;
  for (Watch& each : watches_) {
    if (each.timer) std::exchange(each.timer, {}).cancel();
  }
}

void IdleStateHandler::resetTimeout(IdleState direction) {
  assert(ctx_ == nullptr || ctx_->executor().inEventLoop());
  restart(direction);
}

void IdleStateHandler::restart(IdleState direction) {
  if (!clock_) return;
  const TimePoint now = clock_->now();
  for (const IdleState state : {direction, kAllIdle}) watch(state).lastActivity.store(now, kRelaxed);
}

void IdleStateHandler::noteActivity(IdleState direction) {
  restart(direction);
  for (const IdleState state : {direction, kAllIdle}) watch(state).first.store(true, kRelaxed);
}

void IdleStateHandler::schedule(ChannelHandlerContext& ctx, IdleState state, Duration delay) {
  watch(state).timer = internal::scheduleFor(ctx, [this, &ctx, state] { check(ctx, state); }, delay);
}

// Activity moves no timer. A timer finds out here that it has fired early, and is set again for the time that is left.
void IdleStateHandler::check(ChannelHandlerContext& ctx, IdleState state) {
  assert(ctx.executor().inEventLoop());
  if (stopped_ || !ctx.channel().isOpen()) return;
  Watch& due = watch(state);
  if (reading_ && state != kWriterIdle) return schedule(ctx, state, due.limit);
  const Duration idle = clock_->now() - due.lastActivity.load(kRelaxed);
  if (idle < due.limit) return schedule(ctx, state, due.limit - idle);

  schedule(ctx, state, due.limit);
  const bool first = due.first.exchange(false, kRelaxed);
  if (observeOutput_ && state != kReaderIdle) {
    const OutputState output = outputOf(ctx.channel());
    if (std::exchange(due.output, output) != output && !first) return;
  }
  try {
    channelIdle(ctx, IdleStateEvent(state, first));
  } catch (...) {
    ctx.fireExceptionCaught(Throwable::current());
  }
}

IdleStateHandler::OutputState IdleStateHandler::outputOf(Channel& channel) {
  ChannelOutboundBuffer* queue = channel.unsafe().outboundBuffer();
  if (queue == nullptr) return {};
  int32_t unsent = 0;
  if (const Message* current = channel.eventLoop().inEventLoop() ? queue->current() : nullptr) {
    if (const auto* composite = current->as<CompositeByteBuf>()) {
      unsent = composite->readableBytes();
    } else if (const auto* bytes = current->as<ByteBuf>()) {
      unsent = bytes->readableBytes();
    }
  }
  return {queue->totalPendingWriteBytes(), unsent};
}

}  // namespace netty
