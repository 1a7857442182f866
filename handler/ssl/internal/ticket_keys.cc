#include "netty_cpp/handler/ssl/internal/ticket_keys.h"

#include <openssl/hmac.h>
#include <openssl/rand.h>

#ifndef OPENSSL_IS_BORINGSSL
#include <openssl/core_names.h>
#endif

#include <algorithm>
#include <utility>

#include "netty_cpp/handler/ssl/internal/open_ssl_engine.h"
#include "netty_cpp/util/internal/octets.h"

namespace netty {
namespace {

constexpr size_t kNameSize = 16, kIvSize = 16, kShortKeySize = 16, kLongKeySize = 32;
constexpr std::chrono::hours kOwnKeyLifetime{48};

std::string randomBytes(int size) {
  std::string bytes(size, '\0');
  internal::checkOpenSsl(RAND_bytes(reinterpret_cast<uint8_t*>(bytes.data()), size) == 1, "cannot make a ticket key");
  return bytes;
}

#ifdef OPENSSL_IS_BORINGSSL
using MacContext = HMAC_CTX;

bool initMac(MacContext* mac, const std::string& key) {
  return HMAC_Init_ex(mac, key.data(), key.size(), EVP_sha256(), nullptr) == 1;
}
#else
using MacContext = EVP_MAC_CTX;

bool initMac(MacContext* mac, const std::string& key) {
  char digest[] = "SHA256";
  const OSSL_PARAM parameters[] = {OSSL_PARAM_construct_utf8_string(OSSL_MAC_PARAM_DIGEST, digest, 0),
                                   OSSL_PARAM_construct_end()};
  return EVP_MAC_init(mac, internal::bytesOf(key), key.size(), parameters) == 1;
}
#endif

int useKey(SSL* ssl, uint8_t* name, uint8_t* iv, EVP_CIPHER_CTX* cipher, MacContext* mac, int seals) noexcept {
  constexpr int kError = -1, kUnknownKey = 0, kDone = 1, kDoneAndRenew = 2;
  try {
    const auto found = internal::OpenSslEngine::of(ssl).context().sessionContext().find(
        seals != 0 ? std::string_view() : std::string_view(reinterpret_cast<char*>(name), kNameSize));
    if (!found) return kUnknownKey;
    const OpenSslSessionTicketKey& key = found->key;
    if (seals != 0) {
      std::ranges::copy(key.name(), name);
      if (RAND_bytes(iv, kIvSize) != 1) return kError;
    }
    const EVP_CIPHER* aes = key.aesKey().size() == kLongKeySize ? EVP_aes_256_cbc() : EVP_aes_128_cbc();
    if (EVP_CipherInit_ex(cipher, aes, nullptr, internal::bytesOf(key.aesKey()), iv, seals) != 1 ||
        !initMac(mac, key.hmacKey())) {
      return kError;
    }
    // A TLS 1.3 client uses each ticket once, and OpenSSL sends it the next only when it is told to renew.
    return seals == 0 && (!found->isNewest || SSL_version(ssl) >= TLS1_3_VERSION) ? kDoneAndRenew : kDone;
  } catch (...) {
    return kError;
  }
}

}  // namespace

OpenSslSessionTicketKey::OpenSslSessionTicketKey(std::string name, std::string hmacKey, std::string aesKey)
    : name_(std::move(name)), hmacKey_(std::move(hmacKey)), aesKey_(std::move(aesKey)) {
  const auto isKey = [](const std::string& key) { return key.size() == kShortKeySize || key.size() == kLongKeySize; };
  if (name_.size() != kNameSize || !isKey(hmacKey_) || !isKey(aesKey_)) {
    throw IllegalArgumentException("a ticket key needs a name of 16 bytes, and two keys of 16 or 32 bytes");
  }
}

OpenSslSessionTicketKey OpenSslSessionTicketKey::generate() {
  return {randomBytes(kNameSize), randomBytes(kLongKeySize), randomBytes(kLongKeySize)};
}

namespace internal {

void TicketKeys::installIn(SSL_CTX* context) {
#ifdef OPENSSL_IS_BORINGSSL
  checkOpenSsl(SSL_CTX_set_tlsext_ticket_key_cb(context, &useKey), "sessions");
#else
  checkOpenSsl(SSL_CTX_set_tlsext_ticket_key_evp_cb(context, &useKey), "sessions");
#endif
}

void TicketKeys::setTicketKeys(std::vector<OpenSslSessionTicketKey> keys) {
  const MutexLock lock(mutex_);
  if (keys.empty() && made_) return;
  keys_ = std::move(keys);
  made_.reset();
}

std::optional<TicketKeys::Found> TicketKeys::find(std::string_view name, std::chrono::steady_clock::time_point now) {
  const MutexLock lock(mutex_);
  if (keys_.empty() || (made_ && now - *made_ >= kOwnKeyLifetime)) {
    // The last key goes on opening tickets, unless it has been out of use for a lifetime too.
    const bool keepsLast = made_ && now - *made_ < 2 * kOwnKeyLifetime;
    keys_.insert(keys_.begin(), OpenSslSessionTicketKey::generate());
    keys_.erase(keys_.begin() + (keepsLast ? 2 : 1), keys_.end());
    made_ = now;
  }
  const auto key = name.empty() ? keys_.begin() : std::ranges::find(keys_, name, &OpenSslSessionTicketKey::name);
  if (key == keys_.end()) return std::nullopt;
  return Found{*key, key == keys_.begin()};
}

}  // namespace internal
}  // namespace netty
