// How a context verifies the certificates of its peers: the trusted ones, and the revocation lists.
#pragma once

#include "netty_cpp/handler/ssl/internal/open_ssl_support.h"
#include "netty_cpp/handler/ssl/ssl_context_builder.h"

namespace netty::internal {

// Throws IllegalArgumentException for a file or a setting that is wrong.
void setUpPeerVerification(SSL_CTX* context, const SslSettings& settings);

}  // namespace netty::internal
