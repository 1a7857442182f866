// Our client against a bare OpenSSL server, which can do what ours cannot.
#include <openssl/pem.h>
#include <openssl/ssl.h>

#include <memory>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "netty_cpp/tests/handler/ssl/tls_pair.h"

namespace netty::test {
namespace {

template <class T, class Result>
std::unique_ptr<T, Result (*)(T*)> owned(T* object, Result (*destroy)(T*)) {
  return {object, destroy};
}

TEST(RenegotiationTest, APeerThatKeepsAskingIsDropped) {
  const std::string pem = localhostCertificate().certificate().text() + localhostCertificate().privateKey().text();
  const auto file = owned(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free);
  const auto context = owned(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  const auto server = owned(SSL_new(context.get()), SSL_free);
  SSL* ssl = server.get();
  SSL_use_certificate(ssl, owned(PEM_read_bio_X509(file.get(), nullptr, nullptr, nullptr), X509_free).get());
  SSL_use_PrivateKey(ssl, owned(PEM_read_bio_PrivateKey(file.get(), nullptr, nullptr, nullptr), EVP_PKEY_free).get());
  SSL_set_bio(ssl, BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
  SSL_set_accept_state(ssl);

  TlsEnd client(handlerOf(clientBuilder().protocols({"TLSv1.2"}).build()));
  const auto serverSpeaks = [&] {
    SSL_do_handshake(ssl);
    std::string wire(BIO_ctrl_pending(SSL_get_wbio(ssl)), ' ');
    BIO_read(SSL_get_wbio(ssl), wire.data(), static_cast<int>(wire.size()));
    client.receive(wire);
  };
  for (int flight = 0; flight < 2; ++flight) {
    const std::string wire = client.takeWire();
    BIO_write(SSL_get_rbio(ssl), wire.data(), static_cast<int>(wire.size()));
    serverSpeaks();
  }
  ASSERT_EQ(client.take(), "handshake:ok");

  int requests = 0;
  for (; requests < 100 && client.channel.isOpen(); ++requests) {
    SSL_renegotiate(ssl);
    serverSpeaks();
  }
  EXPECT_EQ(requests, 17);
  EXPECT_THAT(client.take(), testing::StartsWith("error:SSLException"));
}

}  // namespace
}  // namespace netty::test
