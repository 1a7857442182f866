// The flags of the examples that can speak TLS: --cert, --key and --trust.
#pragma once

#include <string>
#include <vector>

#include "netty_cpp/handler/ssl/reloadable_ssl_context.h"

namespace example {

// What the flags name. Each is empty if it was not given, but the key is then in the certificate's file.
struct TlsFiles {
  static TlsFiles fromFlags();

  std::string cert;
  std::string key;
  std::string trust;
};

// Null without --cert. With --trust, clients must show a certificate. Its reload() reads the files again.
netty::Ref<netty::ReloadableSslContext> serverSslContext(std::vector<std::string> applicationProtocols = {});
// Trusts --trust, or else the system's roots, and shows --cert if it is asked.
netty::Ref<netty::SslContext> clientSslContext(std::vector<std::string> applicationProtocols = {});

}  // namespace example
