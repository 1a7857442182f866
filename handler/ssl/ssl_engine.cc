#include "netty_cpp/handler/ssl/ssl_engine.h"

#include <openssl/pem.h>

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

std::string SSLSession::getPeerCertificate() const {
  return internal::printedBy([certificate = peerOrThrow()](BIO* bio) { return PEM_write_bio_X509(bio, certificate); });
}

}  // namespace netty
