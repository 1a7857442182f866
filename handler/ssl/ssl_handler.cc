#include "netty_cpp/handler/ssl/ssl_handler.h"

#include <cassert>

#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/concurrent/global_event_executor.h"
#include "netty_cpp/concurrent/promise_notifier.h"
#include "netty_cpp/handler/codec/internal/await_at_most.h"
#include "netty_cpp/handler/ssl/internal/open_ssl_engine.h"
#include "netty_cpp/handler/ssl/internal/tls_record.h"
#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/internal/handler_timer.h"

namespace netty {
namespace {

using internal::TlsRecord;

// A future that is handed out before its handler knows its executor.
class LateBoundState final : public internal::TypedState<Ref<Channel>> {
 public:
  static Promise<Ref<Channel>> newPromise() {
    return Promise<Ref<Channel>>(internal::PromiseHandle::adopt(new LateBoundState));
  }

  static void bind(const Promise<Ref<Channel>>& promise, EventExecutor& executor) {
    auto& state = static_cast<LateBoundState&>(*promise.state());
    state.owned_ = executor;
    state.executor_.store(&executor, std::memory_order_release);
  }

  EventExecutor& executor() const override {
    EventExecutor* bound = executor_.load(std::memory_order_acquire);
    return bound != nullptr ? *bound : GlobalEventExecutor::instance();
  }

 private:
  LateBoundState() { setUncancellable(); }
  // An event has told the pipeline of the failure, and peers must not be able to fill the log.
  void reportUnobserved(const Throwable&) noexcept override {}

  Ref<EventExecutor> owned_;
  std::atomic<EventExecutor*> executor_ = nullptr;
};

Duration checkTimeout(Duration timeout) {
  if (timeout < Duration()) throw IllegalArgumentException("a timeout must not be negative");
  return timeout;
}

// Runs a step of close() when the future is done, which may be at once. A timeout of zero means no limit.
template <class AnyFuture, class Action>
void awaitInClose(ChannelHandlerContext& ctx, const AnyFuture& future, Duration timeout, Action action) {
  if (future.isDone()) return action();
  internal::awaitAtMost(ctx, future, timeout > Duration() ? std::optional(timeout) : std::nullopt, std::move(action));
}

}  // namespace

SslHandler::SslHandler(std::unique_ptr<internal::OpenSslEngine> engine, bool startTls)
    : engine_(std::move(engine)),
      handshake_(LateBoundState::newPromise()),
      inboundClosed_(LateBoundState::newPromise()),
      writer_(*engine_, [this](ChannelHandlerContext& ctx, const Throwable& cause) { fail(ctx, cause); }),
      plainFlushPending_(startTls) {}

SslHandler::~SslHandler() = default;

bool SslHandler::isEncrypted(const ByteBuf& buffer) {
  if (buffer.readableBytes() < TlsRecord::kHeaderSize) throw IllegalArgumentException("it takes five bytes to tell");
  return TlsRecord::canStartWith(buffer.readableSpan());
}

const SSLEngine& SslHandler::engine() const { return *engine_; }
SSLEngine& SslHandler::engine() { return *engine_; }

void SslHandler::setHandshakeTimeout(Duration timeout) { handshakeTimeout_ = checkTimeout(timeout); }
void SslHandler::setCloseNotifyFlushTimeout(Duration timeout) { closeNotifyFlushTimeout_ = checkTimeout(timeout); }
void SslHandler::setCloseNotifyReadTimeout(Duration timeout) { closeNotifyReadTimeout_ = checkTimeout(timeout); }

void SslHandler::handlerAdded(ChannelHandlerContext& ctx) {
  LateBoundState::bind(handshake_, ctx.executor());
  LateBoundState::bind(inboundClosed_, ctx.executor());
  context_.set(ctx);
  ChannelHandlerContext::PassingWritesOn::always(ctx);
  if (!ctx.channel().isActive()) return;
  // With StartTLS, the wait for the go-ahead counts as a part of the handshake.
  plainFlushPending_ ? startTimer(ctx) : startHandshake(ctx);
}

void SslHandler::channelActive(ChannelHandlerContext& ctx) {
  startHandshake(ctx);
  ctx.fireChannelActive();
}

void SslHandler::startHandshake(ChannelHandlerContext& ctx) {
  if (plainFlushPending_ || failed_ || std::exchange(started_, true)) return;
  try {
    startTimer(ctx);
    mustRead_ = ctx.overrideReadPauses();
    engine_->beginHandshake();
  } catch (...) {
    return fail(ctx, Throwable::current());
  }
  writer_.writeEngineOutput(ctx);
  writer_.flushIfNeeded(ctx);
  if (!ctx.channel().config().isAutoRead()) ctx.read();
}

void SslHandler::startTimer(ChannelHandlerContext& ctx) {
  const Duration timeout = handshakeTimeout_;
  if (handshakeTimer_ || timeout == Duration()) return;
  auto expire = [this, &ctx, timeout] {
    assert(ctx.executor().inEventLoop());
    if (!handshakeTimer_) return;
    const auto millis = std::chrono::ceil<std::chrono::milliseconds>(std::chrono::nanoseconds(timeout)).count();
    fail(ctx, SslHandshakeTimeoutException("the handshake took more than " + std::to_string(millis) + " ms"));
  };
  handshakeTimer_ = internal::scheduleFor(ctx, expire, timeout);
}

// Each call decrypts one record, so that the plain text of earlier records is delivered before this record's events.
void SslHandler::decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) {
  // With StartTLS, the first flush is the go-ahead and is not encrypted. If the peer begins its handshake without
  // waiting for the go-ahead, the first flush may hold a secret instead, so it must be encrypted after all.
  plainFlushPending_ = false;
  startHandshake(ctx);
  if (failed_ || engine_->isInboundDone()) {
    in.skipBytes(in.readableBytes());
    return;
  }
  if (engine_->awaitsVerdict()) return;
  try {
    const std::span<const std::byte> record = TlsRecord::first(in.readableSpan());
    if (record.empty()) return;
    ByteBuf plainText = engine_->unwrap(record);
    in.skipBytes(static_cast<int32_t>(record.size()));
    if (plainText.isReadable()) out.add(std::move(plainText));
  } catch (...) {
    const Throwable cause = Throwable::current();
    in.skipBytes(in.readableBytes());
    fail(ctx, cause);
    cause.rethrow();
  }
  engine_->awaitsVerdict() ? askForVerdict(ctx) : afterRecord(ctx);
}

void SslHandler::askForVerdict(ChannelHandlerContext& ctx) {
  const Promise<bool> verdict = verdict_ = ctx.executor().newPromise<bool>();
  try {
    engine_->context().trustCallback()(engine_->trustQuery(), verdict);
  } catch (...) {
    // The exception counts even if the callback has already said yes.
    return heedVerdict(ctx, ctx.executor().newFailedFuture<bool>(Throwable::current()));
  }
  if (verdict.isDone()) return heedVerdict(ctx, verdict);
  // Nothing decodes the peer's records meanwhile, so they have to wait in the kernel.
  mustRead_.release();
  verdictPause_ = ctx.pauseReading();
  verdict.addListener(ctx.pin([this, &ctx](const Future<bool>& done) {
    if (failed_) return;
    try {
      heedVerdict(ctx, done);
      if (removed_) return;
      channelRead(ctx, Unpooled::emptyBuffer());
      channelReadComplete(ctx);
    } catch (...) {
      ctx.fireExceptionCaught(Throwable::current());
    }
  }));
}

// Throws if the peer is refused.
void SslHandler::heedVerdict(ChannelHandlerContext& ctx, const Future<bool>& verdict) {
  if (failed_) return;
  try {
    if (!verdict.isSuccess()) throw SSLHandshakeException("the trust callback failed", verdict.cause());
    if (!verdict.get()) throw SSLHandshakeException("the trust callback refused the peer's certificate");
    engine_->acceptPeer();
  } catch (...) {
    const Throwable cause = Throwable::current();
    fail(ctx, cause);
    throw DecoderException(cause);
  }
  afterRecord(ctx);
}

void SslHandler::afterRecord(ChannelHandlerContext& ctx) {
  // What this writes is flushed when the read is complete, so that one system call answers all of its records.
  const bool endsHandshake = engine_->isEstablished() && !handshake_.isDone();
  writer_.writeEngineOutput(ctx, /*isTicket=*/endsHandshake && engine_->endsHandshakeWithTicket());
  if (endsHandshake && !handshake_.isDone()) onEstablished(ctx);
  writer_.writeFlushed(ctx);
  if (engine_->isInboundDone()) {
    // The answer comes first, so that the peer gets it even if the event's handler removes this one.
    if (!engine_->allowsHalfClosure()) writer_.sendCloseNotify(ctx);
    endInbound(ctx, {});
  }
}

void SslHandler::onEstablished(ChannelHandlerContext& ctx) {
  endHandshake(ctx, {});
  // Programs for Netty count on the end of the handshake to send what they have written without a flush.
  writer_.markFlushed();
  // The handshake's input has used up any read that a later handler asked for.
  if (!ctx.channel().config().isAutoRead()) ctx.read();
}

void SslHandler::channelReadComplete(ChannelHandlerContext& ctx) {
  // A request often comes with the end of the handshake, and then the flush of its answer sends the ticket too.
  if (!writer_.hasOnlyTicketUnflushed()) writer_.flushIfNeeded(ctx);
  ByteToMessageDecoder::channelReadComplete(ctx);
  if (writer_.hasOnlyTicketUnflushed()) writer_.flushIfNeeded(ctx);
}

// The input has ended, or the channel has closed.
void SslHandler::decodeLast(ChannelHandlerContext& ctx, ByteBuf& /*in*/, MessageList& out) {
  while (!out.isEmpty()) ctx.fireChannelRead(out.poll());
  if (!handshake_.isDone()) fail(ctx, ClosedChannelException("the connection ended during the TLS handshake"));
  if (!ctx.channel().isActive() && handshake_.isSuccess()) {
    writer_.stop();
    writer_.refuseNewAndQueuedWrites(ClosedChannelException("the channel is closed"));
  }
  endInbound(ctx, ClosedChannelException("the connection ended without close_notify"));
}

void SslHandler::handlerRemoved0(ChannelHandlerContext& ctx) {
  failed_ = removed_ = true;
  writer_.stop();
  context_.keep();
  for (; uncountedRefs_ > 0; --uncountedRefs_) internal::RefAccess::retain(ctx.channel());
  Throwable cause = ClosedChannelException("the channel is closed");
  if (ctx.channel().isOpen()) {
    constexpr const char* kWhy = "the SslHandler was removed";
    cause = handshake_.isDone() ? Throwable(SSLException(kWhy)) : Throwable(SSLHandshakeException(kWhy));
    writer_.refuseNewAndQueuedWrites(ChannelException(kWhy));
    writer_.flushIfNeeded(ctx);
  }
  endHandshake(ctx, cause);
  if (!ctx.channel().isOpen()) writer_.refuseNewAndQueuedWrites(cause);
  endInbound(ctx, cause);
}

void SslHandler::exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) {
  // A peer that has sent close_notify need not wait for ours, and then its kernel answers with a reset.
  if (engine_->isInboundDone() && internal::isConnectionEnd(cause)) {
    ctx.close();
  } else {
    ctx.fireExceptionCaught(cause);
  }
}

void SslHandler::endHandshake(ChannelHandlerContext& ctx, const Throwable& cause) {
  if (handshakeTimer_) std::exchange(handshakeTimer_, {}).cancel();
  mustRead_.release();
  verdictPause_.release();
  if (verdict_) std::exchange(verdict_, {}).cancel();
  if (complete(ctx, handshake_, cause)) ctx.fireUserEventTriggered(SslHandshakeCompletionEvent(cause));
}

void SslHandler::endInbound(ChannelHandlerContext& ctx, const Throwable& cause) {
  if (complete(ctx, inboundClosed_, cause)) ctx.fireUserEventTriggered(SslCloseCompletionEvent(cause));
}

// The channel owns this handler, which owns the futures, whose value is the channel. So that a deregistered channel
// still closes when it is dropped, those Refs are not counted while this handler is in its pipeline. The channel cannot
// be destroyed before it has removed its handlers.
bool SslHandler::complete(ChannelHandlerContext& ctx, const Promise<Ref<Channel>>& promise, const Throwable& cause) {
  if (cause) return promise.tryFailure(cause);
  if (!promise.trySuccess(Ref(ctx.channel()))) return false;
  if (!removed_) {
    ++uncountedRefs_;
    internal::RefAccess::release(ctx.channel());
  }
  return true;
}

void SslHandler::fail(ChannelHandlerContext& ctx, const Throwable& cause) {
  if (std::exchange(failed_, true)) return;
  writer_.stop();
  writer_.refuseNewWrites(cause);
  writer_.writeEngineOutput(ctx);  // The output is an alert for the peer.
  writer_.flushIfNeeded(ctx);
  endHandshake(ctx, cause);
  writer_.refuseNewAndQueuedWrites(cause);
  ctx.close();
}

void SslHandler::write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) {
  writer_.write(ctx, std::move(msg), promise);
}

void SslHandler::flush(ChannelHandlerContext& ctx) {
  writer_.markFlushed();
  if (std::exchange(plainFlushPending_, false)) {
    writer_.sendUnencrypted(ctx);
    if (ctx.channel().isActive()) startHandshake(ctx);
  } else {
    writer_.sendFlushed(ctx);
  }
}

ChannelFuture SslHandler::closeOutbound() {
  const Ref<ChannelHandlerContext> ctx = context_.lock();
  if (!ctx) throw IllegalStateException("the SslHandler is not in a pipeline yet");
  const ChannelPromise result = ctx->newPromise();
  auto send = [self = Ref(*this), ctx, result] {
    if (self->removed_) return void(result.tryFailure(IllegalStateException("the SslHandler was removed")));
    self->writer_.sendCloseNotify(*ctx).addListener(make<PromiseNotifier<>>(false, result));
  };
  EventExecutor& executor = ctx->executor();
  executor.inEventLoop() ? send() : executor.execute(std::move(send));
  return result;
}

void SslHandler::close(ChannelHandlerContext& ctx, const ChannelPromise& promise) {
  if (!promise.setUncancellable()) return;
  if (!ctx.channel().isActive() || failed_) {
    ctx.close(promise);
    return;
  }
  if (std::exchange(closing_, true)) {
    inboundClosed_.addListener([closed = ctx.channel().closeFuture(), promise](const Future<Ref<Channel>>&) {
      closed.addListener(make<PromiseNotifier<>>(false, promise));
    });
    return;
  }
  // A server that refuses StartTLS after all may leave its answer for close() to flush.
  if (std::exchange(plainFlushPending_, false)) {
    writer_.markFlushed();
    writer_.sendUnencrypted(ctx);
  }

  const ChannelFuture sent = writer_.sendCloseNotify(ctx);
  auto closeChannel = [context = Ref(ctx), promise] {
    context->close().addListener(make<PromiseNotifier<>>(false, promise));
  };
  awaitInClose(ctx, sent, closeNotifyFlushTimeout_, [self = Ref(*this), &ctx, sent, closeChannel] {
    const Duration timeout = self->closeNotifyReadTimeout_;
    if (timeout == Duration() || !sent.isSuccess()) return closeChannel();
    self->mustRead_ = ctx.overrideReadPauses();
    ctx.read();
    awaitInClose(ctx, self->sslCloseFuture(), timeout, closeChannel);
  });
}

// A TLS connection cannot be taken up again, so this closes the channel.
void SslHandler::disconnect(ChannelHandlerContext& ctx, const ChannelPromise& promise) {
  ctx.channel().isActive() ? close(ctx, promise) : void(ctx.disconnect(promise));
}

}  // namespace netty
