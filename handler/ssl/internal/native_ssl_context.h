// NativeSslContext, the SslContext on an SSL_CTX.
#pragma once

#include <string>

#include "netty_cpp/handler/ssl/internal/client_session_cache.h"
#include "netty_cpp/handler/ssl/ssl_context_builder.h"

namespace netty::internal {

class NativeSslContext final : public SslContext {
 public:
  explicit NativeSslContext(const SslSettings& settings);

  bool isClient() const override { return isClient_; }
  Ref<SslHandler> newHandler(ByteBufAllocator& alloc, std::string_view peerHost, int32_t peerPort) override;

  SSL_CTX* native() const { return native_.get(); }
  bool checksHostName() const { return checksHostName_; }
  ClientSessionCache& clientSessions() { return clientSessions_; }

 private:
  void setUpAlpn(const ApplicationProtocolConfig& config);
  void setUpSessions(const SslSettings& settings);
  static int selectProtocol(SSL* ssl, const uint8_t** selected, uint8_t* selectedSize, const uint8_t* offered,
                            unsigned offeredSize, void* self);

  const bool isClient_;
  const bool checksHostName_;
  const bool startTls_;
  bool requiresAlpnMatch_ = false;
  std::vector<uint8_t> alpnList_;  // As on the wire: each name after its length.
  ClientSessionCache clientSessions_;
  const Owned<SSL_CTX> native_;
};

}  // namespace netty::internal
