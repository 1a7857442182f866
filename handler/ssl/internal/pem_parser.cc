#include "netty_cpp/handler/ssl/internal/pem_parser.h"

#include <openssl/pem.h>

#ifdef OPENSSL_IS_BORINGSSL
#include <openssl/pkcs8.h>
#endif

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal/octets.h"

namespace netty::internal {
namespace {

constexpr absl::string_view kCipherHeader = "DEK-Info:";

// Gives the text as PEM's writers lay it out. OpenSSL passes over a block that is indented, as one pasted from YAML is,
// and a chain would lose that certificate. BoringSSL does the same after a byte order mark. Both libraries take a blank
// line for the end of a block's headers.
std::string tidied(const std::string& text) {
  constexpr absl::string_view kEnd = "-----END ", kDashes = "-----";
  std::string result;
  for (absl::string_view rest : absl::StrSplit(text, absl::ByAnyChar("\r\n"))) {
    while (!(rest = absl::StripAsciiWhitespace(absl::StripPrefix(rest, "\xEF\xBB\xBF"))).empty()) {
      // When files are joined, and the first does not end with a newline, the second begins on the first's last line.
      const size_t dashes = absl::StartsWith(rest, kEnd) ? rest.find(kDashes, kEnd.size()) : rest.npos;
      const absl::string_view line = dashes == rest.npos ? rest : rest.substr(0, dashes + kDashes.size());
      absl::StrAppend(&result, line, absl::StartsWith(line, kCipherHeader) ? "\n\n" : "\n");
      rest.remove_prefix(line.size());
    }
  }
  return result;
}

// Without a callback, OpenSSL would prompt on the terminal.
int refusePassword(char* /*buffer*/, int /*size*/, int /*encrypting*/, void* /*argument*/) { return -1; }

// The BIO borrows the text.
Owned<BIO> readerOf(const std::string& text) {
  ERR_clear_error();
  return Owned<BIO>(checkOpenSsl(BIO_new_mem_buf(text.c_str(), static_cast<int>(text.size())), "cannot make a buffer"));
}

// The name of the cipher that encrypts the key in the text, if the library lacks that cipher. OpenSSL reports such a
// key as it does a wrong password, so this tries to set the cipher up.
std::optional<std::string> missingCipher(const std::string& text) {
  const Owned<EVP_CIPHER_CTX> trial(checkOpenSsl(EVP_CIPHER_CTX_new(), "cannot make a cipher"));
  if (const size_t header = text.find(std::string(kCipherHeader)); header != text.npos) {
    const absl::string_view value =
        absl::StripLeadingAsciiWhitespace(absl::string_view(text).substr(header + kCipherHeader.size(), 64));
    const std::string name(value.begin(),
                           std::ranges::find_if(value, [](char c) { return !absl::ascii_isalnum(c) && c != '-'; }));
    const EVP_CIPHER* cipher = EVP_get_cipherbyname(name.c_str());
    const bool usable = cipher != nullptr && EVP_DecryptInit_ex(trial.get(), cipher, nullptr, nullptr, nullptr) == 1;
    return usable || name.empty() ? std::nullopt : std::optional(name);
  }
  const Owned<X509_SIG> key(PEM_read_bio_PKCS8(readerOf(text).get(), nullptr, &refusePassword, nullptr));
  if (!key) return std::nullopt;
  const X509_ALGOR* scheme = nullptr;
  X509_SIG_get0(key.get(), &scheme, nullptr);
#ifdef OPENSSL_IS_BORINGSSL
  PKCS8_PRIV_KEY_INFO_free(PKCS8_decrypt(key.get(), "", 0));
  const int reason = ERR_GET_LIB(ERR_peek_error()) == ERR_LIB_PKCS8 ? ERR_GET_REASON(ERR_peek_error()) : 0;
  if (reason != PKCS8_R_UNKNOWN_ALGORITHM && reason != PKCS8_R_UNSUPPORTED_CIPHER) return std::nullopt;
#else
  if (EVP_PBE_CipherInit(scheme->algorithm, "", 0, scheme->parameter, trial.get(), 0) == 1) return std::nullopt;
#endif
  const int nid = OBJ_obj2nid(scheme->algorithm);
  return nid == NID_undef ? "an unknown scheme" : OBJ_nid2sn(nid);
}

size_t occurrences(const std::string& text, const char* needle) {
  const auto pieces = absl::StrSplit(text, needle);
  return std::distance(pieces.begin(), pieces.end()) - 1;
}

struct PasswordRequest {
  const std::optional<std::string>& password;
  bool made = false;
};

int supplyPassword(char* buffer, int size, int /*encrypting*/, void* argument) {
  auto& request = *static_cast<PasswordRequest*>(argument);
  request.made = true;
  if (!request.password || std::ssize(*request.password) > size) return -1;
  return static_cast<int>(request.password->copy(buffer, size));
}

// PKCS#12 opens with its version, 3, just after the length of the whole.
void refuseKeyStore(const PemSource& source) {
  const std::string& file = source.text();
  const bool isPkcs12 = startsLikeDer(file) && file.substr(0, 9).find("\x02\x01\x03\x30") != file.npos;
  if (isPkcs12 || file.starts_with("\xFE\xED\xFE\xED")) {
    throw IllegalArgumentException(source.name() + " is a key store: open it with KeyStore");
  }
}

// `noun` is what errors call a T, and `label` what PEM does.
template <class T, class ReadPem, class ReadDer>
std::vector<Owned<T>> parseAll(const PemSource& source, const char* noun, const char* label, ReadPem readPem,
                               ReadDer readDer) {
  refuseKeyStore(source);
  std::vector<Owned<T>> all;
  const auto damaged = [&](const std::string& reason) {
    return IllegalArgumentException(
        fmt::format("{} {} in {} is damaged: {}", noun, all.size() + 1, source.name(), reason));
  };
  if (startsLikeDer(source.text())) {
    const uint8_t* next = bytesOf(source.text());
    for (const uint8_t* end = next + source.text().size(); next < end;) {
      Owned<T> one(readDer(nullptr, &next, end - next));
      if (!one) throw damaged(takeOpenSslError());
      all.push_back(std::move(one));
    }
    return all;
  }
  const std::string text = tidied(source.text());
  const Owned<BIO> bio = readerOf(text);
  while (T* one = readPem(bio.get(), nullptr, &refusePassword, nullptr)) all.emplace_back(one);
  const bool reachedEnd = ERR_GET_REASON(ERR_peek_last_error()) == PEM_R_NO_START_LINE;
  const std::string reason = takeOpenSslError();
  if (!reachedEnd) throw damaged(reason);
  if (all.size() < occurrences(source.text(), fmt::format("BEGIN {}-", label).c_str())) {
    throw IllegalArgumentException(
        fmt::format("{} has a -----BEGIN {}----- that is not alone on its line", source.name(), label));
  }
  if (all.empty()) {
    throw IllegalArgumentException(
        fmt::format("{} has no {}: it must be DER, or PEM in ASCII or UTF-8 with a -----BEGIN {}----- line",
                    source.name(), noun, label));
  }
  return all;
}

// The key as tidy PEM. An encrypted key in DER thereby gets the same treatment, and the same errors, as one in PEM.
std::string pemOfKey(const PemSource& source) {
  const std::string& file = source.text();
  if (!startsLikeDer(file)) return tidied(file);
  const uint8_t* next = bytesOf(file);
  if (const Owned<X509_SIG> encrypted{d2i_X509_SIG(nullptr, &next, std::ssize(file))}) {
    return printedBy([&](BIO* bio) { return PEM_write_bio_PKCS8(bio, encrypted.get()); });
  }
  next = bytesOf(file);
  const Owned<EVP_PKEY> key(d2i_AutoPrivateKey(nullptr, &next, std::ssize(file)));
  if (!key) return "";
  return printedBy(
      [&](BIO* bio) { return PEM_write_bio_PKCS8PrivateKey(bio, key.get(), nullptr, nullptr, 0, nullptr, nullptr); });
}

}  // namespace

std::vector<Owned<X509>> parseCertificates(const PemSource& source) {
  return parseAll<X509>(source, "certificate", "CERTIFICATE", &PEM_read_bio_X509_AUX, &d2i_X509);
}

std::vector<Owned<X509_CRL>> parseRevocationLists(const PemSource& source) {
  return parseAll<X509_CRL>(source, "revocation list", "X509 CRL", &PEM_read_bio_X509_CRL, &d2i_X509_CRL);
}

Owned<EVP_PKEY> parsePrivateKey(const PemSource& source, const std::optional<std::string>& password) {
  refuseKeyStore(source);
  PasswordRequest request{password};
  const std::string text = pemOfKey(source);
  Owned<EVP_PKEY> key(PEM_read_bio_PrivateKey(readerOf(text).get(), nullptr, &supplyPassword, &request));
  const std::string reason = takeOpenSslError();
  if (key) return key;
  const std::optional<std::string> cipher = missingCipher(text);
  ERR_clear_error();
  if (cipher) {
    throw IllegalArgumentException(
        fmt::format("the key in {} is encrypted with {}, which the TLS library lacks. Convert it with: openssl pkey "
                    "-provider legacy -provider default -aes256 -in OLD_FILE -out NEW_FILE",
                    source.name(), *cipher));
  }
  if (request.made) {
    throw IllegalArgumentException(fmt::format("the key in {} is encrypted, and {}", source.name(),
                                               password ? "the password does not open it" : "no password was given"));
  }
  if (text.find("PRIVATE KEY-----") == std::string::npos) {
    throw IllegalArgumentException(
        source.name() +
        " has no private key: it must be DER, or PEM in ASCII or UTF-8 with a -----BEGIN PRIVATE KEY----- line");
  }
  throw IllegalArgumentException(
      fmt::format("the key in {} is damaged, or is not PKCS#1, PKCS#8 or EC: {}", source.name(), reason));
}

}  // namespace netty::internal
