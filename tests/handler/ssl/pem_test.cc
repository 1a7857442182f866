// The files come from the openssl command, as most users' do.
#include <cstdlib>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "netty_cpp/handler/ssl/open_ssl.h"
#include "netty_cpp/tests/handler/ssl/tls_pair.h"
#include "netty_cpp/tests/support/thrown.h"

namespace netty::test {
namespace {

using testing::AllOf;
using testing::AnyOf;
using testing::HasSubstr;

std::string pathOf(const std::string& name) { return testing::TempDir() + name; }

class PemTest : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    const std::string script = "set -e; cd " + testing::TempDir() + R"(; exec >/dev/null 2>&1
      ec="-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
      openssl req -x509 $ec -subj /CN=root -keyout root.key -out root.pem
      openssl req -x509 $ec -subj /CN=middle -CA root.pem -CAkey root.key -keyout middle.key -out middle.pem
      leaf="req -x509 -subj /CN=leaf -CA middle.pem -CAkey middle.key -addext subjectAltName=DNS:localhost"
      openssl $leaf -newkey rsa:2048 -nodes -keyout pkcs8.key -out rsa.pem
      openssl rsa -in pkcs8.key -traditional -out pkcs1.key
      openssl rsa -in pkcs8.key -traditional -aes128 -passout pass:secret -out locked1.key
      openssl pkey -in pkcs8.key -aes128 -passout pass:secret -out locked8.key
      legacy="-provider legacy -provider default -in pkcs8.key -passout pass:secret"
      openssl pkcs8 -topk8 $legacy -v1 PBE-MD5-DES -out md5des.key
      openssl rsa $legacy -traditional -des -out des.key
      openssl pkey -provider legacy -provider default -aes256 -in md5des.key -passin pass:secret \
        -passout pass:secret -out converted.key
      openssl req -x509 $ec -utf8 -subj '/O=Müller, Söhne/CN=Zoë 李' -keyout zoe.key -out zoe.pem
      openssl ecparam -genkey -name prime256v1 -out ec.key
      openssl $leaf -key ec.key -text -out ec.pem
      openssl x509 -in rsa.pem -outform der -out rsa.der
      cat rsa.pem middle.pem > chain.pem
      cat ec.key ec.pem middle.pem > all.pem)";
    ASSERT_EQ(std::system(script.c_str()), 0);
  }

  // Whether a client that trusts only the root accepts the server, or else what went wrong.
  static std::string outcome(const PemSource& chain, const PemSource& key,
                             const std::optional<std::string>& password = {}) {
    std::string words;
    const std::string thrown = thrownBy([&] {
      const TlsPair pair(SslContextBuilder::forClient().trustManager(pathOf("root.pem")).build(),
                         SslContextBuilder::forServer(chain, key, password).build());
      words = pair.client.lastFailure.empty() ? pair.client.words : pair.client.lastFailure;
    });
    return thrown == "nothing" ? words : thrown;
  }

  const PemSource chain = pathOf("chain.pem");
  const PemSource key = pathOf("pkcs8.key");
};

TEST_F(PemTest, EveryOrdinaryKeyLoads) {
  EXPECT_EQ(outcome(chain, key), "handshake:ok");
  EXPECT_EQ(outcome(chain, pathOf("pkcs1.key")), "handshake:ok");
  EXPECT_EQ(outcome(chain, pathOf("locked1.key"), "secret"), "handshake:ok");
  EXPECT_EQ(outcome(chain, pathOf("locked8.key"), "secret"), "handshake:ok");
  EXPECT_EQ(outcome(pathOf("all.pem"), pathOf("all.pem")), "handshake:ok");
  EXPECT_THAT(outcome(pathOf("rsa.pem"), key), HasSubstr("unable to get local issuer"));
}

TEST_F(PemTest, LineEndsBlankLinesIndentsAndAByteOrderMarkDoNotMatter) {
  for (const char* lineEnd : {"\r\n", "\r", "\n    ", " \t\n", "\n\n", "\r\r\n", "\n \n"}) {
    const auto saved = [&](const PemSource& source) {
      return PemSource::ofText("\xEF\xBB\xBF" + absl::StrReplaceAll(source.text(), {{"\n", lineEnd}}));
    };
    EXPECT_EQ(outcome(saved(chain), saved(key)), "handshake:ok");
    EXPECT_EQ(outcome(saved(chain), saved(pathOf("locked1.key")), "secret"), "handshake:ok");
  }
}

TEST_F(PemTest, AWrongFileIsNamedWithTheCause) {
  EXPECT_THAT(thrownBy([] { PemSource(pathOf("absent.pem")); }), HasSubstr("absent.pem: No such file"));
  EXPECT_THAT(thrownBy([] { PemSource(pathOf("")); }), HasSubstr("Is a directory"));
  EXPECT_THAT(thrownBy([] { PemSource("/dev/zero"); }), HasSubstr("over 16 MiB"));
  EXPECT_THAT(outcome(key, key), HasSubstr("pkcs8.key has no certificate"));
  EXPECT_THAT(outcome(chain, pathOf("rsa.der")), HasSubstr("rsa.der has no private key: it must be DER, or PEM"));
  EXPECT_THAT(outcome(chain, chain), HasSubstr("chain.pem has no private key"));
  EXPECT_THAT(outcome(chain, pathOf("ec.key")), HasSubstr("ec.key does not belong to the first certificate"));
  for (const char* locked : {"locked1.key", "locked8.key"}) {
    EXPECT_THAT(outcome(chain, pathOf(locked)), HasSubstr(".key is encrypted, and no password was given"));
    EXPECT_THAT(outcome(chain, pathOf(locked), "wrong"), HasSubstr("the password does not open it"));
  }
  EXPECT_THAT(outcome(chain, PemSource::ofText(key.text().substr(0, 200), "cut")), HasSubstr("in cut is damaged"));
}

TEST_F(PemTest, FilesMayBeJoinedWithNoNewlineBetween) {
  for (const char* between : {"", " ", "\xEF\xBB\xBF", "Bag Attributes\n"}) {
    std::string text;
    for (const char* name : {"rsa.pem", "middle.pem", "locked1.key"}) {
      absl::StrAppend(&text, absl::StripSuffix(PemSource(pathOf(name)).text(), "\n"), between);
    }
    EXPECT_EQ(outcome(PemSource::ofText(text), PemSource::ofText(text), "secret"), "handshake:ok") << between;
  }
}

TEST_F(PemTest, ACipherThatTheLibraryLacksIsNamedWithTheWayToConvertTheKey) {
  const auto advice = HasSubstr("openssl pkey -provider legacy -provider default -aes256 -in");
  EXPECT_THAT(outcome(chain, pathOf("md5des.key"), "secret"), AllOf(HasSubstr("with PBE-MD5-DES, which"), advice));
  EXPECT_THAT(outcome(chain, pathOf("des.key"), "secret"),
              AnyOf("handshake:ok", AllOf(HasSubstr("with DES-CBC, which"), advice)));  // BoringSSL has this one.
  EXPECT_EQ(outcome(chain, pathOf("converted.key"), "secret"), "handshake:ok");
}

TEST_F(PemTest, APrincipalIsUtf8) {
  const TlsPair pair(clientBuilder().keyManager(pathOf("zoe.pem"), pathOf("zoe.key")).build(),
                     serverBuilder().clientAuth(ClientAuth::kRequire).trustManager(pathOf("zoe.pem")).build());
  EXPECT_EQ(pair.server.ssl()->engine().getSession().getPeerPrincipal(), "CN=Zoë 李,O=Müller\\, Söhne");
}

TEST_F(PemTest, EverySuiteThatIsListedForAnRsaKeyMakesAHandshake) {
  int tried = 0;
  for (const std::string& suite : OpenSsl::availableJavaCipherSuites()) {
    if (!suite.starts_with("TLS_DHE_RSA_") && !suite.starts_with("TLS_ECDHE_RSA_")) continue;
    const TlsPair pair(SslContextBuilder::forClient().trustManager(pathOf("root.pem")).ciphers({suite}).build(),
                       SslContextBuilder::forServer(chain, key).ciphers({suite}).build());
    ASSERT_EQ(pair.client.words, "handshake:ok") << suite;
    EXPECT_EQ(pair.client.ssl()->engine().getSession().getCipherSuite(), suite);
    ++tried;
  }
  EXPECT_GT(tried, 0);
}

TEST_F(PemTest, AChainNeverLosesACertificateSilently) {
  const std::string leaf = PemSource(pathOf("rsa.pem")).text(), middle = PemSource(pathOf("middle.pem")).text();
  EXPECT_THAT(outcome(PemSource::ofText(leaf + middle.substr(0, 200), "cut"), key), HasSubstr("2 in cut is damaged"));
  EXPECT_THAT(outcome(PemSource::ofText(leaf + "next: " + middle), key), HasSubstr("not alone on its line"));
}

}  // namespace
}  // namespace netty::test
