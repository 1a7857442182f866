// Certificates, revocation lists and keys from PEM or DER. Blocks of other kinds, and text between blocks, are skipped.
// What these throw is an IllegalArgumentException with the source's name and the cause.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "netty_cpp/handler/ssl/internal/open_ssl_support.h"
#include "netty_cpp/handler/ssl/pem_source.h"

namespace netty::internal {

// At least one.
std::vector<Owned<X509>> parseCertificates(const PemSource& source);
std::vector<Owned<X509_CRL>> parseRevocationLists(const PemSource& source);
Owned<EVP_PKEY> parsePrivateKey(const PemSource& source, const std::optional<std::string>& password);

}  // namespace netty::internal
