#include "netty_cpp/handler/ssl/key_store.h"

#include <openssl/pem.h>
#include <openssl/pkcs12.h>
#include <openssl/x509v3.h>

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "netty_cpp/handler/ssl/internal/open_ssl_support.h"
#include "netty_cpp/util/internal/octets.h"

namespace netty {
namespace {

using internal::Owned;

struct Contents {
  struct Key {
    Owned<EVP_PKEY> key;
    std::string alias;
  };
  struct Certificate {
    Owned<X509> x509;
    std::string alias;
    bool isMarkedTrusted = false;
  };

  std::vector<Key> keys;
  std::vector<Certificate> certificates;
};

[[noreturn]] void refuse(const PemSource& file, const std::string& why) {
  ERR_clear_error();
  throw IllegalArgumentException(file.name() + " " + why);
}

constexpr const char* kWrongPassword = "is damaged, or the password does not open it";

#ifdef OPENSSL_IS_BORINGSSL

constexpr bool kReadsAttributes = false;

Contents read(const PemSource& file, const std::string& password) {
  CBS input;
  CBS_init(&input, internal::bytesOf(file.text()), file.text().size());
  const bssl::UniquePtr<STACK_OF(X509)> certificates(internal::checkOpenSsl(sk_X509_new_null(), file.name()));
  EVP_PKEY* key = nullptr;
  if (PKCS12_get_key_and_certs(&key, certificates.get(), &input, password.c_str()) != 1) {
    if (ERR_GET_REASON(ERR_peek_last_error()) == PKCS8_R_INCORRECT_PASSWORD) refuse(file, kWrongPassword);
    refuse(file, "is not a PKCS#12 key store that BoringSSL can read: " + internal::takeOpenSslError());
  }
  Contents contents;
  if (key != nullptr) contents.keys.push_back({Owned<EVP_PKEY>(key), ""});
  while (X509* each = sk_X509_shift(certificates.get())) contents.certificates.push_back({Owned<X509>(each), ""});
  return contents;
}

#else

constexpr bool kReadsAttributes = true;
constexpr const char* kCannotDecrypt =
    "has a part that the password does not open, or that needs a cipher which the TLS library lacks, such as the RC2 "
    "of old tools. Write it again with a current keytool: keytool -importkeystore -srckeystore OLD -destkeystore NEW";

struct Pkcs12Deleter {
  void operator()(PKCS12* store) const { PKCS12_free(store); }
  void operator()(STACK_OF(PKCS7) * parts) const { sk_PKCS7_pop_free(parts, PKCS7_free); }
  void operator()(STACK_OF(PKCS12_SAFEBAG) * bags) const { sk_PKCS12_SAFEBAG_pop_free(bags, PKCS12_SAFEBAG_free); }
  void operator()(PKCS8_PRIV_KEY_INFO* key) const { PKCS8_PRIV_KEY_INFO_free(key); }
  void operator()(ASN1_OBJECT* object) const { ASN1_OBJECT_free(object); }
  void operator()(char* text) const { OPENSSL_free(text); }
};
template <class T>
using Held = std::unique_ptr<T, Pkcs12Deleter>;

void readBag(const PemSource& file, PKCS12_SAFEBAG* bag, const char* password, Contents& contents) {
  const Held<char> friendlyName(PKCS12_get_friendlyname(bag));
  const std::string alias = friendlyName ? friendlyName.get() : "";
  const int kind = PKCS12_SAFEBAG_get_nid(bag);
  if (kind == NID_certBag) {
    Owned<X509> certificate(PKCS12_SAFEBAG_get1_cert(bag));
    if (!certificate) refuse(file, "has a damaged certificate");
    // keytool gives this attribute, Oracle's trustedKeyUsage, to each trustedCertEntry.
    const Held<ASN1_OBJECT> mark(internal::checkOpenSsl(OBJ_txt2obj("2.16.840.1.113894.746875.1.1", 1), file.name()));
    const bool isMarked = X509at_get_attr_by_OBJ(PKCS12_SAFEBAG_get0_attrs(bag), mark.get(), -1) >= 0;
    contents.certificates.push_back({std::move(certificate), alias, isMarked});
  } else if (kind == NID_keyBag || kind == NID_pkcs8ShroudedKeyBag) {
    const Held<PKCS8_PRIV_KEY_INFO> opened(kind == NID_keyBag ? nullptr : PKCS12_decrypt_skey(bag, password, -1));
    const PKCS8_PRIV_KEY_INFO* info = kind == NID_keyBag ? PKCS12_SAFEBAG_get0_p8inf(bag) : opened.get();
    if (info == nullptr) refuse(file, kCannotDecrypt);
    Owned<EVP_PKEY> key(EVP_PKCS82PKEY(info));
    if (!key) refuse(file, "has a key that the TLS library cannot read");
    contents.keys.push_back({std::move(key), alias});
  }
}

// PKCS12_parse() would silently take the first of several keys, and gives no aliases.
Contents read(const PemSource& file, const std::string& password) {
  const uint8_t* bytes = internal::bytesOf(file.text());
  const Held<PKCS12> store(d2i_PKCS12(nullptr, &bytes, std::ssize(file.text())));
  if (!store) refuse(file, "is damaged, or is not a PKCS#12 key store");
  const char* secret = password.c_str();
  if (PKCS12_mac_present(store.get()) == 1 && PKCS12_verify_mac(store.get(), secret, -1) != 1) {
    // PKCS#12 tells an empty password from none, and its writers differ on which they use.
    if (!password.empty() || PKCS12_verify_mac(store.get(), nullptr, 0) != 1) refuse(file, kWrongPassword);
    secret = nullptr;
  }
  const Held<STACK_OF(PKCS7)> parts(PKCS12_unpack_authsafes(store.get()));
  if (!parts) refuse(file, "is damaged");
  Contents contents;
  for (int i = 0; i < sk_PKCS7_num(parts.get()); ++i) {
    PKCS7* part = sk_PKCS7_value(parts.get(), i);
    const Held<STACK_OF(PKCS12_SAFEBAG)> bags(PKCS7_type_is_encrypted(part) ? PKCS12_unpack_p7encdata(part, secret, -1)
                                                                            : PKCS12_unpack_p7data(part));
    if (!bags) refuse(file, kCannotDecrypt);
    for (int j = 0; j < sk_PKCS12_SAFEBAG_num(bags.get()); ++j) {
      readBag(file, sk_PKCS12_SAFEBAG_value(bags.get(), j), secret, contents);
    }
  }
  return contents;
}

#endif

// A store keeps its certificates in any order. A trusted entry for the same key, such as an expired one, ranks last.
X509* certificateOf(const Contents::Key& key, const Contents& contents) {
  X509* best = nullptr;
  for (const Contents::Certificate& each : contents.certificates) {
    if (X509_check_private_key(each.x509.get(), key.key.get()) != 1) continue;
    if (each.alias == key.alias) return each.x509.get();
    if (best == nullptr && !each.isMarkedTrusted) best = each.x509.get();
  }
  return best;
}

std::string chainFrom(X509* last, const Contents& contents) {
  constexpr int kMaxLength = 16;  // Authorities that have signed each other would make the chain endless.
  std::string chain = internal::pemOf(last);
  for (int length = 1; length < kMaxLength && X509_check_issued(last, last) != X509_V_OK; ++length) {
    const auto issuer = std::ranges::find_if(contents.certificates, [last](const Contents::Certificate& each) {
      return X509_cmp(each.x509.get(), last) != 0 && X509_check_issued(each.x509.get(), last) == X509_V_OK;
    });
    if (issuer == contents.certificates.end()) break;
    last = issuer->x509.get();
    chain += internal::pemOf(last);
  }
  return chain;
}

}  // namespace

KeyStore::KeyStore(const PemSource& file, const std::string& password) : name_(file.name()) {
  if (file.text().starts_with("\xFE\xED\xFE\xED") || file.text().starts_with("\xCE\xCE\xCE\xCE")) {
    refuse(file,
           "is a JKS or JCEKS key store. Convert it with: keytool -importkeystore -srckeystore OLD -destkeystore NEW "
           "-deststoretype pkcs12");
  }
  const Contents contents = read(file, password);
  for (const Contents::Key& key : contents.keys) {
    X509* certificate = certificateOf(key, contents);
    if (certificate == nullptr) refuse(file, "has a key with no certificate");
    const std::string pem = internal::printedBy([&](BIO* bio) {
      return PEM_write_bio_PKCS8PrivateKey(bio, key.key.get(), nullptr, nullptr, 0, nullptr, nullptr);
    });
    entries_.push_back({key.alias, pem, chainFrom(certificate, contents)});
    trusted_ += internal::pemOf(certificate);
  }
  for (const Contents::Certificate& each : contents.certificates) {
    if (each.isMarkedTrusted || entries_.empty()) trusted_ += internal::pemOf(each.x509.get());
  }
  ERR_clear_error();
}

const internal::KeyStoreEntry& KeyStore::entry(const std::string& alias) const {
  if (entries_.empty()) throw IllegalArgumentException(name_ + " has no private key");
  if (alias.empty() && entries_.size() == 1) return entries_.front();
  if (!kReadsAttributes) throw IllegalArgumentException("BoringSSL cannot read the aliases in " + name_);
  std::vector<std::string> aliases;
  for (const internal::KeyStoreEntry& each : entries_) {
    if (!alias.empty() && absl::EqualsIgnoreCase(each.alias, alias)) return each;
    aliases.push_back("'" + each.alias + "'");
  }
  throw IllegalArgumentException("the alias must name one of the keys in " + name_ + ": " +
                                 absl::StrJoin(aliases, ", "));
}

PemSource KeyStore::privateKey(const std::string& alias) const { return PemSource::ofText(entry(alias).key, name_); }

PemSource KeyStore::certificateChain(const std::string& alias) const {
  return PemSource::ofText(entry(alias).chain, name_);
}

PemSource KeyStore::trustedCertificates() const {
  if (trusted_.empty()) throw IllegalArgumentException(name_ + " has no certificate");
  if (!kReadsAttributes && !entries_.empty()) {
    throw IllegalArgumentException("BoringSSL cannot tell which certificates in " + name_ +
                                   " are trusted: use a store with no key");
  }
  return PemSource::ofText(trusted_, name_);
}

}  // namespace netty
