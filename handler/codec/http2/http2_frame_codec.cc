#include "netty_cpp/handler/codec/http2/http2_frame_codec.h"

#include <cassert>

#include "netty_cpp/handler/codec/http2/http2_multiplex_handler.h"
#include "netty_cpp/handler/codec/http2/internal/http2_session.h"
#include "netty_cpp/handler/codec/internal/joined_promise.h"
#include "netty_cpp/transport/bootstrap/graceful_close.h"
#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/channel_shutdown_events.h"
#include "netty_cpp/transport/internal/handler_timer.h"
#include "netty_cpp/transport/internal/write_limit.h"
#include "netty_cpp/util/format.h"

namespace netty {
namespace {

using internal::Http2Session;

// How long the last bytes of a failed connection may take to go.
constexpr std::chrono::seconds kLastWriteTimeout{3};
// How many frames and events a paused connection passes on for the sake of the window updates among them.
constexpr int32_t kMaxEventsInPause = 1024;

}  // namespace

Http2FrameCodec::Http2FrameCodec(const internal::Http2Options& options)
    : session_(std::make_unique<Http2Session>(options)),
      gracefulShutdownTimeoutMillis_(options.gracefulShutdownTimeoutMillis),
      idleTimeout_(options.isServer ? options.idleTimeout : Duration()),
      isServer_(options.isServer) {}

Http2FrameCodec::~Http2FrameCodec() = default;

Ref<Http2FrameStream> Http2FrameCodec::newStream() const { return session_->newStream(); }

int64_t Http2FrameCodec::maxConcurrentStreams() const { return session_->maxConcurrentStreams(); }

void Http2FrameCodec::handlerAdded(ChannelHandlerContext& ctx) {
  session_->setChannelId(ctx.channel().id());
  // The codec's own frames are bounded by the flood guard, and the rest have been tested where they were written.
  ChannelHandlerContext::PassingWritesOn::always(ctx);
  startIdleWatch(ctx, idleTimeout_);
  send(ctx, Urgency::kWhileWritable);
}

void Http2FrameCodec::channelRegistered(ChannelHandlerContext& ctx) {
  startIdleWatch(ctx, idleTimeout_);
  ctx.fireChannelRegistered();
}

void Http2FrameCodec::channelUnregistered(ChannelHandlerContext& ctx) {
  stopIdleWatch();
  ctx.fireChannelUnregistered();
}

void Http2FrameCodec::channelActive(ChannelHandlerContext& ctx) {
  send(ctx, Urgency::kWhileWritable);
  ctx.fireChannelActive();
}

void Http2FrameCodec::channelInactive(ChannelHandlerContext& ctx) {
  end(ctx);
  ctx.fireChannelInactive();
}

void Http2FrameCodec::handlerRemoved(ChannelHandlerContext& ctx) { end(ctx); }

void Http2FrameCodec::end(ChannelHandlerContext& ctx) {
  outputEnded_ = true;
  stopIdleWatch();
  session_->abandon();
  mustRead_.release();
  if (clockTimer_) std::exchange(clockTimer_, {}).cancel();
  fireEvents(ctx);
  if (closeTimer_ || !closePromises_.empty()) closeNow(ctx);
}

void Http2FrameCodec::channelRead(ChannelHandlerContext& ctx, Message msg) {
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

void Http2FrameCodec::channelReadComplete(ChannelHandlerContext& ctx) {
  ctx.fireChannelReadComplete();
  const bool hadInput = std::exchange(reading_, false);
  send(ctx, Urgency::kWhileWritable);
  // No stream can ask the connection to read, yet every stream needs input, if only the window updates that let it
  // write.
  if (hadInput && !ctx.channel().config().isAutoRead()) ctx.read();
}

void Http2FrameCodec::channelWritabilityChanged(ChannelHandlerContext& ctx) {
  if (ctx.channel().isWritable()) flush(ctx);
  ctx.fireChannelWritabilityChanged();
}

void Http2FrameCodec::userEventTriggered(ChannelHandlerContext& ctx, Message event) {
  if (event.is<ChannelDrainEvent>()) {
    session_->drain(ctx.executor().now());
    flush(ctx);
  }
  ctx.fireUserEventTriggered(std::move(event));
}

// An earlier handler ends the connection with an error code by raising an Http2Exception.
void Http2FrameCodec::exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) {
  const Throwable embedded = internal::embeddedHttp2Exception(cause);
  if (!embedded || embedded.is<Http2FrameStreamException>() || cause.is<Http2MultiplexActiveStreamsException>() ||
      session_->hasFailed()) {
    return void(ctx.fireExceptionCaught(cause));
  }
  session_->fail(embedded.as<Http2Exception>()->error(), cause);
  send(ctx, Urgency::kAtOnce);
}

void Http2FrameCodec::write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) {
  assert(ctx.executor().inEventLoop());
  auto* frame = msg.as<Http2Frame>();
  if (frame == nullptr) {
    // The frames before this message go first, since a program may write an empty buffer and close in its listener.
    writeOutput(ctx, Urgency::kAtOnce);
    ctx.write(std::move(msg), promise);
  } else if (promise.setUncancellable() && (!frame->is<Http2DataFrame>() || admitsData(ctx, promise))) {
    // A reset overtakes its stream's frames, so those that can go must go first.
    if (frame->is<Http2ResetFrame>()) writeOutput(ctx, Urgency::kWhileWritable);
    session_->write(*frame, promise);
  }
  fireEvents(ctx);
}

// The session's data cannot count against the connection's water marks, or one stalled stream would stop the others.
// Stream channels count it themselves. For a program that has none, this keeps the connection's limit.
bool Http2FrameCodec::admitsData(ChannelHandlerContext& ctx, const ChannelPromise& promise) {
  const int64_t queued = session_->queuedBytes();
  if (queued < internal::WriteLimit::kDefaultBytes) return true;
  const int64_t limit = ctx.channel().config().getMaxPendingWriteBytes();
  if (limit == 0 || queued < limit || ctx.pipeline().get<Http2MultiplexHandler>()) return true;
  closeNow(ctx);
  promise.tryFailure(WriteBufferOverflowException(fmt::format(
      "{} bytes wait to be written, over the limit of {} (MAX_PENDING_WRITE_BYTES), so the connection is closed",
      queued, limit)));
  return false;
}

// Only the peer's window updates let waiting data go, and whoever paused may be waiting for that very data to be sent.
// The pause of an earlier handler, such as a traffic shaper, ends by itself and is respected.
void Http2FrameCodec::readWhileDataWaits(ChannelHandlerContext& ctx) {
  mustRead_.release();  // The override is released first, since it would hide the pauses from the tests below.
  const bool waits = session_->queuedBytes() > 0;
  const bool isPaused = waits && ctx.channel().isReadPaused();
  if (!isPaused) eventsInPause_ = 0;
  if (waits && (!isPaused || (eventsInPause_ < kMaxEventsInPause && ctx.isReadPausedDownstream()))) {
    mustRead_ = ctx.overrideReadPauses();
  }
}

void Http2FrameCodec::flush(ChannelHandlerContext& ctx) {
  if (!reading_) send(ctx, Urgency::kWhileWritable);
}

// Returns true if the writing stopped because the channel is unwritable.
bool Http2FrameCodec::writeOutput(ChannelHandlerContext& ctx, Urgency urgency) {
  while (!outputEnded_ && ctx.channel().isActive()) {
    if (urgency == Urgency::kWhileWritable && !ctx.channel().isWritable()) return true;
    std::optional<internal::Http2Output::Batch> output = session_->takeOutput(ctx.alloc());
    if (!output) break;
    ctx.write(std::move(output->bytes), internal::promiseForAll(ctx, std::move(output->promises)));
  }
  return false;
}

// A flush that a listener or an event causes meanwhile becomes another round here, so the stack does not grow.
void Http2FrameCodec::send(ChannelHandlerContext& ctx, Urgency urgency) {
  if (urgency == Urgency::kAtOnce) writeOutput(ctx, urgency);
  sendAgain_ = true;
  if (std::exchange(sending_, true)) return;
  try {
    while (std::exchange(sendAgain_, false)) {
      const bool stopped = writeOutput(ctx, Urgency::kWhileWritable);
      if (ctx.channel().isActive()) ctx.flush();
      if (stopped && ctx.channel().isWritable()) sendAgain_ = true;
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
  if (outputEnded_ || !(isDrained || session_->hasFailed() || session_->isFinished())) return;
  writeOutput(ctx, Urgency::kAtOnce);
  outputEnded_ = true;
  if (session_->hasFailed()) {
    if (closeTimer_) closeTimer_.cancel();
    closeTimer_ = internal::scheduleFor(ctx, [this, &ctx] { closeNow(ctx); }, kLastWriteTimeout);
  }
  session_->abandon();
  ctx.writeAndFlush(Unpooled::emptyBuffer()).addListener(ctx.pin([this, &ctx](const ChannelFuture& sent) {
    closeNow(ctx, sent.isSuccess() ? Closing::kGracefully : Closing::kAbruptly);
  }));
  fireEvents(ctx);
}

// A connection whose reads end between blocks of headers, as nearly all do, never has this timer.
void Http2FrameCodec::watchClock(ChannelHandlerContext& ctx) {
  if (!session_->waitsForPeer() || clockTimer_ || outputEnded_ || !ctx.channel().isRegistered()) return;
  const auto check = [this, &ctx] {
    clockTimer_ = {};
    session_->checkTime(ctx.executor().now(), !ctx.channel().isReadPaused());
    send(ctx, session_->hasFailed() ? Urgency::kAtOnce : Urgency::kWhileWritable);
  };
  clockTimer_ = internal::scheduleFor(ctx, check, std::chrono::seconds(1));
}

bool Http2FrameCodec::isIdle(ChannelHandlerContext& ctx) {
  // A window that still moves after the last stream shows that the peer is reading a response out of the kernel.
  if (std::exchange(lastSendWindow_, session_->sendWindow()) != session_->sendWindow()) noteActivity();
  return !session_->hasStreams() && !session_->waitsForPeer() && !ctx.channel().isReadPaused();
}

// Draining, unlike a single GOAWAY, still serves a request that the client has sent meanwhile.
void Http2FrameCodec::onIdle(ChannelHandlerContext& ctx) {
  session_->drain(ctx.executor().now());
  flush(ctx);
}

void Http2FrameCodec::fireEvents(ChannelHandlerContext& ctx) {
  if (std::exchange(firing_, true)) return;
  while (std::optional<internal::Http2Event> event = session_->nextEvent()) {
    if (mustRead_) ++eventsInPause_;
    try {
      if (auto* frame = std::get_if<Ref<Http2Frame>>(&*event)) {
        ctx.fireChannelRead(std::move(*frame));
      } else if (auto* change = std::get_if<Http2FrameStreamEvent>(&*event)) {
        noteActivity();
        ctx.fireUserEventTriggered(std::move(*change));
      } else if (const auto* write = std::get_if<internal::Http2FailedWrite>(&*event)) {
        internal::refuseLateWrite(write->promise, write->cause);
      } else {
        ctx.fireExceptionCaught(std::get<Throwable>(*event));
      }
    } catch (...) {
      ctx.fireExceptionCaught(Throwable::current());  // A later handler's executor has shut down.
    }
  }
  firing_ = false;
}

void Http2FrameCodec::close(ChannelHandlerContext& ctx, const ChannelPromise& promise) {
  if (!promise.setUncancellable()) return;
  closePromises_.push_back(promise);
  if (!ctx.channel().isActive()) return closeNow(ctx);
  session_->goAway();
  if (gracefulShutdownTimeoutMillis_ == 0) {
    writeOutput(ctx, Urgency::kAtOnce);
    ctx.flush();
    return closeNow(ctx, Closing::kGracefully);
  }
  if (gracefulShutdownTimeoutMillis_ > 0 && !closeTimer_) {
    closeTimer_ = internal::scheduleFor(
        ctx, [this, &ctx] { closeNow(ctx); }, std::chrono::milliseconds(gracefulShutdownTimeoutMillis_));
  }
  send(ctx, Urgency::kWhileWritable);
}

void Http2FrameCodec::closeNow(ChannelHandlerContext& ctx, Closing manner) {
  outputEnded_ = true;
  if (closeTimer_) std::exchange(closeTimer_, {}).cancel();
  const ChannelPromise promise = internal::promiseForAll(ctx, std::exchange(closePromises_, {}));
  if (manner == Closing::kAbruptly) return void(ctx.close(promise));
  // The peer goes on sending window updates, which would draw a reset that destroys the last responses and the GOAWAY.
  internal::closeGracefullyFrom(ctx, promise);
  if (!ctx.channel().isActive()) return;
  // The streams do not wait while the connection lingers.
  session_->abandon();
  fireEvents(ctx);
}

}  // namespace netty
