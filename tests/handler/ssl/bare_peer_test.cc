// Our handlers against a bare OpenSSL peer, which can see and do what they cannot.
#include <openssl/pem.h>
#include <openssl/ssl.h>

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "netty_cpp/tests/handler/ssl/tls_pair.h"

namespace netty::test {
namespace {

template <class T, class Result>
std::unique_ptr<T, Result (*)(T*)> owned(T* object, Result (*destroy)(T*)) {
  return {object, destroy};
}

class BarePeer {
 protected:
  explicit BarePeer(const SSL_METHOD* method) : ssl(SSL_new(owned(SSL_CTX_new(method), SSL_CTX_free).get())) {
    SSL_set_bio(ssl, BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
  }
  ~BarePeer() { SSL_free(ssl); }

  void hear(const std::string& wire) const { BIO_write(SSL_get_rbio(ssl), wire.data(), static_cast<int>(wire.size())); }
  std::string speak() const {
    SSL_do_handshake(ssl);
    std::string wire(BIO_ctrl_pending(SSL_get_wbio(ssl)), ' ');
    BIO_read(SSL_get_wbio(ssl), wire.data(), static_cast<int>(wire.size()));
    return wire;
  }

  SSL* const ssl;
};

class BareClientTest : public testing::TestWithParam<const char*>, public BarePeer {
 protected:
  BareClientTest() : BarePeer(TLS_client_method()) {
    SSL_set_connect_state(ssl);
    SSL_set_app_data(ssl, this);
    SSL_set_cert_cb(ssl, &noteAuthorities, this);
    SSL_CTX_set_session_cache_mode(SSL_get_SSL_CTX(ssl), SSL_SESS_CACHE_CLIENT);
    SSL_CTX_sess_set_new_cb(SSL_get_SSL_CTX(ssl), [](SSL* client, SSL_SESSION* session) {
      // In TLS 1.3, BoringSSL keeps no hint, and shortens the session's timeout to the server's instead.
      const uint64_t hint = SSL_SESSION_get_ticket_lifetime_hint(session);
      static_cast<BareClientTest*>(SSL_get_app_data(client))->lifetime =
          hint != 0 ? hint : SSL_SESSION_get_timeout(session);
      ++static_cast<BareClientTest*>(SSL_get_app_data(client))->tickets;
      return 0;
    });
  }

  void shakeHandsWith(SslContextBuilder builder) {
    TlsEnd server(handlerOf(builder.protocols({GetParam()}).build()));
    for (int flight = 0; flight < 3; ++flight) {
      server.receive(speak());
      hear(server.takeWire());
    }
    char byte = 0;
    SSL_read(ssl, &byte, 1);  // A TLS 1.3 ticket comes after the handshake.
    words = server.take();
  }

  std::vector<std::string> authorities;
  uint64_t lifetime = 0;
  int32_t tickets = 0;
  std::string words;

 private:
  static int noteAuthorities(SSL* client, void* test) {
    const STACK_OF(X509_NAME)* names = SSL_get_client_CA_list(client);
    for (int i = 0; i < static_cast<int>(sk_X509_NAME_num(names)); ++i) {
      std::array<char, 100> name{};
      static_cast<BareClientTest*>(test)->authorities.emplace_back(
          X509_NAME_oneline(sk_X509_NAME_value(names, i), name.data(), name.size()));
    }
    return 1;
  }
};

INSTANTIATE_TEST_SUITE_P(Versions, BareClientTest, testing::Values("TLSv1.2", "TLSv1.3"));

TEST_P(BareClientTest, AServerNamesEachOfItsAuthoritiesOnce) {
  std::string trusted;
  for (const char* name : {"one", "two", "one"}) trusted += SelfSignedCertificate(name).certificate().text();
  shakeHandsWith(serverBuilder().clientAuth(ClientAuth::kRequire).trustManager(PemSource::ofText(trusted)));
  EXPECT_THAT(authorities, testing::UnorderedElementsAre("/CN=one", "/CN=two"));
}

TEST_P(BareClientTest, AServerWithTooManyAuthoritiesForOneMessageNamesNone) {
  std::string trusted;
  for (int i = 0; i < 450; ++i) {
    trusted += SelfSignedCertificate(std::string(60, 'a') + std::to_string(i)).certificate().text();
  }
  shakeHandsWith(serverBuilder().clientAuth(ClientAuth::kOptional).trustManager(PemSource::ofText(trusted)));
  EXPECT_EQ(words, "handshake:ok");
  EXPECT_THAT(authorities, testing::IsEmpty());
}

TEST_P(BareClientTest, AHandshakeBringsOneTicket) {
  shakeHandsWith(serverBuilder());
  EXPECT_EQ(tickets, 1);
}

TEST_P(BareClientTest, ATicketLastsForTheSessionTimeout) {
  shakeHandsWith(serverBuilder().sessionTimeout(77));
  EXPECT_THAT(lifetime, testing::AnyOf(76, 77));  // The library's clock may tick during the handshake.
}

// A BoringSSL server can neither ask to renegotiate nor pad a ticket.
#ifndef OPENSSL_IS_BORINGSSL
class BareServerTest : public testing::Test, public BarePeer {
 protected:
  BareServerTest() : BarePeer(TLS_server_method()) {
    const std::string pem = localhostCertificate().certificate().text() + localhostCertificate().privateKey().text();
    const auto file = owned(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free);
    SSL_use_certificate(ssl, owned(PEM_read_bio_X509(file.get(), nullptr, nullptr, nullptr), X509_free).get());
    SSL_use_PrivateKey(ssl, owned(PEM_read_bio_PrivateKey(file.get(), nullptr, nullptr, nullptr), EVP_PKEY_free).get());
    SSL_set_accept_state(ssl);
  }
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
#endif

}  // namespace
}  // namespace netty::test
