#include "netty_cpp/handler/ssl/open_ssl_support.h"

namespace netty::internal {

std::string takeOpenSslError() {
  const char* reason = ERR_reason_error_string(ERR_peek_error());
  ERR_clear_error();
  return reason != nullptr ? reason : "the TLS library gave no reason";
}

std::string standardNameOf(const SSL_CIPHER* cipher) {
  const char* name = SSL_CIPHER_standard_name(cipher);
  return name != nullptr ? name : SSL_CIPHER_get_name(cipher);
}

}  // namespace netty::internal
