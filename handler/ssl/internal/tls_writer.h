// TlsWriter, the outbound half of an SslHandler: it queues plain text, turns it into records, and ends the output with
// close_notify. Records must reach the pipeline in the order in which the engine made them, so the writer runs no user
// code between making a record and writing it.
//
// The handler owns the writer, and uses it on the handler's executor. Listeners of writes may re-enter any method.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>

#include "netty_cpp/handler/ssl/internal/plain_text_queue.h"
#include "netty_cpp/transport/channel_handler_context.h"

namespace netty::internal {

class OpenSslEngine;

class TlsWriter {
 public:
  // The writer calls this when the engine cannot encrypt a record, or when the channel cannot send one of the engine's
  // own records. The callee must call stop().
  using OnFailure = std::function<void(ChannelHandlerContext&, const Throwable&)>;

  TlsWriter(OpenSslEngine& engine, OnFailure onFailure) : engine_(engine), onFailure_(std::move(onFailure)) {}

  // Queues the message, or fails the promise if writes are refused.
  void write(ChannelHandlerContext& ctx, Message&& msg, const ChannelPromise& promise);
  void markFlushed() { queue_.markFlushed(); }
  // Encrypts and writes the flushed writes, if the engine is ready for them. It does not flush the channel.
  void writeFlushed(ChannelHandlerContext& ctx);
  // The same, and then it flushes the channel in any case.
  void sendFlushed(ChannelHandlerContext& ctx);
  // Flushes the channel if a record has been written since the last flush.
  void flushIfNeeded(ChannelHandlerContext& ctx);
  // Whether all that waits for that flush is a session ticket, which the peer does not wait for.
  bool hasOnlyTicketUnflushed() const { return unflushed_ == Unflushed::kTicket; }
  // Passes the queued writes on as plain text, for StartTLS.
  void sendUnencrypted(ChannelHandlerContext& ctx) { queue_.forward(ctx); }
  // Writes the handshake messages or alerts that the engine has made, with no flush.
  void writeEngineOutput(ChannelHandlerContext& ctx, bool isTicket = false);
  // Sends all that is queued and then close_notify. Every call gives the same future. During the handshake the
  // future and the queued writes fail, and close_notify follows the handshake.
  ChannelFuture sendCloseNotify(ChannelHandlerContext& ctx);

  // After this the writer encrypts nothing more.
  void stop() { stopped_ = true; }
  // Later writes fail, with the cause that either of these two was last given.
  void refuseNewWrites(const Throwable& cause) { refusal_ = cause; }
  void refuseNewAndQueuedWrites(const Throwable& cause);

 private:
  enum class Unflushed : uint8_t { kNothing, kTicket, kRecords };

  size_t wrapOneRecord();

  OpenSslEngine& engine_;
  const OnFailure onFailure_;
  PlainTextQueue queue_;
  Throwable refusal_;
  ChannelFuture closeNotifySent_;
  bool stopped_ = false;
  Unflushed unflushed_ = Unflushed::kNothing;
  bool owesCloseNotify_ = false;
};

}  // namespace netty::internal
