#include "netty_cpp/handler/ssl/internal/tls_writer.h"

#include <array>
#include <cassert>

#include "netty_cpp/handler/codec/internal/joined_promise.h"
#include "netty_cpp/handler/ssl/internal/open_ssl_engine.h"
#include "netty_cpp/handler/ssl/internal/tls_record.h"
#include "netty_cpp/handler/ssl/ssl_exceptions.h"
#include "netty_cpp/transport/channel.h"

namespace netty::internal {

void TlsWriter::write(ChannelHandlerContext& ctx, Message&& msg, const ChannelPromise& promise) {
  if (refusal_) {
    refuseLateWrite(promise, refusal_);
  } else {
    queue_.add(ctx, std::move(msg), promise);
  }
}

bool TlsWriter::writeEngineOutput(ChannelHandlerContext& ctx) {
  ByteBuf output = engine_.takeOutput();
  if (!output.isReadable()) return false;
  ctx.write(std::move(output));
  return true;
}

void TlsWriter::sendFlushed(ChannelHandlerContext& ctx) {
  while (queue_.hasFlushed() && engine_.canWrap() && !stopped_) {
    size_t size = 0;
    try {
      size = wrapOneRecord();
    } catch (...) {
      return onFailure_(ctx, Throwable::current());
    }
    std::vector<ChannelPromise> promises = queue_.skip(size);
    ctx.write(engine_.takeOutput(), promiseForAll(ctx, std::move(promises)));
  }
  ctx.flush();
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
    queue_.fail(refusal_);
    sent.tryFailure(SSLException("there is no TLS connection to close"));
  }
  return sent;
}

void TlsWriter::refuseNewWrites(const Throwable& cause) {
  if (!refusal_) refusal_ = cause;
}

void TlsWriter::refuseNewAndQueuedWrites(const Throwable& cause) {
  refuseNewWrites(cause);
  queue_.fail(cause);
}

}  // namespace netty::internal
