#include "netty_cpp/handler/ssl/sni_handler.h"

#include <cassert>

#include "netty_cpp/handler/ssl/internal/tls_record.h"
#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/internal/handler_timer.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {
namespace {

SniHandler::AsyncMapping answeringAtOnce(SniHandler::Mapping mapping) {
  if (!mapping) return nullptr;
  return [mapping = std::move(mapping)](const std::string& hostname, const Promise<Ref<SslContext>>& promise) {
    promise.setSuccess(mapping(hostname));
  };
}

}  // namespace

SniHandler::SniHandler(Mapping mapping, int32_t maxClientHelloLength, Duration handshakeTimeout)
    : SniHandler(answeringAtOnce(std::move(mapping)), maxClientHelloLength, handshakeTimeout) {}

SniHandler::SniHandler(AsyncMapping mapping, int32_t maxClientHelloLength, Duration handshakeTimeout)
    : mapping_(std::move(mapping)),
      timeout_(handshakeTimeout),
      reader_(internal::checkAtLeast(1, maxClientHelloLength, "maxClientHelloLength")) {
  if (!mapping_) throw NullPointerException("the mapping is null");
  if (timeout_ < Duration()) throw IllegalArgumentException("the timeout must not be negative");
}

Ref<SslHandler> SniHandler::newSslHandler(SslContext& context, ByteBufAllocator& alloc) {
  Ref<SslHandler> handler = context.newHandler(alloc);
  handler->setHandshakeTimeout(timeout_);
  return handler;
}

void SniHandler::handlerAdded(ChannelHandlerContext& ctx) {
  if (ctx.channel().isActive()) start(ctx);
}

void SniHandler::channelActive(ChannelHandlerContext& ctx) {
  start(ctx);
  ctx.fireChannelActive();
}

void SniHandler::start(ChannelHandlerContext& ctx) {
  if (state_ != State::kInactive) return;
  state_ = State::kReading;
  mustRead_ = ctx.overrideReadPauses();
  if (timeout_ > Duration()) {
    auto expire = [this, &ctx] {
      assert(ctx.executor().inEventLoop());
      fail(ctx, SslHandshakeTimeoutException(state_ == State::kReading ? "the ClientHello did not come in time"
                                                                       : "the mapping did not answer in time"));
    };
    timer_ = internal::scheduleFor(ctx, expire, timeout_);
  }
  if (!ctx.channel().config().isAutoRead()) ctx.read();
}

void SniHandler::write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) {
  if (failure_) {
    internal::refuseLateWrite(promise, failure_);
  } else {
    queue_.add(ctx, std::move(msg), promise);
  }
}

void SniHandler::flush(ChannelHandlerContext& /*ctx*/) { queue_.markFlushed(); }

// Consumes nothing: the SslHandler gets every byte when it takes this one's place.
void SniHandler::decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& /*out*/) {
  start(ctx);
  try {
    if (state_ == State::kReading) {
      std::optional<std::string> name = reader_.read(in.readableSpan());
      if (!name) return;
      hostname_ = *std::move(name);
      state_ = State::kMapping;
      // A client waits for the answer to its hello, except for a little early data.
      setMaxBufferedBytes(in.readableBytes() + 4 * internal::TlsRecord::kMaxPlainText);
      const Promise<Ref<SslContext>> mapped = ctx.executor().newPromise<Ref<SslContext>>();
      mapped.addListener(ctx.pin([this, &ctx](const Future<Ref<SslContext>>& future) { onMapped(ctx, future); }));
      mapping_(hostname_, mapped);
    } else if (state_ == State::kMapping && in.readableBytes() > maxBufferedBytes()) {
      // The base class would drop the hello, and leave the handshake to wait for it.
      throw SSLHandshakeException("the client sent too much before its hello was answered");
    }
  } catch (...) {
    const Throwable cause = Throwable::current();
    in.skipBytes(in.readableBytes());
    fail(ctx, cause);
    cause.rethrow();
  }
  if (failure_) in.skipBytes(in.readableBytes());
}

void SniHandler::onMapped(ChannelHandlerContext& ctx, const Future<Ref<SslContext>>& mapped) {
  if (state_ != State::kMapping) return;
  Ref<SslHandler> handler;
  try {
    context_ = mapped.get();
    if (!context_) throw SSLHandshakeException("there is no certificate for the name '" + hostname_ + "'");
    handler = newSslHandler(*context_, ctx.alloc());
  } catch (...) {
    const Throwable cause = Throwable::current();
    fail(ctx, cause);
    ctx.fireExceptionCaught(DecoderException(cause));
    return;
  }
  finish();
  // Taken out, or leaving the pipeline would fail them.
  internal::PlainTextQueue waiting = queue_.take();
  ctx.pipeline().replace(ctx, "", std::move(handler));
  waiting.forward(ctx);
  ctx.fireUserEventTriggered(SniCompletionEvent(hostname_));
}

void SniHandler::decodeLast(ChannelHandlerContext& ctx, ByteBuf& /*in*/, MessageList& /*out*/) {
  fail(ctx, ClosedChannelException("the connection ended before the TLS handshake"));
}

void SniHandler::handlerRemoved0(ChannelHandlerContext& /*ctx*/) {
  finish();
  queue_.fail(ClosedChannelException("the SniHandler was removed before TLS began"));
}

void SniHandler::finish() {
  state_ = State::kDone;
  mustRead_.release();
  if (timer_) std::exchange(timer_, {}).cancel();
}

void SniHandler::fail(ChannelHandlerContext& ctx, const Throwable& cause) {
  if (state_ == State::kDone) return;
  finish();
  failure_ = cause;
  queue_.fail(cause);
  ctx.fireUserEventTriggered(SniCompletionEvent(hostname_, cause));
  ctx.fireUserEventTriggered(SslHandshakeCompletionEvent(cause));
  ctx.close();
}

}  // namespace netty
