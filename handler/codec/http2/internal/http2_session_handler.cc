#include "netty_cpp/handler/codec/http2/internal/http2_session_handler.h"

#include <cassert>

#include "netty_cpp/handler/codec/http2/internal/http2_session.h"
#include "netty_cpp/handler/codec/internal/joined_promise.h"
#include "netty_cpp/transport/bootstrap/graceful_close.h"
#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/channel_outbound_buffer.h"
#include "netty_cpp/transport/channel_shutdown_events.h"
#include "netty_cpp/transport/internal/handler_timer.h"
#include "netty_cpp/transport/internal/write_limit.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty::internal {
namespace {

// How long the last bytes of a failed connection may take to go.
constexpr std::chrono::seconds kLastWriteTimeout{3};
// How many frames and events a paused connection passes on for the sake of the window updates among them.
constexpr int32_t kMaxEventsInPause = 1024;
// The switch of ChannelOutboundBuffer::setUserDefinedWritability() that stands for the data in the session.
constexpr int32_t kBacklogSwitch = 31;

}  // namespace

Http2SessionHandler::Http2SessionHandler(const Http2Options& options)
    : session_(std::make_unique<Http2Session>(options)),
      gracefulShutdownTimeoutMillis_(options.gracefulShutdownTimeoutMillis),
      idleTimeout_(options.isServer ? options.idleTimeout : Duration()) {}

Http2SessionHandler::~Http2SessionHandler() = default;

void Http2SessionHandler::gracefulShutdownTimeoutMillis(InMillis<int64_t> millis) {
  gracefulShutdownTimeoutMillis_ = checkAtLeast<int64_t>(-1, millis, "gracefulShutdownTimeoutMillis");
}

void Http2SessionHandler::handlerAdded(ChannelHandlerContext& ctx) {
  session_->setChannelId(ctx.channel().id());
  // The codec's own frames are bounded by the flood guard, and the rest have been tested where they were written.
  ChannelHandlerContext::PassingWritesOn::always(ctx);
  startIdleWatch(ctx, idleTimeout_);
  send(ctx, Urgency::kWhileWritable);
}

void Http2SessionHandler::channelRegistered(ChannelHandlerContext& ctx) {
  startIdleWatch(ctx, idleTimeout_);
  ctx.fireChannelRegistered();
}

void Http2SessionHandler::channelUnregistered(ChannelHandlerContext& ctx) {
  stopIdleWatch();
  ctx.fireChannelUnregistered();
}

void Http2SessionHandler::channelInactive(ChannelHandlerContext& ctx) {
  end(ctx);
  ctx.fireChannelInactive();
}

void Http2SessionHandler::handlerRemoved(ChannelHandlerContext& ctx) { end(ctx); }

void Http2SessionHandler::end(ChannelHandlerContext& ctx) {
  outputEnded_ = hasEnded_ = true;
  stopIdleWatch();
  session_->abandon();
  mustRead_.release();
  if (clockTimer_) std::exchange(clockTimer_, {}).cancel();
  showBacklog(ctx);
  fireEvents(ctx);
  if (closeTimer_ || !closePromises_.empty()) closeNow(ctx);
}

void Http2SessionHandler::channelRead(ChannelHandlerContext& ctx, Message msg) {
  const ByteBuf* input = msg.as<ByteBuf>();
  if (input == nullptr) {
    ctx.fireChannelRead(std::move(msg));
    return;
  }
  reading_ = true;
  session_->receive(*input, ctx.executor().now());
  if (session_->hasFailed()) send(ctx, Urgency::kAtOnce);
  fireEvents(ctx);
}

void Http2SessionHandler::channelReadComplete(ChannelHandlerContext& ctx) {
  ctx.fireChannelReadComplete();
  const bool hadInput = std::exchange(reading_, false);
  send(ctx, Urgency::kWhileWritable);
  // No stream can ask the connection to read, yet every stream needs input, if only the window updates that let it
  // write.
  if (hadInput && !ctx.channel().config().isAutoRead()) ctx.read();
}

void Http2SessionHandler::channelWritabilityChanged(ChannelHandlerContext& ctx) {
  if (ctx.channel().isWritable()) flush(ctx);
  ctx.fireChannelWritabilityChanged();
}

void Http2SessionHandler::userEventTriggered(ChannelHandlerContext& ctx, Message event) {
  if (event.is<ChannelDrainEvent>()) {
    session_->drain(ctx.executor().now());
    flush(ctx);
  }
  ctx.fireUserEventTriggered(std::move(event));
}

void Http2SessionHandler::fail(ChannelHandlerContext& ctx, Http2Error error, Throwable cause) {
  session_->fail(error, std::move(cause));
  send(ctx, Urgency::kAtOnce);
}

void Http2SessionHandler::write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) {
  assert(ctx.executor().inEventLoop());
  // The frames before this message go first, since a program may write an empty buffer and close in its listener.
  writeOutput(ctx, Urgency::kAtOnce);
  ctx.write(std::move(msg), promise);
  fireEvents(ctx);
}

bool Http2SessionHandler::submit(ChannelHandlerContext& ctx, Http2Frame& frame, const ChannelPromise& promise) {
  assert(ctx.executor().inEventLoop());
  const bool isData = frame.is<Http2DataFrame>();
  if (!promise.setUncancellable() || (isData && !admitsData(ctx, promise))) return false;
  // A reset overtakes its stream's frames, so those that can go must go first.
  if (!isData && frame.is<Http2ResetFrame>()) writeOutput(ctx, Urgency::kWhileWritable);
  session_->write(frame, promise);
  if (isData) showBacklog(ctx);
  return true;
}

void Http2SessionHandler::writeAhead(ChannelHandlerContext& ctx) {
  if (!reading_ && !sending_) {
    writeOutput(ctx, Urgency::kWhileWritable);
    showBacklog(ctx);
  }
  fireEvents(ctx);
}

// Stream channels keep to this limit themselves.
bool Http2SessionHandler::admitsData(ChannelHandlerContext& ctx, const ChannelPromise& promise) {
  const int64_t queued = session_->queuedBytes();
  if (hasStreamChannels_ || queued < WriteLimit::kDefaultBytes) return true;
  const int64_t limit = ctx.channel().config().getMaxPendingWriteBytes();
  if (limit == 0 || queued < limit) return true;
  closeNow(ctx);
  promise.tryFailure(WriteBufferOverflowException(fmt::format(
      "{} bytes wait to be written, over the limit of {} (MAX_PENDING_WRITE_BYTES), so the connection is closed",
      queued, limit)));
  return false;
}

// Without stream channels, whoever writes has only the connection's writability to go by.
void Http2SessionHandler::showBacklog(ChannelHandlerContext& ctx) {
  if (hasStreamChannels_ && !isBacklogged_) return;
  const WriteBufferWaterMark marks = ctx.channel().config().getWriteBufferWaterMark();
  const int64_t queued = hasStreamChannels_ ? 0 : session_->queuedBytes();
  const bool isBacklogged = isBacklogged_ ? queued > 0 && queued >= marks.low() : queued > marks.high();
  if (std::exchange(isBacklogged_, isBacklogged) == isBacklogged) return;
  if (ChannelOutboundBuffer* buffer = ctx.channel().unsafe().outboundBuffer()) {
    buffer->setUserDefinedWritability(kBacklogSwitch, !isBacklogged);
  }
}

// A handler that makes the channel unwritable itself cannot go by the channel, so it counts its own unfinished writes.
bool Http2SessionHandler::hasRoom(ChannelHandlerContext& ctx) const {
  if (hasStreamChannels_) return ctx.channel().isWritable();
  return bytesInFlight_ <= ctx.channel().config().getWriteBufferWaterMark().high();
}

ChannelPromise Http2SessionHandler::countInFlight(ChannelHandlerContext& ctx, int32_t size) {
  bytesInFlight_ += size;
  return ctx.newPromise().addListener(ctx.pin([this, &ctx, size](const ChannelFuture&) {
    bytesInFlight_ -= size;
    if (awaitsRoom_ && !hasEnded_) Http2SessionHandler::flush(ctx);
  }));
}

// Only the peer's window updates let waiting data go, and whoever paused may be waiting for that very data to be sent.
// The pause of an earlier handler, such as a traffic shaper, ends by itself and is respected.
void Http2SessionHandler::readWhileDataWaits(ChannelHandlerContext& ctx) {
  mustRead_.release();  // The override is released first, since it would hide the pauses from the tests below.
  const bool waits = session_->queuedBytes() > 0 && !postponed_;
  const bool isPaused = waits && ctx.channel().isReadPaused();
  if (!isPaused) eventsInPause_ = 0;
  if (waits && (!isPaused || (eventsInPause_ < kMaxEventsInPause && ctx.isReadPausedDownstream()))) {
    mustRead_ = ctx.overrideReadPauses();
  }
}

void Http2SessionHandler::flush(ChannelHandlerContext& ctx) {
  if (!reading_) send(ctx, Urgency::kWhileWritable);
}

// Returns true if the writing stopped for lack of room.
bool Http2SessionHandler::writeOutput(ChannelHandlerContext& ctx, Urgency urgency) {
  while (!outputEnded_ && ctx.channel().isActive()) {
    awaitsRoom_ = urgency == Urgency::kWhileWritable && !hasRoom(ctx);
    if (awaitsRoom_) return true;
    std::optional<Http2Output::Batch> output = session_->takeOutput(ctx.alloc());
    if (!output) break;
    if (!hasStreamChannels_) output->promises.push_back(countInFlight(ctx, output->bytes.readableBytes()));
    ctx.write(std::move(output->bytes), promiseForAll(ctx, std::move(output->promises)));
  }
  return false;
}

// A flush that a listener or an event causes meanwhile becomes another round here, so the stack does not grow.
void Http2SessionHandler::send(ChannelHandlerContext& ctx, Urgency urgency) {
  if (urgency == Urgency::kAtOnce) writeOutput(ctx, urgency);
  sendAgain_ = true;
  if (std::exchange(sending_, true)) return;
  try {
    while (std::exchange(sendAgain_, false)) {
      const bool stopped = writeOutput(ctx, Urgency::kWhileWritable);
      if (ctx.channel().isActive()) ctx.flush();
      if (stopped && hasRoom(ctx)) sendAgain_ = true;
      showBacklog(ctx);
      fireEvents(ctx);
    }
  } catch (...) {
    sending_ = false;
    throw;
  }
  sending_ = false;
  readWhileDataWaits(ctx);
  watchClock(ctx);

  const bool isDrained = !closePromises_.empty() && !session_->hasStreams();
  if (outputEnded_ || postponed_ || !(isDrained || session_->hasFailed() || session_->isFinished())) return;
  writeOutput(ctx, Urgency::kAtOnce);
  outputEnded_ = true;
  if (session_->hasFailed()) {
    if (closeTimer_) closeTimer_.cancel();
    closeTimer_ = scheduleFor(ctx, [this, &ctx] { closeNow(ctx); }, kLastWriteTimeout);
  }
  session_->abandon();
  ctx.writeAndFlush(Unpooled::emptyBuffer()).addListener(ctx.pin([this, &ctx](const ChannelFuture& sent) {
    closeNow(ctx, sent.isSuccess() ? Closing::kGracefully : Closing::kAbruptly);
  }));
  fireEvents(ctx);
}

// A connection whose reads end between blocks of headers, as nearly all do, never has this timer.
void Http2SessionHandler::watchClock(ChannelHandlerContext& ctx) {
  if (!session_->waitsForPeer() || clockTimer_ || outputEnded_ || !ctx.channel().isRegistered()) return;
  const auto check = [this, &ctx] {
    clockTimer_ = {};
    session_->checkTime(ctx.executor().now(), !ctx.channel().isReadPaused());
    send(ctx, session_->hasFailed() ? Urgency::kAtOnce : Urgency::kWhileWritable);
  };
  clockTimer_ = scheduleFor(ctx, check, std::chrono::seconds(1));
}

bool Http2SessionHandler::isIdle(ChannelHandlerContext& ctx) {
  // A window that still moves after the last stream shows that the peer is reading a response out of the kernel.
  if (std::exchange(lastSendWindow_, session_->sendWindow()) != session_->sendWindow()) noteActivity();
  // An upgraded request cannot be answered before the client's preface, so it does not count as work.
  return (session_->awaitsPreface() || !session_->hasStreams()) && !session_->waitsForPeer() &&
         !ctx.channel().isReadPaused();
}

// Draining, unlike a single GOAWAY, still serves a request that the client has sent meanwhile.
void Http2SessionHandler::onIdle(ChannelHandlerContext& ctx) {
  session_->drain(ctx.executor().now());
  flush(ctx);
}

void Http2SessionHandler::continueNextTurn(ChannelHandlerContext& ctx, std::function<void()> rest) {
  assert(firing_ && !postponed_);
  postponed_ = std::make_unique<Postponed>(Postponed{std::move(rest), hasEnded_ ? ReadPause() : ctx.pauseReading()});
  if (hasEnded_) return;
  runNextTurn(ctx, [this, &ctx] {
    if (!postponed_) return;
    postponed_->isDue = reading_ = true;
    fireEvents(ctx);
    Http2SessionHandler::channelReadComplete(ctx);
  });
}

// Returns whether the later events may go on.
bool Http2SessionHandler::finishPostponed() {
  while (postponed_ && (postponed_->isDue || hasEnded_)) std::exchange(postponed_, nullptr)->rest();
  return !postponed_;
}

void Http2SessionHandler::fireEvents(ChannelHandlerContext& ctx) {
  if (std::exchange(firing_, true)) return;
  while (!postponed_ || finishPostponed()) {
    std::optional<Http2Event> event = session_->nextEvent();
    if (!event) break;
    if (mustRead_) ++eventsInPause_;
    try {
      if (auto* frame = std::get_if<Ref<Http2Frame>>(&*event)) {
        takeFrame(ctx, std::move(*frame));
      } else if (auto* change = std::get_if<Http2FrameStreamEvent>(&*event)) {
        noteActivity();
        takeStreamEvent(ctx, std::move(*change));
      } else if (const auto* write = std::get_if<Http2FailedWrite>(&*event)) {
        refuseLateWrite(write->promise, write->cause);
      } else if (const auto* notice = std::get_if<Ref<Http2Notice>>(&*event)) {
        takeNotice(ctx, **notice);
      } else {
        takeFailure(ctx, std::get<Throwable>(*event));
      }
    } catch (...) {
      ctx.fireExceptionCaught(Throwable::current());  // A later handler's executor has shut down.
    }
  }
  firing_ = false;
  if (hasEnded_) takeEnd();
}

void Http2SessionHandler::close(ChannelHandlerContext& ctx, const ChannelPromise& promise) {
  if (!promise.setUncancellable()) return;
  closePromises_.push_back(promise);
  if (!ctx.channel().isActive()) return closeNow(ctx);
  const bool isDecoupled = session_->state().options.decoupleCloseAndGoAway;
  if (!isDecoupled) session_->goAway();
  if (gracefulShutdownTimeoutMillis_ == 0 || isDecoupled) {
    writeOutput(ctx, Urgency::kAtOnce);
    ctx.flush();
    return closeNow(ctx, Closing::kGracefully);
  }
  if (gracefulShutdownTimeoutMillis_ > 0 && !closeTimer_) {
    closeTimer_ =
        scheduleFor(ctx, [this, &ctx] { closeNow(ctx); }, std::chrono::milliseconds(gracefulShutdownTimeoutMillis_));
  }
  send(ctx, Urgency::kWhileWritable);
}

void Http2SessionHandler::closeNow(ChannelHandlerContext& ctx, Closing manner) {
  outputEnded_ = true;
  if (closeTimer_) std::exchange(closeTimer_, {}).cancel();
  const ChannelPromise promise = promiseForAll(ctx, std::exchange(closePromises_, {}));
  if (manner == Closing::kAbruptly) return void(ctx.close(promise));
  // The peer goes on sending window updates, which would draw a reset that destroys the last responses and the GOAWAY.
  closeGracefullyFrom(ctx, promise);
  if (!ctx.channel().isActive()) return;
  // The streams do not wait while the connection lingers.
  session_->abandon();
  fireEvents(ctx);
}

}  // namespace netty::internal
