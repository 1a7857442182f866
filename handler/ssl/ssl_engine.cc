#include "netty_cpp/handler/ssl/ssl_engine.h"

#include "netty_cpp/handler/ssl/internal/open_ssl_support.h"

namespace netty {

X509* SSLSession::peerOrThrow() const {
  if (!outcome_.peerCertificate) throw SSLPeerUnverifiedException("the peer has sent no certificate");
  return outcome_.peerCertificate.get();
}

std::string SSLSession::getPeerPrincipal() const {
  const auto* subject = X509_get_subject_name(peerOrThrow());
  // RFC 2253 is UTF-8, but OpenSSL's flags for it escape every byte outside ASCII.
  constexpr auto kFlags = XN_FLAG_RFC2253 & ~ASN1_STRFLGS_ESC_MSB;
  return internal::printedBy([&](BIO* bio) { return X509_NAME_print_ex(bio, subject, 0, kFlags) >= 0; });
}

std::string SSLSession::getPeerCertificate() const { return internal::pemOf(peerOrThrow()); }

void SSLEngine::setOcspResponse(std::string response) {
  if (!endpoint_.usesOcsp) throw IllegalStateException("OCSP stapling is off: call SslContextBuilder::enableOcsp()");
  if (getUseClientMode()) throw IllegalStateException("only a server staples an OCSP response");
  if (isEstablished()) throw IllegalStateException("the handshake is over");
  ocspResponse_ = std::make_unique<const std::string>(std::move(response));
}

std::string SSLEngine::getOcspResponse() const {
  if (!endpoint_.usesOcsp) throw IllegalStateException("OCSP stapling is off: call SslContextBuilder::enableOcsp()");
  if (!getUseClientMode()) throw IllegalStateException("only a client gets an OCSP response");
  return isEstablished() && ocspResponse_ ? *ocspResponse_ : "";
}

}  // namespace netty
