#include "netty_cpp/handler/ssl/internal/native_ssl_context.h"

#include <openssl/x509v3.h>

#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "netty_cpp/handler/ssl/internal/cipher_suites.h"
#include "netty_cpp/handler/ssl/internal/open_ssl_engine.h"
#include "netty_cpp/handler/ssl/internal/pem_parser.h"
#include "netty_cpp/util/format.h"

namespace netty::internal {
namespace {

constexpr int64_t kDefaultSessionCacheSize = 20'480;

int64_t sessionCacheSizeOf(const SslSettings& settings) {
  return settings.sessionCacheSize > 0 ? settings.sessionCacheSize : kDefaultSessionCacheSize;
}

bool isSameName(const std::string& typed, const char* name) {
  return absl::EqualsIgnoreCase(absl::StripAsciiWhitespace(typed), name);
}

struct Versions {
  bool tls12 = false;
  bool tls13 = false;
};

// Gives the versions that have a cipher.
Versions setCiphers(SSL_CTX* context, const std::vector<std::string>& names) {
  if (names.empty()) return {true, true};
  std::vector<std::string> tls12, tls13;
  for (const std::string& name : names) {
    const CipherSuite* suite = findCipherSuite(name);
    if (suite == nullptr) throw IllegalArgumentException("'" + name + "' is not a cipher that the TLS library has on");
    (suite->isTls13 ? tls13 : tls12).push_back(suite->openSslName);
  }
  if (!tls12.empty()) checkOpenSsl(SSL_CTX_set_cipher_list(context, absl::StrJoin(tls12, ":").c_str()), "ciphers");
#ifndef OPENSSL_IS_BORINGSSL  // Its TLS 1.3 ciphers are fixed.
  if (!tls13.empty()) checkOpenSsl(SSL_CTX_set_ciphersuites(context, absl::StrJoin(tls13, ":").c_str()), "ciphers");
#endif
  return {!tls12.empty(), !tls13.empty()};
}

void setVersions(SSL_CTX* context, const std::vector<std::string>& names, Versions usable) {
  Versions on;
  for (const std::string& name : names) {
    if (isSameName(name, "TLSv1.2")) {
      on.tls12 = usable.tls12;
    } else if (isSameName(name, "TLSv1.3")) {
      on.tls13 = usable.tls13;
    } else {
      throw IllegalArgumentException("a protocol must be TLSv1.2 or TLSv1.3, not '" + name + "'");
    }
  }
  if (!on.tls12 && !on.tls13) throw IllegalArgumentException("no protocol is both turned on and has a cipher");
  checkOpenSsl(SSL_CTX_set_min_proto_version(context, on.tls12 ? TLS1_2_VERSION : TLS1_3_VERSION), "protocols");
  checkOpenSsl(SSL_CTX_set_max_proto_version(context, on.tls13 ? TLS1_3_VERSION : TLS1_2_VERSION), "protocols");
}

void setIdentity(SSL_CTX* context, const SslIdentity& identity) {
  const std::vector<Owned<X509>> chain = parseCertificates(identity.chain);
  const Owned<EVP_PKEY> key = parsePrivateKey(identity.key, identity.password);
  if (X509_check_private_key(chain[0].get(), key.get()) != 1) {
    ERR_clear_error();
    throw IllegalArgumentException(fmt::format("the key in {} does not belong to the first certificate in {}",
                                               identity.key.name(), identity.chain.name()));
  }
  bool usable =
      SSL_CTX_use_certificate(context, chain[0].get()) == 1 && SSL_CTX_use_PrivateKey(context, key.get()) == 1;
  for (size_t i = 1; usable && i < chain.size(); ++i) usable = SSL_CTX_add1_chain_cert(context, chain[i].get()) == 1;
  if (!usable) throw IllegalArgumentException("cannot use " + identity.chain.name() + ": " + takeOpenSslError());
}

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

void setTrust(SSL_CTX* context, const SslSettings& settings) {
  if (!settings.isClient && settings.clientAuth == ClientAuth::kNone) return;
  const bool required = !settings.isClient && settings.clientAuth == ClientAuth::kRequire;
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER | (required ? SSL_VERIFY_FAIL_IF_NO_PEER_CERT : 0), nullptr);
  if (settings.trustsEverybody) {
    SSL_CTX_set_cert_verify_callback(context, [](X509_STORE_CTX*, void*) { return 1; }, nullptr);
  } else if (settings.trusted) {
    X509_STORE* store = SSL_CTX_get_cert_store(context);
    X509_STORE_set_flags(store, X509_V_FLAG_PARTIAL_CHAIN);
    const std::vector<Owned<X509>> trusted = parseCertificates(*settings.trusted);
    for (const Owned<X509>& certificate : trusted) {
      checkOpenSsl(X509_STORE_add_cert(store, certificate.get()), settings.trusted->name());
    }
    if (!settings.isClient) nameAuthorities(context, trusted);
  } else {
    checkOpenSsl(SSL_CTX_set_default_verify_paths(context), "cannot load the system's roots");
  }
}

}  // namespace

NativeSslContext::NativeSslContext(const SslSettings& settings)
    : isClient_(settings.isClient),
      checksHostName_(settings.isClient && settings.checksHostName && !settings.trustsEverybody),
      startTls_(settings.startTls),
      clientSessions_(sessionCacheSizeOf(settings), settings.sessionTimeout > 0
                                                        ? std::optional(std::chrono::seconds(settings.sessionTimeout))
                                                        : std::nullopt),
      native_(checkOpenSsl(SSL_CTX_new(TLS_method()), "cannot make a TLS context")) {
  if (isClient_ && startTls_) {
    throw IllegalArgumentException("startTls is for servers: a client adds its SslHandler once the server has agreed");
  }
  SSL_CTX_set_options(native(), SSL_OP_NO_COMPRESSION | SSL_OP_NO_RENEGOTIATION | SSL_OP_CIPHER_SERVER_PREFERENCE);
  // An idle connection keeps no record buffers, and a chain is what the file holds.
  SSL_CTX_set_mode(native(), SSL_MODE_RELEASE_BUFFERS | SSL_MODE_NO_AUTO_CHAIN);
  // The engine offers one whole record at a time, which OpenSSL can then take in one step.
  SSL_CTX_set_read_ahead(native(), 1);
#ifndef OPENSSL_IS_BORINGSSL  // It has no DHE suites.
  // Without a group, a server passes over every DHE suite. This picks one that is as strong as the certificate's key.
  checkOpenSsl(SSL_CTX_set_dh_auto(native(), 1), "ciphers");
#endif
  setVersions(native(), settings.protocols, setCiphers(native(), settings.ciphers));
  if (settings.identity) setIdentity(native(), *settings.identity);
  setTrust(native(), settings);
  setUpAlpn(settings.applicationProtocols);
  setUpSessions(settings);
}

void NativeSslContext::setUpAlpn(const ApplicationProtocolConfig& config) {
  for (const std::string& name : config.supportedProtocols()) {
    if (name.empty() || name.size() > UINT8_MAX) {
      throw IllegalArgumentException("the name of an application protocol must have 1 to 255 bytes");
    }
    alpnList_.push_back(name.size());
    alpnList_.insert(alpnList_.end(), name.begin(), name.end());
  }
  if (alpnList_.empty()) return;
  requiresAlpnMatch_ =
      config.selectorFailureBehavior() == ApplicationProtocolConfig::SelectorFailureBehavior::kFatalAlert;
  if (isClient_) {
    // Unlike its neighbours, it returns 0 for success.
    checkOpenSsl(SSL_CTX_set_alpn_protos(native(), alpnList_.data(), alpnList_.size()) == 0, "ALPN");
  } else {
    SSL_CTX_set_alpn_select_cb(native(), &selectProtocol, this);
  }
}

int NativeSslContext::selectProtocol(SSL* /*ssl*/, const uint8_t** selected, uint8_t* selectedSize,
                                     const uint8_t* offered, unsigned offeredSize, void* self) {
  const auto& context = *static_cast<const NativeSslContext*>(self);
  uint8_t* match = nullptr;
  if (SSL_select_next_proto(&match, selectedSize, context.alpnList_.data(), context.alpnList_.size(), offered,
                            offeredSize) != OPENSSL_NPN_NEGOTIATED) {
    return context.requiresAlpnMatch_ ? SSL_TLSEXT_ERR_ALERT_FATAL : SSL_TLSEXT_ERR_NOACK;
  }
  *selected = match;
  return SSL_TLSEXT_ERR_OK;
}

void NativeSslContext::setUpSessions(const SslSettings& settings) {
  if (settings.sessionTimeout > 0) {
    SSL_CTX_set_timeout(native(), settings.sessionTimeout);
#ifdef OPENSSL_IS_BORINGSSL  // It has a separate lifetime for TLS 1.3.
    SSL_CTX_set_session_psk_dhe_timeout(native(), settings.sessionTimeout);
#endif
  }
  if (isClient_) {
    SSL_CTX_set_session_cache_mode(native(), SSL_SESS_CACHE_CLIENT | SSL_SESS_CACHE_NO_INTERNAL);
    SSL_CTX_sess_set_new_cb(native(), &OpenSslEngine::keepSession);
    return;
  }
  SSL_CTX_sess_set_cache_size(native(), sessionCacheSizeOf(settings));
  // Each resumption brings a new ticket. A second would slow every handshake, for clients that resume two at once.
  checkOpenSsl(SSL_CTX_set_num_tickets(native(), 1), "sessions");
  // Without one, a server that asks for certificates fails each client that tries to resume. Any value does, as no two
  // contexts share a cache or ticket keys.
  constexpr uint8_t kSessionIdContext = 1;
  checkOpenSsl(SSL_CTX_set_session_id_context(native(), &kSessionIdContext, 1), "sessions");
}

Ref<SslHandler> NativeSslContext::newHandler(ByteBufAllocator& alloc, std::string_view peerHost, int32_t peerPort) {
  return make<SslHandler>(std::make_unique<OpenSslEngine>(*this, alloc, peerHost, peerPort), startTls_);
}

}  // namespace netty::internal
