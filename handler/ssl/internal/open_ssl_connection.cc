#include "netty_cpp/handler/ssl/internal/open_ssl_connection.h"

#include <openssl/x509v3.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "netty_cpp/util/inet_address.h"

namespace netty::internal {
namespace {

// ngtcp2 keeps its own pointer in the usual place for the application's data.
int connectionIndex() {
  static const int index = SSL_get_ex_new_index(0, nullptr, nullptr, nullptr, nullptr);
  return index;
}

}  // namespace

OpenSslConnection::OpenSslConnection(NativeSslContext& context, std::string_view peerHost, int32_t peerPort)
    : SSLEngine({context.isClient(), std::string(peerHost), peerPort, context.usesOcsp()}),
      context_(context),
      ssl_(checkOpenSsl(SSL_new(context.native()), "cannot make a TLS connection")) {
  checkOpenSsl(SSL_set_ex_data(ssl_.get(), connectionIndex(), this), "cannot make a TLS connection");
  if (getUseClientMode()) {
    SSL_set_connect_state(ssl_.get());
    nameServer();
  } else {
    SSL_set_accept_state(ssl_.get());
  }
}

OpenSslConnection& OpenSslConnection::of(const SSL* ssl) {
  return *static_cast<OpenSslConnection*>(SSL_get_ex_data(ssl, connectionIndex()));
}

OpenSslConnection::~OpenSslConnection() {
  // OpenSSL forgets a session that ends without close_notify, which TLS has not asked for since 1.1.
  if (!failed_) SSL_set_shutdown(ssl_.get(), SSL_SENT_SHUTDOWN | SSL_RECEIVED_SHUTDOWN);
}

// Says which name to ask for, and to find in the certificate.
void OpenSslConnection::nameServer() {
  absl::string_view bare = absl::StripSuffix(absl::StripAsciiWhitespace(getPeerHost()), ".");
  if (absl::ConsumePrefix(&bare, "[")) bare = absl::StripSuffix(bare, "]");
  const std::string host = absl::AsciiStrToLower(bare.substr(0, bare.find('%')));
  if (host.empty()) {
    if (!context_->checksHostName()) return;
    throw IllegalArgumentException(
        "a client that checks the server's certificate needs its host name: call newHandler(alloc, host, port)");
  }
  // To OpenSSL, a leading dot would mean any name in the domain.
  if (host.starts_with('.') || !std::ranges::all_of(host, absl::ascii_isgraph)) {
    throw IllegalArgumentException("the host must be an IP address, or a name in ASCII");
  }

  // BoringSSL's a2i_IPADDRESS() would take any name that begins with an address for that address.
  const bool isAddress = InetAddress::parseLiteral(host).has_value();
  // SNI takes no addresses (RFC 6066, section 3).
  if (!isAddress) checkOpenSsl(SSL_set_tlsext_host_name(ssl_.get(), host.c_str()), "cannot send the host's name");
  if (!context_->checksHostName()) return;
  X509_VERIFY_PARAM* check = SSL_get0_param(ssl_.get());
  X509_VERIFY_PARAM_set_hostflags(check, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
  checkOpenSsl(isAddress ? X509_VERIFY_PARAM_set1_ip_asc(check, host.c_str())
                         : X509_VERIFY_PARAM_set1_host(check, host.data(), host.size()),
               "cannot check the host's name");
}

std::string OpenSslConnection::sessionKey() const { return getPeerHost() + " " + std::to_string(getPeerPort()); }

int OpenSslConnection::keepSession(SSL* ssl, SSL_SESSION* session) noexcept {
  const OpenSslConnection& engine = of(ssl);
  Owned<SSL_SESSION> owned(session);
  try {
    if (!engine.getPeerHost().empty()) engine.context_->clientSessions().put(engine.sessionKey(), std::move(owned));
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the next connection makes a full handshake.
  }
  return 1;
}

SSLSession OpenSslConnection::session() const {
  SSL* ssl = ssl_.get();
  return SSLSession(HandshakeOutcome{.protocol = SSL_get_version(ssl),
                                     .cipherSuite = std::string(standardNameOf(SSL_get_current_cipher(ssl))),
                                     .peerCertificate = Owned<X509>(SSL_get_peer_certificate(ssl)),
                                     .resumed = SSL_session_reused(ssl) == 1});
}

void OpenSslConnection::offerLastSession() {
  const Owned<SSL_SESSION> last = context_->clientSessions().take(sessionKey());
  if (!last) return;
  // A resumption shows no certificate, so an expired one would go unnoticed.
  const X509* certificate = SSL_SESSION_get0_peer(last.get());
  if (certificate == nullptr || X509_cmp_current_time(X509_get0_notAfter(certificate)) > 0) {
    SSL_set_session(ssl_.get(), last.get());
  }
}

std::string OpenSslConnection::selectedProtocol() const {
  const uint8_t* protocol = nullptr;
  unsigned size = 0;
  SSL_get0_alpn_selected(ssl_.get(), &protocol, &size);
  return {protocol, protocol + size};
}

SSLHandshakeException OpenSslConnection::handshakeFailure(std::string reason) const {
  // The second is BoringSSL's verdict when there was nothing to verify.
  if (const auto verdict = SSL_get_verify_result(ssl_.get());
      verdict != X509_V_OK && verdict != X509_V_ERR_INVALID_CALL) {
    reason += std::string(": ") + X509_verify_cert_error_string(verdict);
  }
  return SSLHandshakeException(std::move(reason));
}

}  // namespace netty::internal
