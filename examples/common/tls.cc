#include "netty_cpp/examples/common/tls.h"

#include "absl/flags/flag.h"
#include "netty_cpp/handler/ssl/ssl_context_builder.h"

ABSL_FLAG(std::string, cert, "", "A PEM file with our certificate and its chain; for a server, it turns TLS on");
ABSL_FLAG(std::string, key, "", "A PEM file with that certificate's key, unless --cert has it too");
ABSL_FLAG(std::string, trust, "",
          "A PEM file with the certificates to trust; a server then demands one of each client");

namespace example {

using namespace netty;

TlsFiles TlsFiles::fromFlags() {
  const std::string cert = absl::GetFlag(FLAGS_cert), key = absl::GetFlag(FLAGS_key);
  if (cert.empty() && !key.empty()) throw IllegalArgumentException("--key needs --cert");
  return {cert, key.empty() ? cert : key, absl::GetFlag(FLAGS_trust)};
}

Ref<ReloadableSslContext> serverSslContext(std::vector<std::string> applicationProtocols) {
  const TlsFiles files = TlsFiles::fromFlags();
  if (files.cert.empty()) return files.trust.empty() ? nullptr : throw IllegalArgumentException("--trust needs --cert");
  return make<ReloadableSslContext>([files, protocols = std::move(applicationProtocols)] {
    SslContextBuilder builder = SslContextBuilder::forServer(files.cert, files.key);
    if (!files.trust.empty()) builder.trustManager(files.trust).clientAuth(ClientAuth::kRequire);
    return builder.applicationProtocolConfig(ApplicationProtocolConfig(protocols)).build();
  });
}

Ref<SslContext> clientSslContext(std::vector<std::string> applicationProtocols) {
  const TlsFiles files = TlsFiles::fromFlags();
  SslContextBuilder builder = SslContextBuilder::forClient();
  if (!files.cert.empty()) builder.keyManager(files.cert, files.key);
  if (!files.trust.empty()) builder.trustManager(files.trust);
  return builder.applicationProtocolConfig(ApplicationProtocolConfig(std::move(applicationProtocols))).build();
}

}  // namespace example
