// OpenSslConnection, one connection's SSL, whatever carries its messages: the name that it checks, the session that it
// resumes, and what its handshake has agreed on. One thread at a time.
#pragma once

#include <string>
#include <string_view>

#include "netty_cpp/handler/ssl/internal/native_ssl_context.h"
#include "netty_cpp/handler/ssl/ssl_engine.h"

namespace netty::internal {

class OpenSslConnection : public SSLEngine {
 public:
  OpenSslConnection(const OpenSslConnection&) = delete;

  NativeSslContext& context() const { return *context_; }

  // These two are for the TLS library's callbacks.
  static OpenSslConnection& of(const SSL* ssl);
  static int keepSession(SSL* ssl, SSL_SESSION* session) noexcept;

 protected:
  OpenSslConnection(NativeSslContext& context, std::string_view peerHost, int32_t peerPort);
  ~OpenSslConnection();

  // For a client, before its hello.
  void offerLastSession();
  SSLSession session() const;
  // Empty unless ALPN has chosen one.
  std::string selectedProtocol() const;
  // It adds what was wrong with the peer's certificate, if anything was.
  SSLHandshakeException handshakeFailure(std::string reason) const;

  const Ref<NativeSslContext> context_;
  const Owned<SSL> ssl_;
  bool failed_ = false;  // The session of a connection that has failed is not resumed.

 private:
  void nameServer();
  std::string sessionKey() const;
};

}  // namespace netty::internal
