// SslHandler puts TLS on a channel: it decrypts what is read, and encrypts the ByteBufs that are written. Get one from
// an SslContext, and add it first. The handshake starts once the channel is active, and writes wait for it.
// The handshake reads even while autoRead is off or reading is paused. It stops reading while it waits for a trust
// callback.
//
// Any error fails the waiting writes and closes the channel. A peer's close_notify fires SslCloseCompletionEvent, and
// leaves the channel open.
// Threads: any thread may use the futures, the setters, engine() and closeOutbound().
// Re-entrancy: listeners and later handlers may write, close, or remove it at any point.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
#include <string>

#include "netty_cpp/concurrent/scheduled_future.h"
#include "netty_cpp/handler/codec/byte_to_message_decoder.h"
#include "netty_cpp/handler/ssl/internal/encrypting_handler.h"
#include "netty_cpp/handler/ssl/internal/tls_writer.h"
#include "netty_cpp/handler/ssl/ssl_completion_events.h"
#include "netty_cpp/handler/ssl/ssl_engine.h"
#include "netty_cpp/handler/ssl/ssl_exceptions.h"
#include "netty_cpp/transport/internal/weak_context.h"

namespace netty {

class SslHandler final : public ByteToMessageDecoder, public internal::EncryptingHandler {
 public:
  static constexpr Duration kDefaultHandshakeTimeout = std::chrono::seconds(10);

  // For SslContext.
  SslHandler(std::unique_ptr<internal::OpenSslEngine> engine, bool startTls);
  ~SslHandler() override;

  // Whether the readable bytes start like a TLS record. Throws IllegalArgumentException if there are fewer than five.
  static bool isEncrypted(const ByteBuf& buffer);

  const SSLEngine& engine() const;
  SSLEngine& engine();
  // Empty unless ALPN has chosen one.
  std::string applicationProtocol() const { return engine().getApplicationProtocol(); }
  // These complete just before SslHandshakeCompletionEvent and SslCloseCompletionEvent, with the same outcome.
  Future<Ref<Channel>> handshakeFuture() const { return handshake_; }
  Future<Ref<Channel>> sslCloseFuture() const { return inboundClosed_; }

  // Sends what is queued and close_notify, and goes on reading. Later writes fail. Throws IllegalStateException before
  // the handler is added.
  ChannelFuture closeOutbound();

  // Zero means no limit for the first two, whose defaults are 10 s and 3 s. With the third, close() also waits that
  // long for the peer's close_notify; by default it does not.
  void setHandshakeTimeout(Duration timeout);
  void setCloseNotifyFlushTimeout(Duration timeout);
  void setCloseNotifyReadTimeout(Duration timeout);

  void handlerAdded(ChannelHandlerContext& ctx) override;
  void channelActive(ChannelHandlerContext& ctx) override;
  void channelReadComplete(ChannelHandlerContext& ctx) override;
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override;
  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override;
  void flush(ChannelHandlerContext& ctx) override;
  void close(ChannelHandlerContext& ctx, const ChannelPromise& promise) override;
  void disconnect(ChannelHandlerContext& ctx, const ChannelPromise& promise) override;

 private:
  void decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) override;
  void decodeLast(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) override;
  void handlerRemoved0(ChannelHandlerContext& ctx) override;
  void startHandshake(ChannelHandlerContext& ctx);
  void startTimer(ChannelHandlerContext& ctx);
  void askForVerdict(ChannelHandlerContext& ctx);
  void heedVerdict(ChannelHandlerContext& ctx, const Future<bool>& verdict);
  void afterRecord(ChannelHandlerContext& ctx);
  void onEstablished(ChannelHandlerContext& ctx);
  void endHandshake(ChannelHandlerContext& ctx, const Throwable& cause);
  void endInbound(ChannelHandlerContext& ctx, const Throwable& cause);
  bool complete(ChannelHandlerContext& ctx, const Promise<Ref<Channel>>& promise, const Throwable& cause);
  void fail(ChannelHandlerContext& ctx, const Throwable& cause);

  const std::unique_ptr<internal::OpenSslEngine> engine_;
  const Promise<Ref<Channel>> handshake_;
  const Promise<Ref<Channel>> inboundClosed_;
  internal::WeakContext context_;
  ReadPauseOverride mustRead_;  // During the handshake, and while a close waits for the peer's close_notify.
  Promise<bool> verdict_;       // This and the pause are held while a trust callback has yet to answer.
  ReadPause verdictPause_;
  internal::TlsWriter writer_;
  ScheduledFuture handshakeTimer_;
  std::atomic<Duration> handshakeTimeout_ = kDefaultHandshakeTimeout;
  std::atomic<Duration> closeNotifyFlushTimeout_ = Duration(std::chrono::seconds(3));
  std::atomic<Duration> closeNotifyReadTimeout_ = Duration();
  int32_t uncountedRefs_ = 0;  // See complete().
  bool plainFlushPending_;
  bool started_ = false;
  bool closing_ = false;
  bool failed_ = false;
  bool removed_ = false;
};

}  // namespace netty
