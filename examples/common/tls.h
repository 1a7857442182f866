// The flags of the examples that can speak TLS: --cert, --key and --trust.
#pragma once

#include <string>
#include <vector>

#include "netty_cpp/handler/ssl/ssl_context.h"

namespace example {

// Null without --cert. With --trust, clients must show a certificate.
netty::Ref<netty::SslContext> serverSslContext(std::vector<std::string> applicationProtocols = {});
// Trusts --trust, or else the system's roots, and shows --cert if it is asked.
netty::Ref<netty::SslContext> clientSslContext(std::vector<std::string> applicationProtocols = {});

}  // namespace example
