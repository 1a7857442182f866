// OCSP stapling (RFC 6066, section 8), and the checks of a response (RFC 6960). BoringSSL can carry a response, but has
// no code to read one.
#pragma once

#include <string>
#include <vector>

#include "netty_cpp/handler/ssl/internal/open_ssl_support.h"
#include "netty_cpp/handler/ssl/ssl_context_builder.h"

namespace netty::internal {

// Throws IllegalArgumentException for settings that are wrong, or that the library cannot honour.
void setUpOcsp(SSL_CTX* context, const SslSettings& settings);

// For a client. Empty if the server has stapled nothing.
std::string stapledResponseOf(SSL* ssl);

}  // namespace netty::internal
