#include "netty_cpp/handler/ssl/internal/tls_writer.h"

#include <algorithm>
#include <array>
#include <cassert>

#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/handler/ssl/internal/open_ssl_engine.h"
#include "netty_cpp/handler/ssl/internal/tls_record.h"
#include "netty_cpp/handler/ssl/ssl_exceptions.h"
#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/channel_exceptions.h"

namespace netty::internal {

void TlsWriter::write(ChannelHandlerContext& ctx, Message&& msg, const ChannelPromise& promise) {
  // An empty write only asks when the earlier ones have been sent, and so it may follow close_notify.
  const ByteBuf* bytes = msg.as<ByteBuf>();
  if (refusal_ && (stopped_ || bytes == nullptr || bytes->isReadable())) {
    refuseLateWrite(promise, refusal_);
  } else {
    queue_.add(ctx, std::move(msg), promise);
  }
}

void TlsWriter::writeEngineOutput(ChannelHandlerContext& ctx, bool isTicket) {
  if (owesCloseNotify_ && engine_.canWrap() && !stopped_) {
    owesCloseNotify_ = isTicket = false;
    engine_.closeOutbound();
  }
  ByteBuf output = engine_.takeOutput();
  if (!output.isReadable()) return;
  unflushed_ = std::max(unflushed_, isTicket ? Unflushed::kTicket : Unflushed::kRecords);
  // The peer would wait for a lost handshake message until its timeout, and could decrypt nothing after it.
  ctx.write(std::move(output)).addListener(ctx.pin([this, &ctx, isTicket](const ChannelFuture& written) {
    if (written.isSuccess() || stopped_) return;
    // The peer needs no ticket, and once the output is shut down no record can follow the lost one.
    if (isTicket && written.cause().is<ChannelOutputShutdownException>()) return;
    const Throwable cause = SSLException("cannot send a TLS handshake message or alert", written.cause());
    refuseNewAndQueuedWrites(cause);
    onFailure_(ctx, cause);
  }));
}

void TlsWriter::flushIfNeeded(ChannelHandlerContext& ctx) {
  if (std::exchange(unflushed_, Unflushed::kNothing) != Unflushed::kNothing) ctx.flush();
}

void TlsWriter::sendFlushed(ChannelHandlerContext& ctx) {
  writeFlushed(ctx);
  unflushed_ = Unflushed::kNothing;
  ctx.flush();
}

void TlsWriter::writeFlushed(ChannelHandlerContext& ctx) {
  // An empty write with nothing before it needs no handshake. Handlers use one to close once all has been sent.
  if (!engine_.canWrap() && !stopped_) {
    const ChannelPromise promise = queue_.skip(ctx, 0);
    if (!promise) return;
    unflushed_ = Unflushed::kRecords;
    ctx.write(Unpooled::emptyBuffer(), promise);
  }
  while (queue_.hasFlushed() && engine_.canWrap() && !stopped_) {
    size_t size = 0;
    try {
      size = wrapOneRecord();
    } catch (...) {
      return onFailure_(ctx, Throwable::current());
    }
    const ChannelPromise promise = queue_.skip(ctx, size);
    unflushed_ = Unflushed::kRecords;
    ctx.write(engine_.takeOutput(), promise ? promise : ctx.newPromise());
  }
}

// This is kept out of line, so that the scratch space is off the stack when listeners run.
[[gnu::noinline]] size_t TlsWriter::wrapOneRecord() {
  std::array<std::byte, TlsRecord::kMaxPlainText> scratch;
  const std::span<const std::byte> plainText = queue_.peek(scratch);
  engine_.wrap(plainText);
  return plainText.size();
}

ChannelFuture TlsWriter::sendCloseNotify(ChannelHandlerContext& ctx) {
  assert(ctx.executor().inEventLoop());
  if (closeNotifySent_) return closeNotifySent_;
  const ChannelPromise sent = ctx.newPromise();
  sent.setUncancellable();
  // The empty listener keeps a failure to send close_notify out of the log.
  closeNotifySent_ = sent.addListener([](const ChannelFuture&) {});
  if (!refusal_) refusal_ = SslClosedEngineException("the TLS connection is closed for writing");
  queue_.markFlushed();
  sendFlushed(ctx);
  if (engine_.canWrap() && !stopped_) {
    engine_.closeOutbound();
    ctx.writeAndFlush(engine_.takeOutput(), sent);
  } else {
    owesCloseNotify_ = true;
    queue_.fail(Throwable(refusal_));  // A listener may replace the member.
    sent.tryFailure(SslClosedEngineException("there is no TLS connection to close"));
  }
  return sent;
}

void TlsWriter::refuseNewAndQueuedWrites(const Throwable& cause) {
  refuseNewWrites(cause);
  queue_.fail(cause);
}

}  // namespace netty::internal
