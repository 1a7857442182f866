#include "netty_cpp/handler/ssl/internal/pem_parser.h"

#include <openssl/pem.h>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "netty_cpp/util/format.h"

namespace netty::internal {
namespace {

// OpenSSL passes over a block that is indented, as one pasted from YAML is, and a chain would lose that certificate.
// BoringSSL does the same after a byte order mark.
Owned<BIO> openTrimmed(const PemSource& source) {
  ERR_clear_error();
  Owned<BIO> bio(checkOpenSsl(BIO_new(BIO_s_mem()), "cannot make a buffer"));
  for (const absl::string_view line : absl::StrSplit(source.text(), '\n')) {
    const std::string trimmed = std::string(absl::StripAsciiWhitespace(absl::StripPrefix(line, "\xEF\xBB\xBF"))) + '\n';
    checkOpenSsl(BIO_write(bio.get(), trimmed.data(), static_cast<int>(trimmed.size())) > 0, "cannot fill a buffer");
  }
  BIO_set_mem_eof_return(bio.get(), 0);
  return bio;
}

size_t occurrences(const std::string& text, const char* needle) {
  const auto pieces = absl::StrSplit(text, needle);
  return std::distance(pieces.begin(), pieces.end()) - 1;
}

struct PasswordRequest {
  const std::optional<std::string>& password;
  bool made = false;
};

// Without a callback, OpenSSL would prompt on the terminal.
int supplyPassword(char* buffer, int size, int /*encrypting*/, void* argument) {
  auto& request = *static_cast<PasswordRequest*>(argument);
  request.made = true;
  if (!request.password || std::ssize(*request.password) > size) return -1;
  return static_cast<int>(request.password->copy(buffer, size));
}

}  // namespace

std::vector<Owned<X509>> parseCertificates(const PemSource& source) {
  const Owned<BIO> bio = openTrimmed(source);
  const std::optional<std::string> none;
  PasswordRequest request{none};
  std::vector<Owned<X509>> certificates;
  while (X509* certificate = PEM_read_bio_X509_AUX(bio.get(), nullptr, &supplyPassword, &request)) {
    certificates.emplace_back(certificate);
  }
  const bool reachedEnd = ERR_GET_REASON(ERR_peek_last_error()) == PEM_R_NO_START_LINE;
  const std::string reason = takeOpenSslError();
  if (!reachedEnd) {
    throw IllegalArgumentException(
        fmt::format("certificate {} in {} is damaged: {}", certificates.size() + 1, source.name(), reason));
  }
  if (certificates.size() < occurrences(source.text(), "BEGIN CERTIFICATE-")) {
    throw IllegalArgumentException(source.name() + " has a -----BEGIN CERTIFICATE----- that is not alone on its line");
  }
  if (certificates.empty()) {
    throw IllegalArgumentException(
        source.name() +
        " has no certificate: it must be PEM, in ASCII or UTF-8, with a -----BEGIN CERTIFICATE----- line");
  }
  return certificates;
}

Owned<EVP_PKEY> parsePrivateKey(const PemSource& source, const std::optional<std::string>& password) {
  PasswordRequest request{password};
  Owned<EVP_PKEY> key(PEM_read_bio_PrivateKey(openTrimmed(source).get(), nullptr, &supplyPassword, &request));
  const std::string reason = takeOpenSslError();
  if (key) return key;
  if (request.made) {
    throw IllegalArgumentException(fmt::format("the key in {} is encrypted, and {}", source.name(),
                                               password ? "the password does not open it" : "no password was given"));
  }
  if (source.text().find("PRIVATE KEY-----") == std::string::npos) {
    throw IllegalArgumentException(
        source.name() +
        " has no private key: it must be PEM, in ASCII or UTF-8, with a -----BEGIN PRIVATE KEY----- line");
  }
  throw IllegalArgumentException(
      fmt::format("the key in {} is damaged, or is not PKCS#1, PKCS#8 or EC: {}", source.name(), reason));
}

}  // namespace netty::internal
