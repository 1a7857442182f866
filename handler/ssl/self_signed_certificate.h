// SelfSignedCertificate, a fresh P-256 key and a certificate for one name, for tests. A value; nothing is written to
// disk.
//
//   SelfSignedCertificate ssc;
//   auto server = SslContextBuilder::forServer(ssc.certificate(), ssc.privateKey()).build();
//   auto client = SslContextBuilder::forClient().trustManager(ssc.certificate()).build();
#pragma once

#include <chrono>
#include <string>

#include "netty_cpp/handler/ssl/pem_source.h"

namespace netty {

class SelfSignedCertificate {
 public:
  using Time = std::chrono::system_clock::time_point;

  // `fqdn` is a host name of up to 64 bytes, or an IP address. By default it is valid from a year ago, for ten years.
  explicit SelfSignedCertificate(const std::string& fqdn = "localhost");
  SelfSignedCertificate(const std::string& fqdn, Time notBefore, Time notAfter);

  PemSource certificate() const { return PemSource::ofText(certificate_, "the self-signed certificate"); }
  PemSource privateKey() const { return PemSource::ofText(privateKey_, "the self-signed certificate's key"); }

 private:
  std::string certificate_;
  std::string privateKey_;
};

}  // namespace netty
