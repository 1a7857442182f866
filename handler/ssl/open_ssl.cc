#include "netty_cpp/handler/ssl/open_ssl.h"

namespace netty::internal {

std::string takeOpenSslError() {
  const char* reason = ERR_reason_error_string(ERR_peek_error());
  ERR_clear_error();
  return reason != nullptr ? reason : "the TLS library gave no reason";
}

}  // namespace netty::internal
