#include "netty_cpp/handler/ssl/internal/open_ssl_support.h"

#include <openssl/pem.h>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"

namespace netty::internal {

std::string takeOpenSslError() {
  const char* reason = ERR_reason_error_string(ERR_peek_error());
  ERR_clear_error();
  if (reason == nullptr) return "the TLS library gave no reason";
#ifdef OPENSSL_IS_BORINGSSL
  // It gives the name of a constant where OpenSSL gives the words.
  return absl::StrReplaceAll(absl::AsciiStrToLower(reason), {{"_", " "}});
#else
  return reason;
#endif
}

std::string pemOf(X509* certificate) {
  return printedBy([certificate](BIO* bio) { return PEM_write_bio_X509(bio, certificate); });
}

std::string standardNameOf(const SSL_CIPHER* cipher) {
  const char* name = SSL_CIPHER_standard_name(cipher);
  return name != nullptr ? name : SSL_CIPHER_get_name(cipher);
}

}  // namespace netty::internal
