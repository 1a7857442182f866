#include "netty_cpp/handler/ssl/internal/cipher_suites.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "netty_cpp/handler/ssl/internal/open_ssl_support.h"

namespace netty::internal {
namespace {

std::vector<CipherSuite> askLibrary() {
  std::vector<CipherSuite> suites;
  // BoringSSL does not list these.
  for (const char* name : {"TLS_AES_128_GCM_SHA256", "TLS_AES_256_GCM_SHA384", "TLS_CHACHA20_POLY1305_SHA256"}) {
    suites.push_back({name, name, true});
  }
  const Owned<SSL_CTX> context(checkOpenSsl(SSL_CTX_new(TLS_method()), "cannot make a TLS context"));
  const STACK_OF(SSL_CIPHER)* listed = SSL_CTX_get_ciphers(context.get());
  for (int i = 0; i < static_cast<int>(sk_SSL_CIPHER_num(listed)); ++i) {
    const SSL_CIPHER* cipher = sk_SSL_CIPHER_value(listed, i);
    const bool isTls13 = SSL_CIPHER_get_kx_nid(cipher) == NID_kx_any;
    if (!isTls13) suites.push_back({standardNameOf(cipher), SSL_CIPHER_get_name(cipher), false});
  }
  return suites;
}

}  // namespace

const std::vector<CipherSuite>& cipherSuites() {
  static const auto& suites = *new std::vector(askLibrary());
  return suites;
}

const CipherSuite* findCipherSuite(std::string_view name) {
  const absl::string_view bare = absl::StripAsciiWhitespace({name.data(), name.size()});
  const auto found = std::ranges::find_if(cipherSuites(), [bare](const CipherSuite& suite) {
    return absl::EqualsIgnoreCase(bare, suite.standardName) || absl::EqualsIgnoreCase(bare, suite.openSslName);
  });
  return found == cipherSuites().end() ? nullptr : &*found;
}

}  // namespace netty::internal
