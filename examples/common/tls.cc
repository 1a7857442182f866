#include "netty_cpp/examples/common/tls.h"

#include "absl/flags/flag.h"
#include "netty_cpp/handler/ssl/ssl_context_builder.h"

ABSL_FLAG(std::string, cert, "", "A PEM file with our certificate and its chain; for a server, it turns TLS on");
ABSL_FLAG(std::string, key, "", "A PEM file with that certificate's key, unless --cert has it too");
ABSL_FLAG(std::string, trust, "",
          "A PEM file with the certificates to trust; a server then demands one of each client");

namespace example {

using namespace netty;

namespace {

bool hasCertificate() {
  const bool given = !absl::GetFlag(FLAGS_cert).empty();
  if (!given && !absl::GetFlag(FLAGS_key).empty()) throw IllegalArgumentException("--key needs --cert");
  return given;
}

PemSource key() { return absl::GetFlag(FLAGS_key).empty() ? absl::GetFlag(FLAGS_cert) : absl::GetFlag(FLAGS_key); }

}  // namespace

Ref<ReloadableSslContext> serverSslContext(std::vector<std::string> applicationProtocols) {
  const std::string trust = absl::GetFlag(FLAGS_trust);
  if (!hasCertificate()) return trust.empty() ? nullptr : throw IllegalArgumentException("--trust needs --cert");
  return make<ReloadableSslContext>([trust, protocols = std::move(applicationProtocols)] {
    SslContextBuilder builder = SslContextBuilder::forServer(absl::GetFlag(FLAGS_cert), key());
    if (!trust.empty()) builder.trustManager(trust).clientAuth(ClientAuth::kRequire);
    return builder.applicationProtocolConfig(ApplicationProtocolConfig(protocols)).build();
  });
}

Ref<SslContext> clientSslContext(std::vector<std::string> applicationProtocols) {
  SslContextBuilder builder = SslContextBuilder::forClient();
  if (hasCertificate()) builder.keyManager(absl::GetFlag(FLAGS_cert), key());
  if (const std::string trust = absl::GetFlag(FLAGS_trust); !trust.empty()) builder.trustManager(trust);
  return builder.applicationProtocolConfig(ApplicationProtocolConfig(std::move(applicationProtocols))).build();
}

}  // namespace example
