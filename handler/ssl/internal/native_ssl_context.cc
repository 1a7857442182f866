#include "netty_cpp/handler/ssl/internal/native_ssl_context.h"

#include <openssl/sha.h>

#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "netty_cpp/handler/ssl/internal/cipher_suites.h"
#include "netty_cpp/handler/ssl/internal/ocsp.h"
#include "netty_cpp/handler/ssl/internal/open_ssl_engine.h"
#include "netty_cpp/handler/ssl/internal/peer_verification.h"
#include "netty_cpp/handler/ssl/internal/pem_parser.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal/octets.h"
#include "netty_cpp/util/internal_logger.h"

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

// A session is resumed only by a context that gives the same digest, whatever ticket keys two contexts share. So a
// resumption cannot pass over a stricter trust store or a newer revocation list, nor lead to another site's server.
void setSessionIdContext(SSL_CTX* context, const SslSettings& settings) {
  std::string text = fmt::format("{} {}", static_cast<int>(settings.clientAuth), settings.trustsEverybody);
  const auto add = [&text](const std::string& part) { text += fmt::format(" {}:{}", part.size(), part); };
  add(pemOf(SSL_CTX_get0_certificate(context)));
  add(settings.trusted ? settings.trusted->text() : "");
  for (const PemSource& list : settings.revocationLists) add(list.text());
  std::array<uint8_t, SHA256_DIGEST_LENGTH> digest;
  checkOpenSsl(SHA256(bytesOf(text), text.size(), digest.data()), "sessions");
  checkOpenSsl(SSL_CTX_set_session_id_context(context, digest.data(), digest.size()), "sessions");
}

#ifndef OPENSSL_IS_BORINGSSL
// Each resumption brings a ticket with a whole new lifetime, so a client that kept coming back would otherwise never
// need a current certificate again.
void endWithCertificate(SSL_SESSION* session) noexcept {
  const X509* certificate = SSL_SESSION_get0_peer(session);
  if (certificate == nullptr) return;
  constexpr int64_t kSecondsInDay = 24L * 3600;
  int days = 0, seconds = 0;
  const bool isKnown = ASN1_TIME_diff(&days, &seconds, nullptr, X509_get0_notAfter(certificate)) == 1;
  const int64_t left = isKnown ? days * kSecondsInDay + seconds : 0;
  if (left >= SSL_SESSION_get_timeout(session)) return;
  if (left > 0) return void(SSL_SESSION_set_timeout(session, left));
  // A session with no time left would still be good in the second of its making, so that second is moved far back.
#if OPENSSL_VERSION_NUMBER >= 0x30300000L
  SSL_SESSION_set_time_ex(session, 1);
#else
  SSL_SESSION_set_time(session, 1);
#endif
}

void endSessionsWithCertificates(SSL_CTX* context) {
  const auto beforeTicket = [](SSL* ssl, void* /*argument*/) {
    endWithCertificate(SSL_get_session(ssl));
    return 1;
  };
  checkOpenSsl(SSL_CTX_set_session_ticket_cb(context, beforeTicket, nullptr, nullptr), "sessions");
  SSL_CTX_sess_set_new_cb(context, [](SSL* /*ssl*/, SSL_SESSION* cached) {
    endWithCertificate(cached);
    return 0;  // The library keeps its reference.
  });
}
#endif

}  // namespace

NativeSslContext::NativeSslContext(const SslSettings& settings)
    : isClient_(settings.isClient),
      checksHostName_(settings.isClient && settings.checksHostName && !settings.trustsEverybody),
      startTls_(settings.startTls),
      usesOcsp_(settings.usesOcsp()),
      ocspCheck_(settings.ocspCheck),
      ocspResponse_(settings.ocspResponse ? settings.ocspResponse->text() : ""),
      trustCallback_(settings.trustCallback),
      keyLog_(settings.keyLog),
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
  setUpPeerVerification(native(), settings);
  setUpOcsp(native(), settings);
  if (keyLog_) SSL_CTX_set_keylog_callback(native(), &logKey);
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

void NativeSslContext::logKey(const SSL* ssl, const char* line) noexcept {
  try {
    OpenSslConnection::of(ssl).context().keyLog_(line);
  } catch (...) {
    // The exception is left out of the log, because its message may quote the line.
    static constexpr InternalLogger kLogger("netty.SslContext");
    kLogger.warn("The key log threw an exception, and has lost a line");
  }
}

void NativeSslContext::setUpSessions(const SslSettings& settings) {
  // A resumed session brings neither a chain for the callback nor a stapled response, so those contexts resume none.
  if (trustCallback_ || (isClient_ && usesOcsp_)) {
    SSL_CTX_set_session_cache_mode(native(), SSL_SESS_CACHE_OFF);
    SSL_CTX_set_options(native(), SSL_OP_NO_TICKET);
    checkOpenSsl(SSL_CTX_set_num_tickets(native(), 0), "sessions");
    if (!isClient_) setSessionIdContext(native(), settings);
    return;
  }
  if (!settings.sessionTickets) {
    if (isClient_) throw IllegalArgumentException("sessionTickets() is for servers");
    SSL_CTX_set_options(native(), SSL_OP_NO_TICKET);
  }
  if (settings.sessionTimeout > 0) {
    SSL_CTX_set_timeout(native(), settings.sessionTimeout);
#ifdef OPENSSL_IS_BORINGSSL  // It has a separate lifetime for TLS 1.3.
    SSL_CTX_set_session_psk_dhe_timeout(native(), settings.sessionTimeout);
#endif
  }
  if (isClient_) {
    SSL_CTX_set_session_cache_mode(native(), SSL_SESS_CACHE_CLIENT | SSL_SESS_CACHE_NO_INTERNAL);
    SSL_CTX_sess_set_new_cb(native(), &OpenSslConnection::keepSession);
    return;
  }
  SSL_CTX_sess_set_cache_size(native(), sessionCacheSizeOf(settings));
  // Each resumption brings a new ticket. A second would slow every handshake, for clients that resume two at once.
  checkOpenSsl(SSL_CTX_set_num_tickets(native(), 1), "sessions");
  setSessionIdContext(native(), settings);
  TicketKeys::installIn(native());
#ifndef OPENSSL_IS_BORINGSSL  // It has no such hook, but ends a chain of resumptions after a week.
  if (settings.clientAuth != ClientAuth::kNone) endSessionsWithCertificates(native());
#endif
}

Ref<SslHandler> NativeSslContext::newHandler(ByteBufAllocator& alloc, std::string_view peerHost, int32_t peerPort) {
  return make<SslHandler>(std::make_unique<OpenSslEngine>(*this, alloc, peerHost, peerPort), startTls_);
}

}  // namespace netty::internal
