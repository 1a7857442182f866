// TLS in operation: reloading, trust callbacks, tickets, OCSP, revocation, key stores and the key log. The files come
// from the openssl command.
#include <cstdlib>
#include <string>
#include <thread>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "netty_cpp/handler/ssl/internal/ticket_keys.h"
#include "netty_cpp/handler/ssl/ocsp_client_handler.h"
#include "netty_cpp/handler/ssl/open_ssl.h"
#include "netty_cpp/handler/ssl/reloadable_ssl_context.h"
#include "netty_cpp/tests/handler/ssl/tls_pair.h"
#include "netty_cpp/tests/support/thrown.h"

namespace netty::test {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

// Each test runs on both versions of TLS.
class TlsOperationTest : public testing::TestWithParam<const char*> {
 protected:
  static void SetUpTestSuite() {
    const std::string script = "set -e; mkdir -p " + at("") + "; cd " + at("") + R"sh(; exec >/dev/null 2>log
      ec="-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
      openssl req -x509 $ec -subj /CN=root -keyout root.key -out root.pem
      openssl req -x509 $ec -subj /CN=ca -CA root.pem -CAkey root.key -keyout ca.key -out ca.pem
      printf '[ca]\ndefault_ca=d\n[d]\ndatabase=$ENV::DB\ndefault_md=sha256\ndefault_crl_days=2\n' > ca.cnf
      : > ca.db; : > root.db
      as() { who=$1; shift; DB=$who.db openssl ca -config ca.cnf -cert $who.pem -keyfile $who.key "$@"; }
      for name in good bad; do
        openssl req -x509 $ec -subj /CN=$name -CA ca.pem -CAkey ca.key -addext subjectAltName=DNS:localhost \
          -addext basicConstraints=CA:FALSE -keyout $name.key -out $name.crt
        cat $name.crt ca.pem > $name.pem
      done
      as ca -gencrl -out empty.crl
      as ca -gencrl -crl_lastupdate 20200101000000Z -crl_nextupdate 20200102000000Z -out stale.crl
      as ca -valid good.crt; as ca -revoke bad.crt; as ca -gencrl -out ca.crl
      as root -gencrl -out root.crl; as root -revoke ca.pem; as root -gencrl -out noca.crl
      openssl crl -in ca.crl -outform der -out crl.der
      ocsp() { openssl ocsp -index ca.db -CA ca.pem -rsigner $1.pem -rkey $1.key -issuer ca.pem $4 -cert $2.crt \
        -no_nonce -ndays 1 -respout $3.ocsp; }
      ocsp ca good good; ocsp ca good sha256 -sha256; ocsp ca bad bad; ocsp good good forged
      openssl x509 -in good.crt -outform der -out good.der; openssl x509 -in ca.pem -outform der -out ca.der
      cat good.der ca.der > chain.der
      openssl pkey -in good.key -outform der -out key.der
      openssl pkcs8 -topk8 -in good.key -outform der -passout pass:secret -out locked.der
      openssl pkcs12 -export -in good.pem -inkey good.key -name Web -passout pass:secret -out good.p12
      openssl pkcs12 -export -in good.pem -inkey good.key -passout pass: -out open.p12
      openssl pkcs12 -export -in root.pem -nokeys -passout pass:secret -out trust.p12)sh";
    ASSERT_EQ(std::system(script.c_str()), 0) << PemSource(at("log")).text();
  }

  static std::string at(const std::string& name) { return testing::TempDir() + "operation/" + name; }
  static bool isBoring() { return OpenSsl::versionString() == "BoringSSL"; }
  static SslContextBuilder server(const std::string& name = "good") {
    return SslContextBuilder::forServer(at(name + ".pem"), at(name + ".key"));
  }
  static SslContextBuilder strictServer() {
    return server().trustManager(at("ca.pem")).clientAuth(ClientAuth::kRequire);
  }
  static SslContextBuilder client() {
    return SslContextBuilder::forClient().trustManager(at("root.pem")).protocols({GetParam()});
  }
  static SslContextBuilder clientAs(const std::string& name) {
    return client().keyManager(at(name + ".pem"), at(name + ".key"));
  }

  // "full" or "resumed", or else the failures of both sides.
  static std::string meet(const Ref<SslContext>& ofClient, const Ref<SslContext>& ofServer) {
    const TlsPair pair(ofClient, ofServer);
    if (pair.client.words != "handshake:ok" || pair.server.words != "handshake:ok") {
      return pair.client.lastFailure + " / " + pair.server.lastFailure;
    }
    return pair.client.ssl()->engine().getSession().isResumed() ? "resumed" : "full";
  }
  static std::string meet(const SslContextBuilder& ofClient, const SslContextBuilder& ofServer) {
    return meet(ofClient.build(), ofServer.build());
  }
};

INSTANTIATE_TEST_SUITE_P(, TlsOperationTest, testing::Values("TLSv1.2", "TLSv1.3"));

TEST_P(TlsOperationTest, AReloadServesNewConnectionsAndABadOneChangesNothing) {
  std::string chain = "good.pem", key = "good.key";
  const auto tls = make<ReloadableSslContext>([&] { return SslContextBuilder::forServer(at(chain), at(key)).build(); });
  const auto served = [&] {
    return TlsPair(client().build(), tls).client.ssl()->engine().getSession().getPeerPrincipal();
  };
  TlsPair old(client().build(), tls);
  chain = "bad.pem";
  EXPECT_THAT(thrownBy([&] { tls->reload(); }), HasSubstr("good.key does not belong"));
  EXPECT_EQ(served(), "CN=good");
  key = "bad.key";
  tls->reload();
  EXPECT_EQ(served(), "CN=bad");
  old.client.send("still");
  old.exchange();
  EXPECT_EQ(old.server.take(), "handshake:ok still");
}

TEST_P(TlsOperationTest, TicketKeysAreSharedAndRotated) {
  const OpenSslSessionTicketKey first(std::string(16, 'n'), std::string(16, 'h'), std::string(16, 'a'));
  const auto second = OpenSslSessionTicketKey::generate();
  const Ref<SslContext> visitor = client().build(), one = server().build();
  const auto other = make<ReloadableSslContext>([] { return server().build(); });
  EXPECT_EQ(meet(visitor, one), "full");
  EXPECT_EQ(meet(visitor, other), "full");
  one->sessionContext().setTicketKeys({first});
  other->sessionContext().setTicketKeys({second, first});
  other->reload();
  EXPECT_EQ(meet(visitor, one), "full");
  EXPECT_EQ(meet(visitor, other), "resumed");
  one->sessionContext().setTicketKeys({second});
  // An OpenSSL client is not told of a ticket that a TLS 1.2 resumption has renewed, and so it offers the old one.
  EXPECT_EQ(meet(visitor, one), GetParam() == std::string("TLSv1.2") && !isBoring() ? "full" : "resumed");
  EXPECT_EQ(meet(visitor, one), "resumed");

  for (const Ref<SslContext>& stranger : {server().sessionTickets(false).build(), server("bad").build()}) {
    stranger->sessionContext().setTicketKeys({second});
    meet(visitor, one);
    EXPECT_EQ(meet(visitor, stranger), "full");
  }
  EXPECT_THROW(OpenSslSessionTicketKey(first.name(), "short", first.aesKey()), IllegalArgumentException);
}

TEST(TicketKeysTest, AContextsOwnKeySealsForTwoDaysAndOpensForTwoMore) {
  internal::TicketKeys keys;
  const auto start = std::chrono::steady_clock::now();
  const std::string name = keys.find("", start).value().key.name();
  EXPECT_TRUE(keys.find(name, start + 47h).value().isNewest);
  EXPECT_FALSE(keys.find(name, start + 48h).value().isNewest);
  EXPECT_FALSE(keys.find(name, start + 96h));
}

TEST_P(TlsOperationTest, RevocationListsCoverTheWholeChain) {
  const auto checking = [](const char* ofCa, const char* ofRoot) {
    return client().revocationList(at(ofCa)).revocationList(at(ofRoot));
  };
  EXPECT_EQ(meet(checking("ca.crl", "root.crl"), server()), "full");
  EXPECT_THAT(meet(checking("crl.der", "root.crl"), server("bad")), HasSubstr("certificate revoked"));
  EXPECT_THAT(meet(checking("ca.crl", "noca.crl"), server()), HasSubstr("certificate revoked"));
  EXPECT_THAT(meet(checking("stale.crl", "root.crl"), server()), HasSubstr("CRL has expired"));
  EXPECT_THAT(meet(client().revocationList(at("ca.crl")), server()), HasSubstr("unable to get certificate CRL"));
  EXPECT_THAT(thrownBy([] { client().revocationList(at("ca.pem")).build(); }), HasSubstr("has no revocation list"));
  EXPECT_THAT(thrownBy([] { server().revocationList(at("ca.crl")).build(); }), HasSubstr("need clientAuth()"));
}

TEST_P(TlsOperationTest, ATicketDoesNotOutliveANewRevocationList) {
  std::string list = "empty.crl";
  const auto tls = make<ReloadableSslContext>([&] { return strictServer().revocationList(at(list)).build(); });
  tls->sessionContext().setTicketKeys({OpenSslSessionTicketKey::generate()});
  const Ref<SslContext> visitor = clientAs("bad").build();
  EXPECT_EQ(meet(visitor, tls), "full");
  tls->reload();
  EXPECT_EQ(meet(visitor, tls), "resumed");
  list = "ca.crl";
  tls->reload();
  EXPECT_THAT(meet(visitor, tls), HasSubstr("certificate revoked"));
}

// Each resumption brings a ticket with a whole new lifetime, so tickets alone would never end a session.
TEST_P(TlsOperationTest, ATicketDoesNotOutliveThePeersCertificate) {
  if (isBoring()) GTEST_SKIP() << "BoringSSL lets no server shorten a session";
  const auto end = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()) + 4s;
  const std::string script = "set -e; cd " + at("") + "; end=@" + std::to_string(end.time_since_epoch().count()) + R"sh(
    exec >/dev/null 2>log; : > brief.db; cp good.key brief.key
    printf 'new_certs_dir=.\nrand_serial=yes\npolicy=p\n[p]\ncommonName=supplied\n' | cat ca.cnf - > brief.cnf
    openssl req -new -key brief.key -subj /CN=localhost -out brief.csr
    DB=brief.db openssl ca -batch -notext -config brief.cnf -cert ca.pem -keyfile ca.key -in brief.csr -out brief.pem \
      -enddate $(date -u -d $end +%Y%m%d%H%M%SZ))sh";
  ASSERT_EQ(std::system(script.c_str()), 0) << PemSource(at("log")).text();
  const std::pair<Ref<SslContext>, Ref<SslContext>> pairs[] = {
      {clientAs("brief").build(), strictServer().build()},
      {clientAs("brief").build(), strictServer().sessionTickets(false).build()},
      {client().trustManager(at("ca.pem")).build(), server("brief").build()}};
  for (const auto& [ofClient, ofServer] : pairs) {
    EXPECT_EQ(meet(ofClient, ofServer), "full");
    EXPECT_EQ(meet(ofClient, ofServer), "resumed");
  }
  std::this_thread::sleep_until(end + 1100ms);  // The TLS library reads the system's clock.
  for (const auto& [ofClient, ofServer] : pairs) {
    EXPECT_THAT(meet(ofClient, ofServer), HasSubstr("certificate has expired"));
  }
}

TEST_P(TlsOperationTest, NoDataPassesBeforeALateVerdict) {
  for (const bool onServer : {false, true}) {
    for (const std::string answer : {"yes", "no", "never"}) {
      SCOPED_TRACE(answer + (onServer ? " on the server" : " on the client"));
      Promise<bool> verdict;
      const auto ask = [&](const TrustQuery& query, const Promise<bool>& trusted) { verdict = trusted; };
      TlsPair pair(handlerOf(clientAs("good").trustCallback(onServer ? TrustCallback() : ask).build()),
                   handlerOf(strictServer().trustCallback(onServer ? ask : TrustCallback()).build()));
      TlsEnd &judge = onServer ? pair.server : pair.client, &peer = onServer ? pair.client : pair.server;
      judge.send("secret");
      peer.send("request");
      pair.exchange();
      ASSERT_TRUE(verdict);
      EXPECT_EQ(judge.take(), "");
      EXPECT_TRUE(judge.channel.channel().isReadPaused());
      answer == "never" ? judge.pass(10s) : void(verdict.setSuccess(answer == "yes"));
      pair.exchange();
      EXPECT_EQ(peer.take().ends_with("secret"), answer == "yes");
      EXPECT_EQ(judge.channel.isOpen(), answer == "yes");
      EXPECT_EQ(verdict.isCancelled(), answer == "never");
      if (answer == "yes") {
        EXPECT_EQ(judge.take(), "handshake:ok request");
      } else {
        EXPECT_THAT(judge.take(), AllOf(StartsWith(answer == "no" ? "handshake:SSLHandshakeException"
                                                                  : "handshake:SslHandshakeTimeoutException"),
                                        Not(HasSubstr("request"))));
      }
    }
  }
}

TEST_P(TlsOperationTest, ATrustCallbackSeesEveryConnectionsChain) {
  std::vector<TrustQuery> queries;
  const auto accept = [&](const TrustQuery& query, const Promise<bool>& trusted) {
    queries.push_back(query);
    trusted.setSuccess(true);
  };
  const Ref<SslContext> asking = client().trustCallback(accept).build(), plain = server().build();
  const Ref<SslContext> visitor = clientAs("bad").build(), guard = strictServer().trustCallback(accept).build();
  for (int i = 0; i < 2; ++i) {
    EXPECT_EQ(meet(asking, plain), "full");
    EXPECT_EQ(meet(visitor, guard), "full");
  }
  EXPECT_THAT(meet(client().trustCallback(accept), serverBuilder()), HasSubstr("verify failed"));
  EXPECT_EQ(meet(client().trustManager(InsecureTrustManagerFactory::kInstance).trustCallback(accept), serverBuilder()),
            "full");
  ASSERT_EQ(queries.size(), 5);
  EXPECT_THAT(queries[0].chain, testing::ElementsAre(PemSource(at("good.crt")).text(), PemSource(at("ca.pem")).text(),
                                                     PemSource(at("root.pem")).text()));
  EXPECT_EQ(queries[0].peerHost, "localhost");
  EXPECT_EQ(queries[3].peerPrincipal, "CN=bad");
  EXPECT_THAT(queries[4].chain, testing::ElementsAre(localhostCertificate().certificate().text()));
  const auto faulty = [](const TrustQuery&, const Promise<bool>&) { throw IOException("down"); };
  EXPECT_THAT(meet(client().trustCallback(faulty), server()), HasSubstr("the trust callback failed"));
}

TEST_P(TlsOperationTest, AnOcspClientHandlerJudgesTheStapleBeforeAnyWriteGoes) {
  struct Expecting final : OcspClientHandler {
    bool verify(ChannelHandlerContext&, const SSLEngine& engine) override {
      return engine.getOcspResponse() == PemSource(at("good.ocsp")).text();
    }
  };
  const Ref<SslContext> ofClient = client().enableOcsp(true).build(), ofServer = server().enableOcsp(true).build();
  for (const std::string staple : {"good", "good", "sha256", ""}) {
    const Ref<SslHandler> stapling = handlerOf(ofServer);
    if (!staple.empty()) stapling->engine().setOcspResponse(PemSource(at(staple + ".ocsp")).text());
    TlsPair pair(handlerOf(ofClient), stapling);
    ChannelPipeline& pipeline = pair.client.channel.pipeline();
    pipeline.addAfter(pipeline.context<SslHandler>()->name(), "ocsp", make<Expecting>());
    pair.client.send("secret");
    pair.server.send("greeting");  // With TLS 1.2 it comes in the same read as the end of the handshake.
    pair.exchange();
    EXPECT_EQ(pair.server.take().ends_with("secret"), staple == "good");
    EXPECT_EQ(pair.client.words.find("greeting") != std::string::npos, staple == "good") << pair.client.words;
    EXPECT_THAT(pair.client.take(), StartsWith(staple == "good" ? "handshake:ok" : "handshake:SSLHandshakeException"));
  }
  EXPECT_THROW(handlerOf(server().build())->engine().setOcspResponse("x"), IllegalStateException);
}

TEST_P(TlsOperationTest, AClientChecksTheStaple) {
  const SslContextBuilder strict = client().checkOcsp(OcspCheck::kRequire);
  EXPECT_THAT(thrownBy([] { server().ocspResponse(at("ca.pem")).build(); }), HasSubstr("OCSP response in DER"));
  if (isBoring()) {
    EXPECT_THAT(thrownBy([&] { strict.build(); }), HasSubstr("needs OpenSSL"));
    return;
  }
  EXPECT_EQ(meet(strict, server().ocspResponse(at("good.ocsp"))), "full");
  EXPECT_EQ(meet(strict, server().ocspResponse(at("sha256.ocsp"))), "full");
  EXPECT_EQ(meet(client().checkOcsp(OcspCheck::kIfStapled), server()), "full");
  // The response's signer is the trusted certificate, which needs no list from its own issuer.
  EXPECT_EQ(meet(client().trustManager(at("ca.pem")).revocationList(at("ca.crl")).checkOcsp(OcspCheck::kRequire),
                 server().ocspResponse(at("good.ocsp"))),
            "full");
  EXPECT_THAT(meet(strict, server()), HasSubstr("has stapled no OCSP response"));
  EXPECT_THAT(meet(strict, server("bad").ocspResponse(at("bad.ocsp"))), HasSubstr("is revoked"));
  EXPECT_THAT(meet(strict, server().ocspResponse(at("forged.ocsp"))), HasSubstr("is not signed on behalf"));
  EXPECT_THAT(thrownBy([] { server("bad").ocspResponse(at("good.ocsp")).build(); }), HasSubstr("another certificate"));
  const Ref<SslHandler> borrowing = handlerOf(server("bad").enableOcsp(true).build());
  borrowing->engine().setOcspResponse(PemSource(at("good.ocsp")).text());
  TlsPair pair(handlerOf(strict.build()), borrowing);
  pair.exchange();
  EXPECT_THAT(pair.client.lastFailure, HasSubstr("is for another certificate"));
}

TEST_P(TlsOperationTest, DerAndKeyStoresLoad) {
  using Builder = SslContextBuilder;
  EXPECT_EQ(meet(client(), Builder::forServer(at("chain.der"), at("key.der"))), "full");
  EXPECT_EQ(meet(client().trustManager(at("ca.der")), Builder::forServer(at("good.der"), at("locked.der"), "secret")),
            "full");
  const KeyStore store(at("good.p12"), "secret");
  EXPECT_EQ(meet(client().trustManager(KeyStore(at("trust.p12"), "secret")), Builder::forServer(store)), "full");
  EXPECT_EQ(meet(client(), Builder::forServer(KeyStore(at("open.p12"), ""))), "full");

  EXPECT_THAT(thrownBy([] { Builder::forServer(at("good.der"), at("locked.der")).build(); }), HasSubstr("no password"));
  EXPECT_THAT(thrownBy([] { KeyStore(at("good.p12"), "hunter2"); }),
              AllOf(HasSubstr("the password does not open it"), Not(HasSubstr("hunter2"))));
  EXPECT_THAT(thrownBy([] { KeyStore(at("good.pem"), ""); }), HasSubstr("is not a PKCS#12 key store"));
  EXPECT_THAT(thrownBy([] { KeyStore(at("trust.p12"), "secret").privateKey(); }), HasSubstr("has no private key"));
  EXPECT_THAT(thrownBy([] { client().trustManager(at("trust.p12")).build(); }), HasSubstr("open it with KeyStore"));
  if (isBoring()) return;
  EXPECT_EQ(store.privateKey("web").text(), PemSource(at("good.key")).text());
  // The authority that has signed a key's certificate is not trusted for that alone.
  EXPECT_EQ(store.trustedCertificates().text(), PemSource(at("good.crt")).text());
}

TEST_P(TlsOperationTest, BothSidesLogTheSameSecrets) {
  std::vector<std::string> ofClient, ofServer;
  EXPECT_EQ(meet(client().keyLog([&](std::string_view line) { ofClient.emplace_back(line); }),
                 server().keyLog([&](std::string_view line) { ofServer.emplace_back(line); })),
            "full");
  EXPECT_THAT(ofClient, AllOf(testing::Contains(StartsWith("CLIENT_")), testing::UnorderedElementsAreArray(ofServer)));
}

}  // namespace
}  // namespace netty::test
