// SSLEngine and SSLSession: what can be asked of one TLS connection. Any thread may ask.
//
//   sslHandler->engine().getSession().getPeerPrincipal()
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "netty_cpp/util/requirements.h"

struct x509_st;

namespace netty {
namespace internal {

// What an SSLSession reports.
struct HandshakeOutcome {
  std::string protocol = "NONE";
  std::string cipherSuite = "SSL_NULL_WITH_NULL_NULL";
  std::shared_ptr<x509_st> peerCertificate;
  bool resumed = false;
};

// What an SSLEngine knows before its handshake.
struct TlsEndpoint {
  bool isClient;
  std::string peerHost;
  int32_t peerPort;
  bool usesOcsp = false;
};

}  // namespace internal

// What a handshake agreed on. A value.
class SSLSession {
 public:
  SSLSession() = default;
  // For the library's engine.
  explicit SSLSession(internal::HandshakeOutcome outcome) : outcome_(std::move(outcome)) {}

  // As in "TLSv1.3" and "TLS_AES_128_GCM_SHA256".
  const std::string& getProtocol() const { return outcome_.protocol; }
  const std::string& getCipherSuite() const { return outcome_.cipherSuite; }
  bool isResumed() const { return outcome_.resumed; }
  // The subject of the peer's certificate, in UTF-8 as in "CN=example.com", and that certificate in PEM. These throw
  // SSLPeerUnverifiedException if it sent none.
  std::string getPeerPrincipal() const;
  std::string getPeerCertificate() const;

 private:
  x509_st* peerOrThrow() const;

  internal::HandshakeOutcome outcome_;
};

// An SSLEngine is part of its SslHandler, and lives as long as the handler.
class SSLEngine {
 public:
  bool getUseClientMode() const { return endpoint_.isClient; }
  // As given to newHandler().
  const std::string& getPeerHost() const { return endpoint_.peerHost; }
  int32_t getPeerPort() const { return endpoint_.peerPort; }

  // Until the handshake has succeeded, a session whose protocol is "NONE".
  SSLSession getSession() const { return isEstablished() ? session_ : SSLSession(); }
  // Empty unless ALPN has chosen one.
  std::string getApplicationProtocol() const { return isEstablished() ? applicationProtocol_ : ""; }
  bool isEstablished() const { return established_.load(std::memory_order_acquire); }

  // These two need SslContextBuilder::enableOcsp(), and throw IllegalStateException on the wrong side. A server's
  // response, in DER, takes the place of its context's. Set it before the handler is added.
  void setOcspResponse(std::string response);
  // What the server has stapled, in DER. It is empty if there is none, and until the handshake has succeeded.
  std::string getOcspResponse() const;

 protected:
  explicit SSLEngine(internal::TlsEndpoint endpoint) : endpoint_(std::move(endpoint)) {}
  ~SSLEngine() = default;

  // Shows the result of the handshake to all threads. The engine calls this once.
  void establish(SSLSession session, std::string applicationProtocol) {
    session_ = std::move(session);
    applicationProtocol_ = std::move(applicationProtocol);
    established_.store(true, std::memory_order_release);
  }

  // What a server is to staple, or what a client has got. It may be null, and no longer changes once established.
  std::unique_ptr<const std::string> ocspResponse_;

 private:
  const internal::TlsEndpoint endpoint_;
  std::atomic<bool> established_ = false;  // Once this is set, the two members below no longer change.
  SSLSession session_;
  std::string applicationProtocol_;
};

}  // namespace netty
