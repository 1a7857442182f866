// OpenSsl: which TLS library the program is linked with, OpenSSL or BoringSSL, and what it can do. Thread-safe.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "netty_cpp/util/requirements.h"

namespace netty {

class OpenSsl {
 public:
  OpenSsl() = delete;

  static int64_t version();
  // Such as "OpenSSL 3.0.17 1 Jul 2025", or "BoringSSL".
  static std::string versionString();

  // What SslContextBuilder::ciphers() takes: by the standard names, or by OpenSSL's.
  static std::vector<std::string> availableJavaCipherSuites();
  static std::vector<std::string> availableOpenSslCipherSuites();
  static bool isCipherSuiteAvailable(std::string_view name);
};

}  // namespace netty
