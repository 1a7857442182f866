// SslContextBuilder makes an SslContext. It is a value, for one thread at a time.
//
//   Ref<SslContext> server = SslContextBuilder::forServer("chain.pem", "key.pem").build();
//   Ref<SslContext> client = SslContextBuilder::forClient().build();  // Trusts the system's roots.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "netty_cpp/handler/ssl/application_protocol_config.h"
#include "netty_cpp/handler/ssl/pem_source.h"
#include "netty_cpp/handler/ssl/ssl_context.h"

namespace netty {

// Whether a server asks for the client's certificate. One that is sent must be trusted.
enum class ClientAuth : uint8_t { kNone, kOptional, kRequire };

// Trusts every certificate for every name, so anybody on the path can read and change the traffic. For tests.
enum class InsecureTrustManagerFactory : uint8_t { kInstance };

// Leaves out the ciphers that the TLS library lacks, which would otherwise be an error.
enum class SupportedCipherSuiteFilter : uint8_t { kInstance };

namespace internal {

struct SslIdentity {
  PemSource chain;
  PemSource key;
  std::optional<std::string> password;
};

struct SslSettings {
  bool isClient = true;
  std::optional<SslIdentity> identity;
  std::optional<PemSource> trusted;
  bool trustsEverybody = false;
  bool checksHostName = true;
  bool startTls = false;
  ClientAuth clientAuth = ClientAuth::kNone;
  std::vector<std::string> protocols = {"TLSv1.2", "TLSv1.3"};
  std::vector<std::string> ciphers;
  ApplicationProtocolConfig applicationProtocols;
  int64_t sessionCacheSize = 0;
  int64_t sessionTimeout = 0;
};

}  // namespace internal

class SslContextBuilder {
 public:
  static SslContextBuilder forClient() { return {}; }
  // The chain starts with the key's own certificate. One file may hold both.
  static SslContextBuilder forServer(PemSource keyCertChain, PemSource key,
                                     std::optional<std::string> keyPassword = std::nullopt);

  // This side's certificate, for a client in mutual TLS.
  SslContextBuilder& keyManager(PemSource keyCertChain, PemSource key,
                                std::optional<std::string> keyPassword = std::nullopt);
  // What to trust in place of the system's roots. Any of these certificates may end a chain.
  SslContextBuilder& trustManager(PemSource trustCertCollection);
  SslContextBuilder& trustManager(InsecureTrustManagerFactory);
  // "HTTPS", the default, checks that the server's certificate names the host. "" checks only the chain.
  SslContextBuilder& endpointIdentificationAlgorithm(const std::string& algorithm);
  SslContextBuilder& clientAuth(ClientAuth clientAuth);

  // "TLSv1.2", "TLSv1.3", or by default both.
  SslContextBuilder& protocols(std::vector<std::string> protocols);
  // Best first, by their standard names or OpenSSL's. A protocol that is left with none is turned off.
  SslContextBuilder& ciphers(std::vector<std::string> ciphers);
  // Throws IllegalArgumentException if none is left.
  SslContextBuilder& ciphers(std::vector<std::string> ciphers, SupportedCipherSuiteFilter);
  template <size_t kCount>
  SslContextBuilder& ciphers(const std::string_view (&names)[kCount], SupportedCipherSuiteFilter filter) {
    return ciphers(std::vector<std::string>(names, names + kCount), filter);
  }
  SslContextBuilder& applicationProtocolConfig(ApplicationProtocolConfig config);
  // For the server's side of STARTTLS: its handlers send what is in their first flush as plain text.
  SslContextBuilder& startTls(bool startTls);
  // 0 means the default: 20,480 sessions, and the TLS library's lifetime.
  SslContextBuilder& sessionCacheSize(int64_t sessions);
  SslContextBuilder& sessionTimeout(int64_t seconds);

  // Throws IllegalArgumentException, which names the file or the setting that is wrong and the cause.
  Ref<SslContext> build() const;

 private:
  SslContextBuilder() = default;

  internal::SslSettings settings_;
};

}  // namespace netty
