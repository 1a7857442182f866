#include "netty_cpp/handler/ssl/ssl_context_builder.h"

#include "absl/strings/match.h"
#include "netty_cpp/handler/ssl/internal/native_ssl_context.h"
#include "netty_cpp/handler/ssl/open_ssl.h"

namespace netty {

SslContextBuilder SslContextBuilder::forServer(PemSource keyCertChain, PemSource key,
                                               std::optional<std::string> keyPassword) {
  SslContextBuilder builder;
  builder.settings_.isClient = false;
  return builder.keyManager(std::move(keyCertChain), std::move(key), std::move(keyPassword));
}

SslContextBuilder& SslContextBuilder::keyManager(PemSource keyCertChain, PemSource key,
                                                 std::optional<std::string> keyPassword) {
  settings_.identity = {std::move(keyCertChain), std::move(key), std::move(keyPassword)};
  return *this;
}

SslContextBuilder& SslContextBuilder::trustManager(PemSource trustCertCollection) {
  settings_.trusted = std::move(trustCertCollection);
  settings_.trustsEverybody = false;
  return *this;
}

SslContextBuilder& SslContextBuilder::trustManager(InsecureTrustManagerFactory) {
  settings_.trusted.reset();
  settings_.trustsEverybody = true;
  return *this;
}

SslContextBuilder& SslContextBuilder::endpointIdentificationAlgorithm(const std::string& algorithm) {
  if (!algorithm.empty() && !absl::EqualsIgnoreCase(algorithm, "HTTPS")) {
    throw IllegalArgumentException("the algorithm must be HTTPS or empty, not '" + algorithm + "'");
  }
  settings_.checksHostName = !algorithm.empty();
  return *this;
}

SslContextBuilder& SslContextBuilder::clientAuth(ClientAuth clientAuth) {
  settings_.clientAuth = clientAuth;
  return *this;
}

SslContextBuilder& SslContextBuilder::protocols(std::vector<std::string> protocols) {
  settings_.protocols = std::move(protocols);
  return *this;
}

SslContextBuilder& SslContextBuilder::ciphers(std::vector<std::string> ciphers) {
  settings_.ciphers = std::move(ciphers);
  return *this;
}

SslContextBuilder& SslContextBuilder::ciphers(std::vector<std::string> ciphers, SupportedCipherSuiteFilter) {
  std::erase_if(ciphers, [](const std::string& name) { return !OpenSsl::isCipherSuiteAvailable(name); });
  if (ciphers.empty()) throw IllegalArgumentException("the TLS library has none of these ciphers on");
  return this->ciphers(std::move(ciphers));
}

SslContextBuilder& SslContextBuilder::applicationProtocolConfig(ApplicationProtocolConfig config) {
  settings_.applicationProtocols = std::move(config);
  return *this;
}

SslContextBuilder& SslContextBuilder::startTls(bool startTls) {
  settings_.startTls = startTls;
  return *this;
}

SslContextBuilder& SslContextBuilder::sessionCacheSize(int64_t sessions) {
  if (sessions < 0) throw IllegalArgumentException("sessionCacheSize must not be negative");
  settings_.sessionCacheSize = sessions;
  return *this;
}

SslContextBuilder& SslContextBuilder::sessionTimeout(InSeconds<int64_t> seconds) {
  if (seconds < 0 || seconds > INT32_MAX) throw IllegalArgumentException("sessionTimeout must be from 0 to 2^31 - 1");
  settings_.sessionTimeout = seconds;
  return *this;
}

SslContextBuilder& SslContextBuilder::sessionTickets(bool on) {
  settings_.sessionTickets = on;
  return *this;
}

SslContextBuilder& SslContextBuilder::trustCallback(TrustCallback callback) {
  settings_.trustCallback = std::move(callback);
  return *this;
}

SslContextBuilder& SslContextBuilder::revocationList(PemSource crls) {
  settings_.revocationLists.push_back(std::move(crls));
  return *this;
}

SslContextBuilder& SslContextBuilder::enableOcsp(bool enableOcsp) {
  settings_.enableOcsp = enableOcsp;
  return *this;
}

SslContextBuilder& SslContextBuilder::ocspResponse(PemSource response) {
  settings_.ocspResponse = std::move(response);
  return *this;
}

SslContextBuilder& SslContextBuilder::checkOcsp(OcspCheck check) {
  settings_.ocspCheck = check;
  return *this;
}

SslContextBuilder& SslContextBuilder::keyLog(KeyLog log) {
  settings_.keyLog = std::move(log);
  return *this;
}

Ref<SslContext> SslContextBuilder::build() const { return make<internal::NativeSslContext>(settings_); }

}  // namespace netty
