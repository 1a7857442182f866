// Our client against a bare OpenSSL server, which can do what ours cannot.
#include <openssl/pem.h>
#include <openssl/ssl.h>

#include <memory>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "netty_cpp/tests/handler/ssl/tls_pair.h"

// A BoringSSL server can neither ask to renegotiate nor pad a ticket.
#ifndef OPENSSL_IS_BORINGSSL
namespace netty::test {
namespace {

template <class T, class Result>
std::unique_ptr<T, Result (*)(T*)> owned(T* object, Result (*destroy)(T*)) {
  return {object, destroy};
}

class BareServerTest : public testing::Test {
 protected:
  BareServerTest() {
    const std::string pem = localhostCertificate().certificate().text() + localhostCertificate().privateKey().text();
    const auto file = owned(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free);
    SSL_use_certificate(ssl, owned(PEM_read_bio_X509(file.get(), nullptr, nullptr, nullptr), X509_free).get());
    SSL_use_PrivateKey(ssl, owned(PEM_read_bio_PrivateKey(file.get(), nullptr, nullptr, nullptr), EVP_PKEY_free).get());
    SSL_set_bio(ssl, BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
    SSL_set_accept_state(ssl);
  }
  ~BareServerTest() override { SSL_free(ssl); }

  void hear(const std::string& wire) const { BIO_write(SSL_get_rbio(ssl), wire.data(), static_cast<int>(wire.size())); }
  std::string speak() const {
    SSL_do_handshake(ssl);
    std::string wire(BIO_ctrl_pending(SSL_get_wbio(ssl)), ' ');
    BIO_read(SSL_get_wbio(ssl), wire.data(), static_cast<int>(wire.size()));
    return wire;
  }

  SSL* const ssl = SSL_new(owned(SSL_CTX_new(TLS_server_method()), SSL_CTX_free).get());
};

TEST_F(BareServerTest, APeerThatKeepsAskingToRenegotiateIsDropped) {
  TlsEnd client(handlerOf(clientBuilder().protocols({"TLSv1.2"}).build()));
  for (int flight = 0; flight < 2; ++flight) {
    hear(client.takeWire());
    client.receive(speak());
  }
  ASSERT_EQ(client.take(), "handshake:ok");

  int requests = 0;
  for (; requests < 100 && client.channel.isOpen(); ++requests) {
    SSL_renegotiate(ssl);
    client.receive(speak());
  }
  EXPECT_EQ(requests, 17);
  EXPECT_THAT(client.take(), testing::StartsWith("error:SSLException"));
}

TEST_F(BareServerTest, AWriteWaitsForTheRestOfATicket) {
  // Large tickets in small records.
  SSL_set_max_send_fragment(ssl, 512);
  const auto padTicket = [](SSL* server, void*) {
    const std::string padding(1000, 'x');
    return SSL_SESSION_set1_ticket_appdata(SSL_get_session(server), padding.data(), padding.size());
  };
  SSL_CTX_set_session_ticket_cb(SSL_get_SSL_CTX(ssl), padTicket, nullptr, nullptr);
  TlsEnd client(handlerOf(clientBuilder().protocols({"TLSv1.3"}).build()));
  hear(client.takeWire());
  client.receive(speak());
  ASSERT_EQ(client.take(), "handshake:ok");
  hear(client.takeWire());
  const std::string tickets = speak();
  ASSERT_GT(tickets.size(), 1000);

  client.receive(tickets.substr(0, 600));
  const ChannelFuture written = client.send("hi");
  EXPECT_FALSE(written.isDone());
  client.receive(tickets.substr(600));
  EXPECT_TRUE(written.isSuccess());
  hear(client.takeWire());
  std::string text(2, ' ');
  SSL_read(ssl, text.data(), 2);
  EXPECT_EQ(text, "hi");
}

}  // namespace
}  // namespace netty::test
#endif
