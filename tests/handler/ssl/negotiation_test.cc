// What the two sides agree on: names, protocols and ciphers.
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "netty_cpp/handler/codec/http2/http2_security_util.h"
#include "netty_cpp/handler/ssl/application_protocol_negotiation_handler.h"
#include "netty_cpp/handler/ssl/domain_wildcard_mapping_builder.h"
#include "netty_cpp/handler/ssl/open_ssl.h"
#include "netty_cpp/handler/ssl/sni_handler.h"
#include "netty_cpp/tests/handler/ssl/tls_pair.h"
#include "netty_cpp/tests/support/events.h"
#include "netty_cpp/tests/support/thrown.h"

namespace netty::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::StartsWith;

Ref<SslContext> serverWith(const SelfSignedCertificate& certificate) {
  return SslContextBuilder::forServer(certificate.certificate(), certificate.privateKey()).build();
}

Ref<SslContext> insecureClient() {
  return SslContextBuilder::forClient().trustManager(InsecureTrustManagerFactory::kInstance).build();
}

// Why a client that trusts the certificate refuses it for the host.
std::string refusalOf(const SelfSignedCertificate& certificate, std::string_view host) {
  const TlsPair pair(SslContextBuilder::forClient().trustManager(certificate.certificate()).build(),
                     serverWith(certificate), host);
  return pair.client.words == "handshake:ok" ? "accepted" : pair.client.lastFailure;
}

TEST(VerificationTest, TheCertificateMustNameTheHost) {
  EXPECT_EQ(refusalOf(localhostCertificate(), " LocalHost. "), "accepted");
  EXPECT_THAT(refusalOf(localhostCertificate(), "other"), HasSubstr("mismatch"));
  EXPECT_THAT(refusalOf(localhostCertificate(), "127.0.0.1"), HasSubstr("mismatch"));
  EXPECT_EQ(refusalOf(SelfSignedCertificate("127.0.0.1"), "127.0.0.1"), "accepted");
  EXPECT_EQ(refusalOf(SelfSignedCertificate("::1"), "[::1]"), "accepted");
  const SelfSignedCertificate wildcard("*.example.test");
  EXPECT_EQ(refusalOf(wildcard, "a.example.test"), "accepted");
  EXPECT_THAT(refusalOf(wildcard, "a.b.example.test"), HasSubstr("mismatch"));
}

TEST(VerificationTest, ANameThatBeginsWithAnAddressIsAName) {
  const std::string name = "10.0.0.1.example.test";
  EXPECT_THAT(refusalOf(SelfSignedCertificate("10.0.0.1"), name), HasSubstr("mismatch"));
  EXPECT_THAT(refusalOf(SelfSignedCertificate(name), "10.0.0.1"), HasSubstr("mismatch"));
  EXPECT_EQ(refusalOf(SelfSignedCertificate(name), name), "accepted");
}

TEST(VerificationTest, AnExpiredOrUnknownCertificateIsRefused) {
  const auto now = std::chrono::system_clock::now();
  EXPECT_THAT(refusalOf(SelfSignedCertificate("old", now - 48h, now - 24h), "old"), HasSubstr("expired"));
  const TlsPair bySystemRoots(SslContextBuilder::forClient().build(), serverBuilder().build());
  EXPECT_THAT(bySystemRoots.client.words, StartsWith("handshake:SSLHandshakeException error:SSLHandshakeException"));
  EXPECT_THAT(bySystemRoots.client.lastFailure, HasSubstr("signed certificate"));
  EXPECT_THAT(bySystemRoots.server.lastFailure, HasSubstr("unknown ca"));
}

TEST(VerificationTest, AVerifyingHandlerNeedsAHost) {
  for (const std::string_view host : {std::string_view(), {"."}, {".example.test"}, {"localhost\0.other", 16}}) {
    EXPECT_THROW(handlerOf(clientBuilder().build(), host), IllegalArgumentException) << host;
  }
  const TlsPair chainOnly(clientBuilder().endpointIdentificationAlgorithm("").build(), serverBuilder().build(), "");
  EXPECT_EQ(chainOnly.client.words, "handshake:ok");
}

TEST(NegotiationTest, ProtocolsAndCiphers) {
  const auto agreed = [](const SslContextBuilder& client, const SslContextBuilder& server) {
    const TlsPair pair(client.build(), server.build());
    return pair.client.channel.isOpen() ? pair.client.ssl()->engine().getSession().getCipherSuite() : "none";
  };
  const std::string older = "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256";
  EXPECT_EQ(agreed(clientBuilder(), serverBuilder().ciphers({older})), older);
  EXPECT_EQ(agreed(clientBuilder().ciphers({" ecdhe-ecdsa-aes128-gcm-sha256"}), serverBuilder()), older);
  EXPECT_EQ(agreed(clientBuilder(), serverBuilder().ciphers({older, "TLS_AES_128_GCM_SHA256"})),
            "TLS_AES_128_GCM_SHA256");
  EXPECT_EQ(agreed(clientBuilder().protocols({"tlsv1.2"}), serverBuilder().protocols({"TLSv1.3"})), "none");
  EXPECT_THAT(thrownBy([] { serverBuilder().ciphers({"ROT13"}).build(); }), HasSubstr("'ROT13' is not a cipher"));
  EXPECT_THAT(thrownBy([] { serverBuilder().protocols({"SSLv3"}).build(); }), HasSubstr("not 'SSLv3'"));
  EXPECT_THAT(thrownBy([&] { serverBuilder().protocols({"TLSv1.3"}).ciphers({older}).build(); }),
              HasSubstr("no protocol"));
}

struct Chooser final : ApplicationProtocolNegotiationHandler {
  Chooser() : ApplicationProtocolNegotiationHandler("fallback") {}
  void configurePipeline(ChannelHandlerContext& ctx, const std::string& protocol) override {
    if (protocol == "broken") throw IllegalStateException(protocol);
    chosen = protocol;
  }
  void handshakeFailure(ChannelHandlerContext& ctx, const Throwable& cause) override { chosen = nameOf(cause); }
  std::string chosen;
};

TEST(NegotiationTest, TheServersOrderDecidesTheApplicationProtocol) {
  using Config = ApplicationProtocolConfig;
  const auto chosen = [](std::vector<std::string> offered, Config::SelectorFailureBehavior onMismatch = {}) {
    const Config server(Config::Protocol::kAlpn, onMismatch, {}, {"h2", "http/1.1", "broken"});
    TlsPair pair(handlerOf(clientBuilder().applicationProtocolConfig(Config(std::move(offered))).build()),
                 handlerOf(serverBuilder().applicationProtocolConfig(server).build()));
    const auto chooser = make<Chooser>();
    pair.server.channel.pipeline().addAfter(pair.server.ssl(), "", chooser);
    pair.exchange();
    EXPECT_FALSE(pair.server.channel.pipeline().get<Chooser>());
    return chooser->chosen + (pair.server.channel.isOpen() ? "" : " closed");
  };
  EXPECT_EQ(chosen({"http/1.1", "h2"}), "h2");
  EXPECT_EQ(chosen({}), "fallback");
  EXPECT_EQ(chosen({"other"}), "fallback");
  EXPECT_EQ(chosen({"other"}, Config::SelectorFailureBehavior::kFatalAlert), "SSLHandshakeException closed");
  EXPECT_EQ(chosen({"broken"}), " closed");
}

class SniHandlerTest : public testing::Test {
 protected:
  static std::string helloFor(std::string_view host) { return TlsEnd(handlerOf(insecureClient(), host)).takeWire(); }

  const SniHandler::Mapping mapping = DomainWildcardMappingBuilder(serverBuilder().build())
                                          .add("Example.Test.", serverWith(SelfSignedCertificate("exact")))
                                          .add("*.example.test", serverWith(SelfSignedCertificate("wild")))
                                          .add("refused.test", nullptr)
                                          .build();
};

TEST_F(SniHandlerTest, PicksTheCertificateAndKeepsEarlyWritesSecret) {
  const auto served = [&](std::string_view host) {
    TlsPair pair(handlerOf(insecureClient(), host), make<SniHandler>(mapping));
    pair.server.send("greeting");
    EXPECT_EQ(pair.server.takeWire(), "");
    pair.exchange(1);
    EXPECT_EQ(pair.client.take(), "handshake:ok greeting");
    return pair.server.take() + " " + pair.client.ssl()->engine().getSession().getPeerPrincipal();
  };
  EXPECT_EQ(served("example.test"), "sni:example.test handshake:ok CN=exact");
  EXPECT_EQ(served("a.example.test"), "sni:a.example.test handshake:ok CN=wild");
  EXPECT_EQ(served("a.b.example.test"), "sni:a.b.example.test handshake:ok CN=localhost");
  EXPECT_EQ(served("127.0.0.1"), "sni: handshake:ok CN=localhost");
  EXPECT_THROW(DomainWildcardMappingBuilder(0).add("a.*.test", 1), IllegalArgumentException);
}

TEST_F(SniHandlerTest, ReadsAHelloThatIsCutIntoRecords) {
  TlsPair pair(handlerOf(insecureClient(), "example.test"), make<SniHandler>(mapping));
  const std::string hello = pair.client.takeWire();
  for (size_t at = 5; at < hello.size(); at += 7) {
    const std::string body = hello.substr(at, 7);
    pair.server.receive(hello.substr(0, 3) + '\0' + static_cast<char>(body.size()) + body);
  }
  pair.exchange();
  EXPECT_EQ(pair.server.take(), "sni:example.test handshake:ok");
}

TEST_F(SniHandlerTest, WaitsForAMappingThatAnswersLater) {
  Promise<Ref<SslContext>> answer;
  TlsPair pair(
      handlerOf(clientBuilder().build()),
      make<SniHandler>([&](const std::string&, const Promise<Ref<SslContext>>& promise) { answer = promise; }));
  pair.server.send("greeting");
  pair.exchange();
  EXPECT_EQ(pair.server.take(), "");
  answer.setSuccess(serverBuilder().build());
  pair.exchange();
  EXPECT_EQ(pair.server.take(), "sni:localhost handshake:ok");
  EXPECT_EQ(pair.client.take(), "handshake:ok greeting");
}

TEST_F(SniHandlerTest, FailsAClientThatFloodsItWhileTheMappingIsAwaited) {
  Promise<Ref<SslContext>> answer;
  TlsEnd server(
      make<SniHandler>([&](const std::string&, const Promise<Ref<SslContext>>& promise) { answer = promise; }));
  server.receive(helloFor("localhost"));
  server.receive(std::string(64 * 1024, 'x'));
  EXPECT_EQ(server.take(), "");
  server.receive("x");
  EXPECT_THAT(server.lastFailure, HasSubstr("sent too much"));
  EXPECT_FALSE(server.channel.isOpen());
  answer.setSuccess(serverBuilder().build());
}

TEST_F(SniHandlerTest, GivesTheMappingOnlyHostNames) {
  const auto isMapped = [](std::string_view name) {
    const std::string placeholder(name.size(), 'q');
    std::string hello = helloFor(placeholder);
    bool asked = false;
    TlsEnd server(make<SniHandler>([&](const std::string& hostname) {
      asked = true;
      EXPECT_EQ(hostname, name);
      return Ref<SslContext>();
    }));
    server.receive(hello.replace(hello.find(placeholder), name.size(), name));
    return asked;
  };
  for (const char* name : {"_a-1.example.test.", "[fe80::1%2]"}) EXPECT_TRUE(isMapped(name)) << name;
  for (const char* name : {"../../key", "..\\..\\key", "<b>x</b>", "*.example.test", "a'or'b.test"}) {
    EXPECT_FALSE(isMapped(name)) << name;
  }
}

TEST_F(SniHandlerTest, ClosesTheChannelIfThereIsNoUsableHello) {
  const auto outcome = [&](const std::string& input) {
    TlsEnd server(make<SniHandler>(mapping));
    const ChannelFuture waiting = server.send("greeting");
    server.receive(input);
    server.pass(10s);
    EXPECT_THAT(server.words, testing::EndsWith("inactive"));
    return outcomeOf(waiting) + ": " + server.lastFailure;
  };
  EXPECT_THAT(outcome("GET / HTTP/1.1\r\n"), StartsWith("NotSslRecordException"));
  EXPECT_THAT(outcome(helloFor("a").substr(0, 50)), StartsWith("SslHandshakeTimeoutException"));
  EXPECT_THAT(outcome(helloFor("refused.test")), HasSubstr("no certificate for the name 'refused.test'"));
  EXPECT_THAT(outcome({"\x16\3\1\0\4\1\1\0\1", 9}), HasSubstr("65537 bytes, over the limit of 65536"));
  EXPECT_THAT(outcome({"\x16\3\1\0\5\1\0\0\1x", 10}), StartsWith("SSLHandshakeException"));
  std::string withLineFeed = helloFor("line-feed");
  withLineFeed[withLineFeed.find("line-feed") + 4] = '\n';
  EXPECT_THAT(outcome(withLineFeed), HasSubstr("is not a host name"));
}

TEST(CipherTest, TheFilterLeavesOutWhatTheLibraryLacks) {
  constexpr auto kFilter = SupportedCipherSuiteFilter::kInstance;
  for (const std::string_view name : Http2SecurityUtil::kCiphers)
    EXPECT_TRUE(OpenSsl::isCipherSuiteAvailable(name)) << name;
  const std::string wanted = "TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384";
  EXPECT_THAT(OpenSsl::availableJavaCipherSuites(), testing::Contains(wanted));
  EXPECT_THAT(OpenSsl::availableOpenSslCipherSuites(), testing::Contains("ECDHE-ECDSA-AES256-GCM-SHA384"));
  const TlsPair pair(clientBuilder().ciphers(std::vector<std::string>{"ROT13", wanted}, kFilter).build(),
                     serverBuilder().ciphers(Http2SecurityUtil::kCiphers, kFilter).build());
  EXPECT_EQ(pair.client.ssl()->engine().getSession().getCipherSuite(), wanted);
  EXPECT_THAT(thrownBy([] { clientBuilder().ciphers({"ROT13"}, kFilter); }), HasSubstr("none of these ciphers"));
}

}  // namespace
}  // namespace netty::test
