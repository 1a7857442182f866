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

class OpenSslEngine;

}  // namespace internal

// What a handshake agreed on. A value.
class SSLSession {
 public:
  // As in "TLSv1.3" and "TLS_AES_128_GCM_SHA256".
  const std::string& getProtocol() const { return protocol_; }
  const std::string& getCipherSuite() const { return cipherSuite_; }
  bool isResumed() const { return resumed_; }
  // The subject of the peer's certificate, as in "CN=example.com", and that certificate in PEM. These throw
  // SSLPeerUnverifiedException if it sent none.
  std::string getPeerPrincipal() const;
  std::string getPeerCertificate() const;

 private:
  friend class internal::OpenSslEngine;

  x509_st* peerOrThrow() const;

  std::string protocol_ = "NONE";
  std::string cipherSuite_ = "SSL_NULL_WITH_NULL_NULL";
  std::shared_ptr<x509_st> peer_;
  bool resumed_ = false;
};

// It is part of its SslHandler.
class SSLEngine {
 public:
  bool getUseClientMode() const { return isClient_; }
  // As given to newHandler().
  const std::string& getPeerHost() const { return peerHost_; }
  int32_t getPeerPort() const { return peerPort_; }

  // Until the handshake has succeeded, a session whose protocol is "NONE".
  SSLSession getSession() const { return isEstablished() ? session_ : SSLSession(); }
  // Empty unless ALPN has chosen one.
  std::string getApplicationProtocol() const { return isEstablished() ? applicationProtocol_ : ""; }
  bool isEstablished() const { return established_.load(std::memory_order_acquire); }

 private:
  friend class internal::OpenSslEngine;

  SSLEngine(bool isClient, std::string peerHost, int32_t peerPort)
      : isClient_(isClient), peerPort_(peerPort), peerHost_(std::move(peerHost)) {}
  ~SSLEngine() = default;

  const bool isClient_;
  std::atomic<bool> established_ = false;  // Once set, the last two members no longer change.
  const int32_t peerPort_;
  const std::string peerHost_;
  SSLSession session_;
  std::string applicationProtocol_;
};

}  // namespace netty
