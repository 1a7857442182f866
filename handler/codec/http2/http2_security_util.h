// Http2SecurityUtil: the cipher suites that suit HTTP/2 (RFC 9113, section 9.2).
//
//   builder.ciphers(Http2SecurityUtil::kCiphers, SupportedCipherSuiteFilter::kInstance);
#pragma once

#include <string_view>

#include "netty_cpp/util/requirements.h"

namespace netty {

struct Http2SecurityUtil {
  static constexpr std::string_view kCiphers[] = {
      "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256",
      "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256",
      "TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384",
      "TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384",
      "TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256",
      "TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256",
      "TLS_AES_128_GCM_SHA256",
      "TLS_AES_256_GCM_SHA384",
      "TLS_CHACHA20_POLY1305_SHA256",
  };
};

}  // namespace netty
