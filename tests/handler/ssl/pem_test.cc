// The files come from the openssl command, as most users' do.
#include <cstdlib>
#include <string>

#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "netty_cpp/tests/handler/ssl/tls_pair.h"
#include "netty_cpp/tests/support/thrown.h"

namespace netty::test {
namespace {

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

TEST_F(PemTest, LineEndsIndentsAndAByteOrderMarkDoNotMatter) {
  for (const char* lineEnd : {"\r\n", "\n    ", " \t\n"}) {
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
  EXPECT_THAT(outcome(pathOf("rsa.der"), key), HasSubstr("rsa.der has no certificate: it must be PEM"));
  EXPECT_THAT(outcome(chain, chain), HasSubstr("chain.pem has no private key"));
  EXPECT_THAT(outcome(chain, pathOf("ec.key")), HasSubstr("ec.key does not belong to the first certificate"));
  for (const char* locked : {"locked1.key", "locked8.key"}) {
    EXPECT_THAT(outcome(chain, pathOf(locked)), HasSubstr(".key is encrypted, and no password was given"));
    EXPECT_THAT(outcome(chain, pathOf(locked), "wrong"), HasSubstr("the password does not open it"));
  }
  EXPECT_THAT(outcome(chain, PemSource::ofText(key.text().substr(0, 200), "cut")), HasSubstr("in cut is damaged"));
}

TEST_F(PemTest, AChainNeverLosesACertificateSilently) {
  const std::string leaf = PemSource(pathOf("rsa.pem")).text(), middle = PemSource(pathOf("middle.pem")).text();
  EXPECT_THAT(outcome(PemSource::ofText(leaf + middle.substr(0, 200), "cut"), key), HasSubstr("2 in cut is damaged"));
  EXPECT_THAT(outcome(PemSource::ofText(leaf.substr(0, leaf.size() - 1) + middle), key), HasSubstr("is damaged"));
  EXPECT_THAT(outcome(PemSource::ofText(leaf + "next: " + middle), key), HasSubstr("not alone on its line"));
}

}  // namespace
}  // namespace netty::test
