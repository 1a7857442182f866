// KeyStore, the contents of a PKCS#12 file, as Java's keytool and `openssl pkcs12` write them. A value.
//
//   SslContextBuilder::forServer(KeyStore("server.p12", password)).trustManager(KeyStore("trust.p12", password))
//
// What it throws is an IllegalArgumentException with the file's name and the cause, and never with the password.
#pragma once

#include <string>
#include <vector>

#include "netty_cpp/handler/ssl/pem_source.h"

namespace netty {
namespace internal {

// These are in PEM, but for the alias.
struct KeyStoreEntry {
  std::string alias;
  std::string key;
  std::string chain;
};

}  // namespace internal

class KeyStore {
 public:
  // The password opens the store and its keys.
  KeyStore(const PemSource& file, const std::string& password);

  // A key, and the chain that starts with its certificate. The alias, in any letter case, may be left out if the store
  // has only one key. BoringSSL reads no aliases, and no store with several keys.
  PemSource privateKey(const std::string& alias = "") const;
  PemSource certificateChain(const std::string& alias = "") const;
  // Every certificate of a store that has no key. Of any other store, as in Java: the entries that keytool has marked
  // as trusted, and each key's own certificate. BoringSSL cannot read those marks, and then this throws.
  PemSource trustedCertificates() const;

 private:
  const internal::KeyStoreEntry& entry(const std::string& alias) const;

  std::string name_;
  std::vector<internal::KeyStoreEntry> entries_;
  std::string trusted_;
};

}  // namespace netty
