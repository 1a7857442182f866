// SniHandler lets one port serve several names. It reads the name that a client asks for, maps it to an SslContext,
// replaces itself with that context's SslHandler, and fires SniCompletionEvent. Add it first.
//
//   ch.pipeline().addLast(make<SniHandler>(mapping));  // See DomainWildcardMappingBuilder.
//
// Writes wait for the SslHandler. If the hello is late, too long or not TLS, or the mapping fails, it fires a failed
// SniCompletionEvent and SslHandshakeCompletionEvent, and closes the channel. For its executor only.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "netty_cpp/handler/ssl/internal/client_hello_reader.h"
#include "netty_cpp/handler/ssl/ssl_context.h"

namespace netty {

class SniHandler : public ByteToMessageDecoder {
 public:
  static constexpr int32_t kDefaultMaxClientHelloLength = 64 * 1024;

  // These get the name in lower case, or "" if the client sent none. It has only letters, digits and "-._:[]%". The
  // second may complete its promise later, on any thread.
  using Mapping = std::function<Ref<SslContext>(const std::string& hostname)>;
  using AsyncMapping = std::function<void(const std::string& hostname, const Promise<Ref<SslContext>>& promise)>;

  // The timeout covers the hello and the mapping, and then starts again for the handshake. Zero means none.
  explicit SniHandler(Mapping mapping, int32_t maxClientHelloLength = kDefaultMaxClientHelloLength,
                      Duration handshakeTimeout = SslHandler::kDefaultHandshakeTimeout);
  explicit SniHandler(AsyncMapping mapping, int32_t maxClientHelloLength = kDefaultMaxClientHelloLength,
                      Duration handshakeTimeout = SslHandler::kDefaultHandshakeTimeout);

  // Empty, and null, until they are known.
  const std::string& hostname() const { return hostname_; }
  const Ref<SslContext>& sslContext() const { return context_; }

  void handlerAdded(ChannelHandlerContext& ctx) override;
  void channelActive(ChannelHandlerContext& ctx) override;
  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override;
  void flush(ChannelHandlerContext& ctx) override;

 protected:
  // Override it to set the handler up.
  virtual Ref<SslHandler> newSslHandler(SslContext& context, ByteBufAllocator& alloc);

 private:
  enum class State : uint8_t { kInactive, kReading, kMapping, kDone };

  void decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) final;
  void decodeLast(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) final;
  void handlerRemoved0(ChannelHandlerContext& ctx) final;
  void start(ChannelHandlerContext& ctx);
  void onMapped(ChannelHandlerContext& ctx, const Future<Ref<SslContext>>& mapped);
  void finish();
  void fail(ChannelHandlerContext& ctx, const Throwable& cause);

  const AsyncMapping mapping_;
  const Duration timeout_;
  internal::ClientHelloReader reader_;
  internal::PlainTextQueue queue_;
  ScheduledFuture timer_;
  ReadPauseOverride mustRead_;
  std::string hostname_;
  Ref<SslContext> context_;
  Throwable failure_;
  State state_ = State::kInactive;
};

}  // namespace netty
