#include "netty_cpp/handler/ssl/internal/ocsp.h"

#ifndef OPENSSL_IS_BORINGSSL
#include <openssl/ocsp.h>
#endif

#include "netty_cpp/handler/ssl/internal/open_ssl_engine.h"
#include "netty_cpp/util/internal/octets.h"

namespace netty::internal {
namespace {

int staple(SSL* ssl, void* /*argument*/) noexcept {
  const std::string& response = OpenSslEngine::of(ssl).responseToStaple();
  if (response.empty()) return SSL_TLSEXT_ERR_NOACK;
  // The library frees the copy.
  auto* copy = static_cast<uint8_t*>(OPENSSL_memdup(response.data(), response.size()));
  if (copy != nullptr && SSL_set_tlsext_status_ocsp_resp(ssl, copy, response.size()) == 1) return SSL_TLSEXT_ERR_OK;
  OPENSSL_free(copy);
  return SSL_TLSEXT_ERR_ALERT_FATAL;
}

#ifdef OPENSSL_IS_BORINGSSL

void checkOwnResponse(SSL_CTX* /*context*/, const PemSource& source) {
  if (!startsLikeDer(source.text())) throw IllegalArgumentException(source.name() + " is not an OCSP response in DER");
}

void checkServersResponses(SSL_CTX* /*context*/) {
  throw IllegalArgumentException("BoringSSL cannot read OCSP responses, so checkOcsp() needs OpenSSL");
}

#else

template <class T, void (*kFree)(T*)>
using OwnedBy = std::unique_ptr<T, decltype([](T* object) { kFree(object); })>;
using BasicResponse = OwnedBy<OCSP_BASICRESP, OCSP_BASICRESP_free>;

// Null unless the bytes are a response with a status in it.
BasicResponse parse(const std::string& der) {
  const uint8_t* bytes = bytesOf(der);
  const OwnedBy<OCSP_RESPONSE, OCSP_RESPONSE_free> response(d2i_OCSP_RESPONSE(nullptr, &bytes, std::ssize(der)));
  if (!response || OCSP_response_status(response.get()) != OCSP_RESPONSE_STATUS_SUCCESSFUL) return nullptr;
  return BasicResponse(OCSP_response_get1_basic(response.get()));
}

// What the response says of the certificate, or null. Without an issuer, only the serial number is compared.
OCSP_SINGLERESP* findStatus(OCSP_BASICRESP* response, X509* certificate, X509* issuer) {
  for (int i = 0; i < OCSP_resp_count(response); ++i) {
    OCSP_SINGLERESP* single = OCSP_resp_get0(response, i);
    auto* id = const_cast<OCSP_CERTID*>(OCSP_SINGLERESP_get0_id(single));
    ASN1_OBJECT* hash = nullptr;
    ASN1_INTEGER* serial = nullptr;
    OCSP_id_get0_info(nullptr, &hash, nullptr, &serial, id);
    if (ASN1_INTEGER_cmp(serial, X509_get0_serialNumber(certificate)) != 0) continue;
    if (issuer == nullptr) return single;
    // The responder chooses the hash by which it names the issuer.
    const OwnedBy<OCSP_CERTID, OCSP_CERTID_free> ours(OCSP_cert_to_id(EVP_get_digestbyobj(hash), certificate, issuer));
    if (ours && OCSP_id_cmp(ours.get(), id) == 0) return single;
  }
  return nullptr;
}

// A renewed certificate beside the old one's response would be refused by every client that checks.
void checkOwnResponse(SSL_CTX* context, const PemSource& source) {
  const BasicResponse response = parse(source.text());
  ERR_clear_error();
  if (!response) throw IllegalArgumentException(source.name() + " is not a successful OCSP response in DER");
  if (findStatus(response.get(), SSL_CTX_get0_certificate(context), nullptr) == nullptr) {
    throw IllegalArgumentException(source.name() + " is the OCSP response for another certificate");
  }
}

// Null if the response vouches for the server's certificate.
const char* faultOf(SSL* ssl, const std::string& der) {
  constexpr long kClockSkewSeconds = 300, kMaxSecondsWithNoNextUpdate = 24L * 3600;
  const BasicResponse response = parse(der);
  if (!response) return "the stapled OCSP response is damaged, or holds no status";
  STACK_OF(X509)* chain = SSL_get0_verified_chain(ssl);
  if (sk_X509_num(chain) < 2) return "the stapled OCSP response cannot be checked without the certificate's issuer";
  X509_STORE* store = SSL_CTX_get_cert_store(SSL_get_SSL_CTX(ssl));
  if (OCSP_basic_verify(response.get(), chain, store, OCSP_NOEXPLICIT) != 1) {
    return "the stapled OCSP response is not signed on behalf of the certificate's issuer";
  }
  OCSP_SINGLERESP* single = findStatus(response.get(), sk_X509_value(chain, 0), sk_X509_value(chain, 1));
  if (single == nullptr) return "the stapled OCSP response is for another certificate";
  ASN1_GENERALIZEDTIME *made = nullptr, *next = nullptr;
  const int status = OCSP_single_get0_status(single, nullptr, nullptr, &made, &next);
  if (status == V_OCSP_CERTSTATUS_REVOKED) return "the stapled OCSP response says that the certificate is revoked";
  if (status != V_OCSP_CERTSTATUS_GOOD) return "the stapled OCSP response says that the certificate is unknown";
  if (OCSP_check_validity(made, next, kClockSkewSeconds, next != nullptr ? -1 : kMaxSecondsWithNoNextUpdate) != 1) {
    return "the stapled OCSP response is out of date";
  }
  return nullptr;
}

// OpenSSL calls this once it has verified the chain, whether or not the server has stapled anything.
int checkStaple(SSL* ssl, void* /*argument*/) noexcept {
  OpenSslEngine& engine = OpenSslEngine::of(ssl);
  try {
    const std::string der = stapledResponseOf(ssl);
    if (der.empty() && engine.context().ocspCheck() == OcspCheck::kIfStapled) return 1;
    const char* fault = der.empty() ? "the server has stapled no OCSP response" : faultOf(ssl, der);
    ERR_clear_error();
    engine.setRefusal(fault);
    return fault == nullptr ? 1 : 0;
  } catch (const std::bad_alloc&) {
    return -1;
  }
}

void checkServersResponses(SSL_CTX* context) { SSL_CTX_set_tlsext_status_cb(context, &checkStaple); }

#endif

}  // namespace

void setUpOcsp(SSL_CTX* context, const SslSettings& settings) {
  if (settings.ocspResponse && settings.isClient) throw IllegalArgumentException("ocspResponse() is for servers");
  if (settings.ocspResponse) checkOwnResponse(context, *settings.ocspResponse);
  if (settings.ocspCheck != OcspCheck::kNone) {
    if (!settings.isClient || settings.trustsEverybody) {
      throw IllegalArgumentException("checkOcsp() is for clients that verify the server's chain");
    }
    checkServersResponses(context);
  }
  if (!settings.isClient && settings.usesOcsp()) SSL_CTX_set_tlsext_status_cb(context, &staple);
}

std::string stapledResponseOf(SSL* ssl) {
  const uint8_t* bytes = nullptr;
  // NOLINTNEXTLINE(bugprone-multi-level-implicit-pointer-conversion): OpenSSL's macro passes it on as a void*.
  const auto size = SSL_get_tlsext_status_ocsp_resp(ssl, &bytes);
  return size > 0 ? std::string(reinterpret_cast<const char*>(bytes), size) : std::string();
}

}  // namespace netty::internal
