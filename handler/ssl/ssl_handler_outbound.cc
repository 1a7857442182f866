// Writing and closing. Records must reach the pipeline in the order in which they were made, so no user code runs
// between making one and writing it.
#include <array>
#include <optional>

#include "netty_cpp/concurrent/promise_notifier.h"
#include "netty_cpp/handler/codec/internal/joined_promise.h"
#include "netty_cpp/handler/ssl/internal/open_ssl_engine.h"
#include "netty_cpp/handler/ssl/internal/tls_record.h"
#include "netty_cpp/handler/ssl/ssl_handler.h"
#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/internal/handler_timer.h"

namespace netty {
namespace {

// Runs `action` once: when the future is done, or after the timeout unless that is zero.
template <class AnyFuture, class Action>
void awaitAtMost(ChannelHandlerContext& ctx, const AnyFuture& future, Duration timeout, Action action) {
  if (future.isDone()) return action();
  const auto once = [pending = std::make_shared<std::optional<Action>>(std::move(action))] {
    if (*pending) (*std::exchange(*pending, std::nullopt))();
  };
  const ScheduledFuture timer = timeout > Duration() ? internal::scheduleFor(ctx, once, timeout) : ScheduledFuture();
  future.addListener([once, timer](const AnyFuture&) {
    if (timer) timer.cancel();
    once();
  });
}

}  // namespace

void SslHandler::write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) {
  if (writeRefusal_) {
    internal::refuseLateWrite(promise, writeRefusal_);
  } else {
    queue_.add(ctx, std::move(msg), promise);
  }
}

void SslHandler::flush(ChannelHandlerContext& ctx) {
  queue_.markFlushed();
  if (plainFlushPending_ && queue_.hasFlushed()) {
    plainFlushPending_ = false;
    queue_.forward(ctx);
    if (ctx.channel().isActive()) startHandshake(ctx);
  } else {
    sendFlushed(ctx);
  }
}

bool SslHandler::writeEngineOutput(ChannelHandlerContext& ctx) {
  ByteBuf output = engine_->takeOutput();
  if (!output.isReadable()) return false;
  ctx.write(std::move(output));
  return true;
}

void SslHandler::sendFlushed(ChannelHandlerContext& ctx) {
  while (queue_.hasFlushed() && engine_->canWrap() && !failed_) {
    size_t size = 0;
    try {
      size = wrapOneRecord();
    } catch (...) {
      return fail(ctx, Throwable::current());
    }
    std::vector<ChannelPromise> promises = queue_.skip(size);
    ctx.write(engine_->takeOutput(), internal::promiseForAll(ctx, std::move(promises)));
  }
  ctx.flush();
}

// Not inline, so that the scratch space is off the stack when listeners run.
[[gnu::noinline]] size_t SslHandler::wrapOneRecord() {
  std::array<std::byte, internal::TlsRecord::kMaxPlainText> scratch;
  const std::span<const std::byte> plainText = queue_.peek(scratch);
  engine_->wrap(plainText);
  return plainText.size();
}

void SslHandler::refuseWrites(const Throwable& cause) {
  if (!writeRefusal_) writeRefusal_ = cause;
  queue_.fail(cause);
}

ChannelFuture SslHandler::sendCloseNotify(ChannelHandlerContext& ctx) {
  if (closeNotifySent_) return closeNotifySent_;
  const ChannelPromise sent = ctx.newPromise();
  sent.setUncancellable();
  closeNotifySent_ = sent.addListener([](const ChannelFuture&) {});  // Its failure is not worth a log line.
  if (!writeRefusal_) writeRefusal_ = SslClosedEngineException("the TLS connection is closed for writing");
  queue_.markFlushed();
  sendFlushed(ctx);
  if (engine_->canWrap() && !failed_) {
    engine_->closeOutbound();
    ctx.writeAndFlush(engine_->takeOutput(), sent);
  } else {
    refuseWrites(writeRefusal_);
    sent.tryFailure(SSLException("there is no TLS connection to close"));
  }
  return sent;
}

ChannelFuture SslHandler::closeOutbound() {
  const Ref<ChannelHandlerContext> ctx = context_.lock();
  if (!ctx) throw IllegalStateException("the SslHandler is not in a pipeline yet");
  const ChannelPromise result = ctx->newPromise();
  auto send = [self = Ref(*this), ctx, result] {
    self->sendCloseNotify(*ctx).addListener(make<PromiseNotifier<>>(false, result));
  };
  EventExecutor& executor = ctx->executor();
  executor.inEventLoop() ? send() : executor.execute(std::move(send));
  return result;
}

void SslHandler::close(ChannelHandlerContext& ctx, const ChannelPromise& promise) {
  if (!promise.setUncancellable()) return;
  auto closeChannel = [context = Ref(ctx), promise] { context->close(promise); };
  if (!ctx.channel().isActive() || !engine_->isEstablished() || failed_) return closeChannel();

  const ChannelFuture sent = sendCloseNotify(ctx);
  awaitAtMost(ctx, sent, closeNotifyFlushTimeout_, [self = Ref(*this), &ctx, sent, closeChannel] {
    const Duration timeout = self->closeNotifyReadTimeout_;
    if (timeout == Duration() || !sent.isSuccess()) return closeChannel();
    self->mustRead_ = ctx.overrideReadPauses();
    ctx.read();
    awaitAtMost(ctx, self->sslCloseFuture(), timeout, closeChannel);
  });
}

}  // namespace netty
