// A client and a server on EmbeddedChannels, and the wire between them.
#pragma once

#include <functional>
#include <string>
#include <utility>

#include "netty_cpp/handler/ssl/self_signed_certificate.h"
#include "netty_cpp/handler/ssl/ssl_context_builder.h"
#include "netty_cpp/transport/embedded/embedded_channel.h"

namespace netty::test {

// For "localhost".
const SelfSignedCertificate& localhostCertificate();
SslContextBuilder serverBuilder();
// Trusts that certificate.
SslContextBuilder clientBuilder();

// The clock is frozen.
class TlsEnd {
 public:
  explicit TlsEnd(const Ref<ChannelHandler>& handler, bool autoRead = true);

  Ref<SslHandler> ssl() const { return channel.pipeline().get<SslHandler>(); }
  ChannelFuture send(std::string_view text);
  void receive(std::string_view wire);
  // What it has sent since the last call.
  std::string takeWire();
  // The words since the last call: what was read, "sni:NAME", "handshake:OUTCOME", "close:OUTCOME", "error:CAUSE" and
  // "inactive".
  std::string take() { return std::exchange(words, {}); }
  void pass(Duration time);

  std::string words;
  std::string lastFailure;  // The message of the last failed handshake.
  int32_t readRequests = 0;
  bool holdFlushes = false;
  std::function<void(ChannelHandlerContext& ctx, const std::string& word)> onWord;
  EmbeddedChannel channel{false, false};
};

struct TlsPair {
  // These have exchanged nothing yet.
  TlsPair(const Ref<ChannelHandler>& clientHandler, const Ref<ChannelHandler>& serverHandler)
      : client(clientHandler), server(serverHandler) {}
  // These have shaken hands, or failed to.
  TlsPair(const Ref<SslContext>& clientContext, const Ref<SslContext>& serverContext,
          std::string_view host = "localhost");

  // Moves bytes both ways, `pieceSize` at a time, until there are none.
  void exchange(size_t pieceSize = std::string::npos);

  TlsEnd client;
  TlsEnd server;
};

Ref<SslHandler> handlerOf(const Ref<SslContext>& context, std::string_view host = "localhost");

}  // namespace netty::test
