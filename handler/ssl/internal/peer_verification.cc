#include "netty_cpp/handler/ssl/internal/peer_verification.h"

#include <openssl/x509v3.h>

#include <set>

#include "netty_cpp/handler/ssl/internal/open_ssl_engine.h"
#include "netty_cpp/handler/ssl/internal/pem_parser.h"

namespace netty::internal {
namespace {

// A client with several certificates picks one by the authorities that the server names.
void nameAuthorities(SSL_CTX* context, const std::vector<Owned<X509>>& trusted) {
  // The JDK refuses a handshake message of over 32 KiB. A part of the list would keep some clients from answering, so
  // a longer list is left out, which asks for any certificate (RFC 5246, section 7.4.4).
  constexpr size_t kMaxListSize = 32'000, kLengthSize = 2;
  const auto isBefore = [](const Owned<X509_NAME>& a, const Owned<X509_NAME>& b) {
    return X509_NAME_cmp(a.get(), b.get()) < 0;
  };
  std::set<Owned<X509_NAME>, decltype(isBefore)> names(isBefore);
  size_t size = 0;
  for (const Owned<X509>& each : trusted) {
    // A client whose own certificate is trusted looks for that certificate's issuer in the list.
    auto* name = X509_check_ca(each.get()) != 0 ? X509_get_subject_name(each.get()) : X509_get_issuer_name(each.get());
    if (names.emplace(checkOpenSsl(X509_NAME_dup(name), "authorities")).second) {
      size += kLengthSize + i2d_X509_NAME(name, nullptr);
    }
    if (size > kMaxListSize) return;
  }
  const Owned<STACK_OF(X509_NAME)> list(checkOpenSsl(sk_X509_NAME_new_null(), "authorities"));
  for (const Owned<X509_NAME>& name : names) checkOpenSsl(sk_X509_NAME_push(list.get(), name.get()), "authorities");
  SSL_CTX_set_client_CA_list(context, checkOpenSsl(SSL_dup_CA_list(list.get()), "authorities"));
}

// Keeps the chain for the trust callback, since BoringSSL does not keep the verified one.
template <bool kVerifies>
int keepChain(X509_STORE_CTX* check, void* /*argument*/) noexcept {
  if (kVerifies && X509_verify_cert(check) != 1) return 0;
  auto* ssl = static_cast<SSL*>(X509_STORE_CTX_get_ex_data(check, SSL_get_ex_data_X509_STORE_CTX_idx()));
  try {
    if (!OpenSslConnection::of(ssl).context().trustCallback()) return 1;
    STACK_OF(X509)* chain = kVerifies ? X509_STORE_CTX_get0_chain(check) : X509_STORE_CTX_get0_untrusted(check);
    std::vector<std::string> pems(sk_X509_num(chain));
    for (int i = 0; i < std::ssize(pems); ++i) pems[i] = pemOf(sk_X509_value(chain, i));
    OpenSslEngine::of(ssl).setPeerChain(std::move(pems));
    return 1;
  } catch (...) {
    return 0;
  }
}

// The library also wants a list that covers the trusted certificate at the chain's end, whose issuer may be unknown.
int excuseTrustAnchor(int isGood, X509_STORE_CTX* check) noexcept {
  if (isGood != 0 || X509_STORE_CTX_get_error(check) != X509_V_ERR_UNABLE_TO_GET_CRL) return isGood;
  const int length = static_cast<int>(sk_X509_num(X509_STORE_CTX_get0_chain(check)));
  if (X509_STORE_CTX_get_error_depth(check) != length - 1) return 0;
  X509_STORE_CTX_set_error(check, X509_V_OK);
  return 1;
}

void addRevocationLists(X509_STORE* store, const std::vector<PemSource>& sources) {
  for (const PemSource& source : sources) {
    for (const Owned<X509_CRL>& list : parseRevocationLists(source)) {
      checkOpenSsl(X509_STORE_add_crl(store, list.get()), source.name());
    }
    X509_STORE_set_flags(store, X509_V_FLAG_CRL_CHECK | X509_V_FLAG_CRL_CHECK_ALL);
  }
}

}  // namespace

void setUpPeerVerification(SSL_CTX* context, const SslSettings& settings) {
  const bool hasLists = !settings.revocationLists.empty();
  if (!settings.isClient && settings.clientAuth == ClientAuth::kNone) {
    if (!hasLists && !settings.trustCallback) return;
    throw IllegalArgumentException("a server's trustCallback() and revocationList() need clientAuth()");
  }
  const bool required = !settings.isClient && settings.clientAuth == ClientAuth::kRequire;
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER | (required ? SSL_VERIFY_FAIL_IF_NO_PEER_CERT : 0),
                     hasLists ? &excuseTrustAnchor : nullptr);
  if (settings.trustsEverybody) {
    if (hasLists) throw IllegalArgumentException("revocationList() cannot work with InsecureTrustManagerFactory");
    return SSL_CTX_set_cert_verify_callback(context, &keepChain<false>, nullptr);
  }
  if (settings.trustCallback) SSL_CTX_set_cert_verify_callback(context, &keepChain<true>, nullptr);
  X509_STORE* store = SSL_CTX_get_cert_store(context);
  if (settings.trusted) {
    X509_STORE_set_flags(store, X509_V_FLAG_PARTIAL_CHAIN);
    const std::vector<Owned<X509>> trusted = parseCertificates(*settings.trusted);
    for (const Owned<X509>& certificate : trusted) {
      checkOpenSsl(X509_STORE_add_cert(store, certificate.get()), settings.trusted->name());
    }
    if (!settings.isClient) nameAuthorities(context, trusted);
  } else {
    checkOpenSsl(SSL_CTX_set_default_verify_paths(context), "cannot load the system's roots");
  }
  addRevocationLists(store, settings.revocationLists);
  // The signer of an OCSP response is verified against the store alone, without the context's callback.
  if (hasLists) X509_STORE_set_verify_cb(store, &excuseTrustAnchor);
}

}  // namespace netty::internal
