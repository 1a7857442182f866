// SslContextBuilder makes an SslContext. It is a value, for one thread at a time.
//
//   Ref<SslContext> server = SslContextBuilder::forServer("chain.pem", "key.pem").build();
//   Ref<SslContext> client = SslContextBuilder::forClient().build();  // Trusts the system's roots.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "netty_cpp/handler/ssl/application_protocol_config.h"
#include "netty_cpp/handler/ssl/key_store.h"
#include "netty_cpp/handler/ssl/pem_source.h"
#include "netty_cpp/handler/ssl/ssl_context.h"
#include "netty_cpp/handler/ssl/trust_callback.h"
#include "netty_cpp/util/durations.h"

namespace netty {

// Whether a server asks for the client's certificate. One that is sent must be trusted.
enum class ClientAuth : uint8_t { kNone, kOptional, kRequire };

// Trusts every certificate for every name, so anybody on the path can read and change the traffic. For tests.
enum class InsecureTrustManagerFactory : uint8_t { kInstance };

// Leaves out the ciphers that the TLS library lacks, which would otherwise be an error.
enum class SupportedCipherSuiteFilter : uint8_t { kInstance };

// What a client demands of a stapled OCSP response. A server with a revoked certificate can simply staple none, so only
// kRequire stands up to an attacker.
enum class OcspCheck : uint8_t { kNone, kIfStapled, kRequire };

// Takes one line of the NSS key log format, with no line end.
using KeyLog = std::function<void(std::string_view line)>;

namespace internal {

struct SslIdentity {
  PemSource chain;
  PemSource key;
  std::optional<std::string> password;
};

struct SslSettings {
  bool usesOcsp() const { return enableOcsp || ocspResponse || ocspCheck != OcspCheck::kNone; }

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
  bool sessionTickets = true;
  TrustCallback trustCallback;
  std::vector<PemSource> revocationLists;
  bool enableOcsp = false;
  std::optional<PemSource> ocspResponse;
  OcspCheck ocspCheck = OcspCheck::kNone;
  KeyLog keyLog;
};

}  // namespace internal

class SslContextBuilder {
 public:
  static SslContextBuilder forClient() { return {}; }
  // The chain starts with the key's own certificate. One file may hold both.
  static SslContextBuilder forServer(PemSource keyCertChain, PemSource key,
                                     std::optional<std::string> keyPassword = std::nullopt);
  static SslContextBuilder forServer(const KeyStore& store, const std::string& alias = "") {
    return forServer(store.certificateChain(alias), store.privateKey(alias));
  }

  // This side's certificate, for a client in mutual TLS.
  SslContextBuilder& keyManager(PemSource keyCertChain, PemSource key,
                                std::optional<std::string> keyPassword = std::nullopt);
  SslContextBuilder& keyManager(const KeyStore& store, const std::string& alias = "") {
    return keyManager(store.certificateChain(alias), store.privateKey(alias));
  }
  // What to trust in place of the system's roots. Any of these certificates may end a chain.
  SslContextBuilder& trustManager(PemSource trustCertCollection);
  SslContextBuilder& trustManager(const KeyStore& store) { return trustManager(store.trustedCertificates()); }
  SslContextBuilder& trustManager(InsecureTrustManagerFactory);
  // Has the last word on a certificate that has passed the other checks; with InsecureTrustManagerFactory, the only
  // word. No data passes either way before its verdict. Such a context resumes no session. A client that shows no
  // certificate to ClientAuth::kOptional is not asked about.
  SslContextBuilder& trustCallback(TrustCallback callback);
  // Adds the lists in a file. From then on, each authority in a peer's chain must have a current list here.
  SslContextBuilder& revocationList(PemSource crls);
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
  SslContextBuilder& sessionTimeout(InSeconds<int64_t> seconds);
  // For servers. Without tickets, a session is resumed only from the context's own cache.
  SslContextBuilder& sessionTickets(bool on);

  // Lets a server's engines setOcspResponse(). A client asks for a response, and so resumes no session.
  SslContextBuilder& enableOcsp(bool enableOcsp);
  // These two turn OCSP on as well. The first is what a server staples, in DER. With the second, a client checks that
  // the response is the issuer's, is current and says "good"; on BoringSSL, build() then throws.
  SslContextBuilder& ocspResponse(PemSource response);
  SslContextBuilder& checkOcsp(OcspCheck check);

  // Gives each connection's secrets to `log`, so that Wireshark, and anybody else who has them, can read the traffic.
  // It is called on the handlers' executors, in the middle of a handshake, and must not use the channel.
  SslContextBuilder& keyLog(KeyLog log);

  // Throws IllegalArgumentException, which names the file or the setting that is wrong and the cause.
  Ref<SslContext> build() const;

 private:
  SslContextBuilder() = default;

  internal::SslSettings settings_;
};

}  // namespace netty
