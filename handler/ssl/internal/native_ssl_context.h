// NativeSslContext, the SslContext on an SSL_CTX.
#pragma once

#include <string>

#include "netty_cpp/handler/ssl/internal/client_session_cache.h"
#include "netty_cpp/handler/ssl/internal/ticket_keys.h"
#include "netty_cpp/handler/ssl/ssl_context_builder.h"

namespace netty::internal {

class NativeSslContext final : public SslContext {
 public:
  explicit NativeSslContext(const SslSettings& settings);

  bool isClient() const override { return isClient_; }
  Ref<SslHandler> newHandler(ByteBufAllocator& alloc, std::string_view peerHost, int32_t peerPort) override;
  TicketKeys& sessionContext() override { return ticketKeys_; }

  SSL_CTX* native() const { return native_.get(); }
  bool checksHostName() const { return checksHostName_; }
  bool usesOcsp() const { return usesOcsp_; }
  OcspCheck ocspCheck() const { return ocspCheck_; }
  const std::string& ocspResponse() const { return ocspResponse_; }
  const TrustCallback& trustCallback() const { return trustCallback_; }
  ClientSessionCache& clientSessions() { return clientSessions_; }

 private:
  void setUpAlpn(const ApplicationProtocolConfig& config);
  void setUpSessions(const SslSettings& settings);
  static void logKey(const SSL* ssl, const char* line) noexcept;
  static int selectProtocol(SSL* ssl, const uint8_t** selected, uint8_t* selectedSize, const uint8_t* offered,
                            unsigned offeredSize, void* self);

  const bool isClient_;
  const bool checksHostName_;
  const bool startTls_;
  const bool usesOcsp_;
  const OcspCheck ocspCheck_;
  const std::string ocspResponse_;
  const TrustCallback trustCallback_;
  const KeyLog keyLog_;
  bool requiresAlpnMatch_ = false;
  std::vector<uint8_t> alpnList_;  // As on the wire: each name after its length.
  ClientSessionCache clientSessions_;
  TicketKeys ticketKeys_;
  const Owned<SSL_CTX> native_;
};

}  // namespace netty::internal
