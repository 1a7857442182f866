// Owners of OpenSSL's objects, and its errors as text. No public header includes this.
#pragma once

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509.h>

#include <memory>
#include <string>
#include <string_view>

#include "netty_cpp/handler/ssl/ssl_exceptions.h"

namespace netty::internal {

struct OpenSslDeleter {
  void operator()(BIO* bio) const { BIO_free(bio); }
  void operator()(EVP_CIPHER_CTX* context) const { EVP_CIPHER_CTX_free(context); }
  void operator()(EVP_PKEY* key) const { EVP_PKEY_free(key); }
  void operator()(EVP_PKEY_CTX* context) const { EVP_PKEY_CTX_free(context); }
  void operator()(SSL* ssl) const { SSL_free(ssl); }
  void operator()(SSL_CTX* context) const { SSL_CTX_free(context); }
  void operator()(SSL_SESSION* session) const { SSL_SESSION_free(session); }
  void operator()(X509* certificate) const { X509_free(certificate); }
  void operator()(X509_CRL* list) const { X509_CRL_free(list); }
  void operator()(X509_NAME* name) const { X509_NAME_free(name); }
  void operator()(X509_SIG* encryptedKey) const { X509_SIG_free(encryptedKey); }
  // The list only borrows its names.
  void operator()(STACK_OF(X509_NAME) * names) const { sk_X509_NAME_free(names); }
};

template <class T>
using Owned = std::unique_ptr<T, OpenSslDeleter>;

// The first reason in this thread's queue of errors. Empties the queue, which SSL_get_error() depends on.
std::string takeOpenSslError();

// OpenSSL's own name if the suite has no standard one.
std::string standardNameOf(const SSL_CIPHER* cipher);

std::string pemOf(X509* certificate);

// Whether a file opens with an ASN.1 SEQUENCE, and is not PEM text that merely begins with the same byte, a '0'.
inline bool startsLikeDer(const std::string& file) {
  return file.starts_with('\x30') && file.find("-----BEGIN") == std::string::npos;
}

// Gives `result` unless it is null, zero or false.
template <class T>
T checkOpenSsl(T result, std::string_view what) {
  if (!result) throw SSLException(std::string(what) + ": " + takeOpenSslError());
  return result;
}

// What `print` writes to the BIO that it is given. It returns whether it succeeded.
template <class Print>
std::string printedBy(Print print) {
  const Owned<BIO> bio(checkOpenSsl(BIO_new(BIO_s_mem()), "cannot make a buffer"));
  checkOpenSsl(print(bio.get()), "cannot print");
  char* data = nullptr;
  const auto size = static_cast<size_t>(BIO_get_mem_data(bio.get(), &data));
  return {data, size};
}

}  // namespace netty::internal
