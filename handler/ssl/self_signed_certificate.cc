#include "netty_cpp/handler/ssl/self_signed_certificate.h"

#include <openssl/ec.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <random>

#include "netty_cpp/handler/ssl/internal/open_ssl_support.h"
#include "netty_cpp/util/inet_address.h"

namespace netty {
namespace {

using internal::checkOpenSsl;
using internal::Owned;
using std::chrono::system_clock;

constexpr std::string_view kCannotMake = "cannot make a certificate";

Owned<EVP_PKEY> newKey() {
  const Owned<EVP_PKEY_CTX> maker(checkOpenSsl(EVP_PKEY_CTX_new_id(EVP_PKEY_EC, nullptr), kCannotMake));
  EVP_PKEY* key = nullptr;
  checkOpenSsl(EVP_PKEY_keygen_init(maker.get()) == 1 &&
                   EVP_PKEY_CTX_set_ec_paramgen_curve_nid(maker.get(), NID_X9_62_prime256v1) == 1 &&
                   EVP_PKEY_keygen(maker.get(), &key) == 1,
               kCannotMake);
  return Owned<EVP_PKEY>(key);
}

// Clients look for the name here, not in the subject.
void addAlternativeName(X509* certificate, const std::string& fqdn) {
  const std::string value = (InetAddress::parseLiteral(fqdn) ? "IP:" : "DNS:") + fqdn;
  X509_EXTENSION* extension = X509V3_EXT_nconf_nid(nullptr, nullptr, NID_subject_alt_name, value.c_str());
  const bool added = extension != nullptr && X509_add_ext(certificate, extension, -1) == 1;
  X509_EXTENSION_free(extension);
  checkOpenSsl(added, kCannotMake);
}

}  // namespace

SelfSignedCertificate::SelfSignedCertificate(const std::string& fqdn)
    : SelfSignedCertificate(fqdn, system_clock::now() - std::chrono::years(1),
                            system_clock::now() + std::chrono::years(9)) {}

SelfSignedCertificate::SelfSignedCertificate(const std::string& fqdn, Time notBefore, Time notAfter) {
  constexpr std::string_view kAllowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.:*";
  if (fqdn.empty() || fqdn.size() > 64 || fqdn.find_first_not_of(kAllowed) != std::string::npos) {
    throw IllegalArgumentException("'" + fqdn + "' is not an IP address, or a host name of up to 64 bytes");
  }
  const Owned<EVP_PKEY> key = newKey();
  const Owned<X509> owned(checkOpenSsl(X509_new(), kCannotMake));
  X509* certificate = owned.get();
  const Owned<X509_NAME> name(checkOpenSsl(X509_NAME_new(), kCannotMake));
  const auto* commonName = reinterpret_cast<const uint8_t*>(fqdn.c_str());
  constexpr int kVersion3 = 2;
  checkOpenSsl(X509_set_version(certificate, kVersion3) &&
                   ASN1_INTEGER_set(X509_get_serialNumber(certificate), int64_t{std::random_device()()} + 1) &&
                   ASN1_TIME_set(X509_getm_notBefore(certificate), system_clock::to_time_t(notBefore)) &&
                   ASN1_TIME_set(X509_getm_notAfter(certificate), system_clock::to_time_t(notAfter)) &&
                   X509_NAME_add_entry_by_txt(name.get(), "CN", MBSTRING_ASC, commonName, -1, -1, 0) &&
                   X509_set_subject_name(certificate, name.get()) && X509_set_issuer_name(certificate, name.get()) &&
                   X509_set_pubkey(certificate, key.get()),
               kCannotMake);
  addAlternativeName(certificate, fqdn);
  checkOpenSsl(X509_sign(certificate, key.get(), EVP_sha256()), kCannotMake);

  certificate_ = internal::printedBy([&](BIO* bio) { return PEM_write_bio_X509(bio, certificate); });
  privateKey_ = internal::printedBy(
      [&](BIO* bio) { return PEM_write_bio_PKCS8PrivateKey(bio, key.get(), nullptr, nullptr, 0, nullptr, nullptr); });
}

}  // namespace netty
