#include "netty_cpp/handler/ssl/open_ssl.h"

#include <openssl/crypto.h>

#include "netty_cpp/handler/ssl/internal/cipher_suites.h"

namespace netty {
namespace {

using internal::CipherSuite;

std::vector<std::string> each(std::string CipherSuite::* name) {
  std::vector<std::string> names;
  for (const CipherSuite& suite : internal::cipherSuites()) names.push_back(suite.*name);
  return names;
}

}  // namespace

int64_t OpenSsl::version() { return static_cast<int64_t>(OpenSSL_version_num()); }

std::string OpenSsl::versionString() { return OpenSSL_version(OPENSSL_VERSION); }

std::vector<std::string> OpenSsl::availableJavaCipherSuites() { return each(&CipherSuite::standardName); }

std::vector<std::string> OpenSsl::availableOpenSslCipherSuites() { return each(&CipherSuite::openSslName); }

bool OpenSsl::isCipherSuiteAvailable(std::string_view name) { return internal::findCipherSuite(name) != nullptr; }

}  // namespace netty
