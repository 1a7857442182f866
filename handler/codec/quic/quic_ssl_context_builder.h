// QuicSslContextBuilder makes a QuicSslContext. It is a value, for one thread at a time. Its settings mean what those
// of SslContextBuilder do. QUIC always uses TLS 1.3, and there is no early data.
//
//   QuicSslContextBuilder::forServer("key.pem", std::nullopt, "chain.pem").applicationProtocols({"h3"}).build();
//   QuicSslContextBuilder::forClient().applicationProtocols({"h3"}).build();  // Trusts the system's roots.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "netty_cpp/handler/ssl/ssl_context_builder.h"
#include "netty_cpp/util/durations.h"

namespace netty {

class QuicSslContext;

// What one connection is to use. A client checks the certificate for `peerHost`, or else for the host that it connects
// to.
struct QuicSslEngine {
  Ref<QuicSslContext> context;
  std::string peerHost;
  int32_t peerPort = -1;
};

// The certificates, settings and sessions that many connections share. Counted and thread-safe.
class QuicSslContext final : public ReferenceCounted {
 public:
  // For the builder.
  explicit QuicSslContext(Ref<SslContext> tls) : tls_(std::move(tls)) {}

  bool isClient() const { return tls_->isClient(); }
  bool isServer() const { return !isClient(); }
  QuicSslEngine newEngine(ByteBufAllocator& /*alloc*/, std::string_view peerHost = "", int32_t peerPort = -1) {
    return {*this, std::string(peerHost), peerPort};
  }
  OpenSslSessionContext& sessionContext() { return tls_->sessionContext(); }

  // For the codecs.
  SslContext& tls() const { return *tls_; }

 private:
  const Ref<SslContext> tls_;
};

class QuicSslContextBuilder {
 public:
  static QuicSslContextBuilder forClient() { return QuicSslContextBuilder(SslContextBuilder::forClient()); }
  // As in Netty, the key comes first here, unlike in SslContextBuilder.
  static QuicSslContextBuilder forServer(PemSource key, std::optional<std::string> keyPassword, PemSource certChain) {
    return QuicSslContextBuilder(
        SslContextBuilder::forServer(std::move(certChain), std::move(key), std::move(keyPassword)));
  }
  static QuicSslContextBuilder forServer(const KeyStore& store, const std::string& alias = "") {
    return QuicSslContextBuilder(SslContextBuilder::forServer(store, alias));
  }

  // At least one is needed, best first. A handshake fails unless both sides have one in common.
  QuicSslContextBuilder& applicationProtocols(std::vector<std::string> protocols) {
    protocols_ = std::move(protocols);
    return *this;
  }
  QuicSslContextBuilder& keyManager(PemSource key, std::optional<std::string> keyPassword, PemSource certChain) {
    return after(tls_.keyManager(std::move(certChain), std::move(key), std::move(keyPassword)));
  }
  QuicSslContextBuilder& keyManager(const KeyStore& store, const std::string& alias = "") {
    return after(tls_.keyManager(store, alias));
  }
  QuicSslContextBuilder& trustManager(PemSource certificates) {
    return after(tls_.trustManager(std::move(certificates)));
  }
  QuicSslContextBuilder& trustManager(const KeyStore& store) { return after(tls_.trustManager(store)); }
  QuicSslContextBuilder& trustManager(InsecureTrustManagerFactory all) { return after(tls_.trustManager(all)); }
  QuicSslContextBuilder& revocationList(PemSource crls) { return after(tls_.revocationList(std::move(crls))); }
  QuicSslContextBuilder& endpointIdentificationAlgorithm(const std::string& algorithm) {
    return after(tls_.endpointIdentificationAlgorithm(algorithm));
  }
  QuicSslContextBuilder& clientAuth(ClientAuth clientAuth) { return after(tls_.clientAuth(clientAuth)); }
  QuicSslContextBuilder& sessionCacheSize(int64_t sessions) { return after(tls_.sessionCacheSize(sessions)); }
  QuicSslContextBuilder& sessionTimeout(InSeconds<int64_t> seconds) { return after(tls_.sessionTimeout(seconds)); }
  QuicSslContextBuilder& keylog(KeyLog log) { return after(tls_.keyLog(std::move(log))); }

  // Throws IllegalArgumentException, which names the file or the setting that is wrong and the cause.
  Ref<QuicSslContext> build() const;

 private:
  explicit QuicSslContextBuilder(SslContextBuilder tls) : tls_(std::move(tls)) {}
  QuicSslContextBuilder& after(const SslContextBuilder& /*changed*/) { return *this; }

  SslContextBuilder tls_;
  std::vector<std::string> protocols_;
};

}  // namespace netty
