// Throwable, logging, durations and addresses.
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <sstream>
#include <stdexcept>
#include <string>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "netty_cpp/tests/support/log_capture.h"
#include "netty_cpp/tests/support/thrown.h"
#include "netty_cpp/util/durations.h"
#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal/native_address.h"
#include "netty_cpp/util/internal/system.h"
#include "netty_cpp/util/internal_logger.h"
#include "netty_cpp/util/net_util.h"
#include "netty_cpp/util/socket_address.h"
#include "netty_cpp/util/throwable.h"

namespace netty::test {
namespace {

using namespace std::literals;
using internal::NativeAddress;

struct DetailedException : IllegalStateException {
  using IllegalStateException::IllegalStateException;
  int detail = 42;
};

TEST(ThrowableTest, MatchesBaseClassesAndRethrowsTheExactType) {
  const Throwable cause = DetailedException("boom");
  EXPECT_TRUE(cause.is<RuntimeException>() && cause.is<std::exception>());
  EXPECT_FALSE(cause.is<IOException>() || cause.is<int>());
  EXPECT_EQ(cause.as<DetailedException>()->detail, 42);
  EXPECT_STREQ(cause.what(), "boom");
  EXPECT_THROW(cause.rethrow(), DetailedException);
  EXPECT_EQ(cause, Throwable(cause));
  EXPECT_NE(cause, Throwable(DetailedException("boom")));
}

TEST(ThrowableTest, NeverSlices) {
  Throwable kept;
  try {
    throw DetailedException("boom");
  } catch (const std::exception& base) {
    kept = base;
  }
  EXPECT_EQ(kept.toString(), "DetailedException: boom");

  const DetailedException notThrown("boom");
  const RuntimeException& base = notThrown;
  EXPECT_THROW(Throwable{base}, IllegalArgumentException);
}

TEST(ThrowableTest, HoldsAnythingThatCanBeThrown) {
  const Throwable number(std::make_exception_ptr(7));
  EXPECT_EQ(*number.as<int>(), 7);
  EXPECT_FALSE(number.is<std::exception>());
  EXPECT_EQ(number.toString(), "int: an exception that is not a std::exception");
}

TEST(ThrowableTest, NullIsHarmless) {
  const Throwable null = Throwable::current();
  EXPECT_FALSE(null || null.is<std::exception>() || null.cause());
  EXPECT_TRUE(null.toStatus().ok());
  EXPECT_THROW(null.rethrow(), IllegalStateException);
}

TEST(ThrowableTest, FollowsCauses) {
  EXPECT_EQ(Throwable(RuntimeException("outer", std::out_of_range("inner"))).toString(),
            "RuntimeException: outer; caused by out_of_range: inner");
  const Throwable deep = RuntimeException("outer", IllegalStateException("middle", std::out_of_range("inner")));
  EXPECT_TRUE(deep.isOrIsCausedBy<RuntimeException>() && deep.isOrIsCausedBy<std::out_of_range>());
  EXPECT_FALSE(deep.isOrIsCausedBy<IOException>() || Throwable().isOrIsCausedBy<std::exception>());
  try {
    try {
      throw TimeoutException("inner");
    } catch (...) {
      std::throw_with_nested(std::runtime_error("outer"));
    }
  } catch (...) {
    EXPECT_TRUE(Throwable::current().cause().is<TimeoutException>());
  }
}

TEST(ThrowableTest, ConvertsToStatus) {
  const Throwable denied = IOException("bind(127.0.0.1:80)", std::make_error_code(std::errc::permission_denied));
  EXPECT_EQ(denied.as<IOException>()->code(), std::errc::permission_denied);
  EXPECT_EQ(denied.toStatus().ToString(),
            "PERMISSION_DENIED: IOException: bind(127.0.0.1:80) failed: Permission denied");
  EXPECT_EQ(Throwable(CancellationException()).toStatus().code(), absl::StatusCode::kCancelled);
  EXPECT_EQ(Throwable(IllegalStateException()).toStatus().code(), absl::StatusCode::kFailedPrecondition);
  EXPECT_EQ(Throwable(std::runtime_error("")).toStatus().code(), absl::StatusCode::kUnknown);
}

TEST(FormattingTest, ToStringServesFmtAndStreams) {
  struct Named : ReferenceCounted {
    std::string toString() const override { return "{name}"; }
  };
  EXPECT_EQ(fmt::format("{:>8}|{}|{}", make<Named>(), Ref<Named>(), LocalAddress("a")), "  {name}|null|local:a");
  std::ostringstream out;
  out << make<Named>() << Ref<Named>() << LocalAddress("a");
  EXPECT_EQ(out.str(), "{name}nulllocal:a");
}

TEST(LoggerTest, FiltersByLevel) {
  const LogCapture logs(InternalLogLevel::kWarn);
  InternalLogger("a").info("hidden");
  InternalLogger("a").warn("{} {}", 1, "{}");
  EXPECT_EQ(logs.text(), "WARN a: 1 {}\n");
}

TEST(LoggerTest, APeersTextCannotPoseAsAnEntry) {
  testing::internal::CaptureStderr();
  InternalLogger("a").warn("{}", "x\r\nERROR b: \x1b[2J");
  const std::string line = testing::internal::GetCapturedStderr();
  EXPECT_THAT(line.substr(0, 24), testing::MatchesRegex("2[0-9]{3}-[01][0-9]-[0-3][0-9]T[0-9:]{8}\\.[0-9]{3}Z"));
  EXPECT_EQ(line.substr(24), " WARN [" + internal::nameOfCurrentThread() + "] a: x\\x0d\n    ERROR b: \\x1b[2J\n");
}

TEST(LoggerTest, SurvivesASinkThatThrows) {
  struct Throwing : LogSink {
    void log(InternalLogLevel, std::string_view, std::string_view) override { throw std::runtime_error("full"); }
  };
  const Ref<LogSink> previous = InternalLoggerFactory::setSink(make<Throwing>());
  testing::internal::CaptureStderr();
  InternalLogger("a").error("lost");
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "ERROR netty: logging a message threw an exception\n");
  InternalLoggerFactory::setSink(previous);
}

TEST(DurationTest, SaturatesAndRoundsUp) {
  EXPECT_EQ(Duration(std::chrono::hours::max()).count(), INT64_MAX);
  EXPECT_EQ(Duration(std::chrono::hours::min()).count(), INT64_MIN);
  EXPECT_EQ(Duration(1.5s).count(), 1'500'000'000);
  EXPECT_EQ(Duration(0.1ns).count(), 1);
}

TEST(InetAddressTest, ReadsLiteralsAndNothingElse) {
  const auto canonical = [](std::string_view text) {
    const std::optional<InetAddress> address = InetAddress::parseLiteral(text);
    return address ? address->getHostAddress() : "none";
  };
  EXPECT_EQ(canonical("10.0.0.1"), "10.0.0.1");
  EXPECT_EQ(canonical("[0:0:0:0:0:0:0:1]"), "::1");
  EXPECT_EQ(canonical("FE80::A%7"), "fe80::a%7");
  EXPECT_EQ(canonical("fe80::a%lo"), "fe80::a%1");
  EXPECT_EQ(canonical("::ffff:10.0.0.1"), "10.0.0.1");
  for (const std::string_view bad : {""sv, "["sv, "[]"sv, "localhost"sv, "10.0.0"sv, "10.0.0.256"sv, "[10.0.0.1]"sv,
                                     "10.0.0.1\0x"sv, "::1%"sv, "::1%no-such-device"sv, ":::"sv}) {
    EXPECT_EQ(canonical(bad), "none") << bad;
  }
  EXPECT_THROW(InetAddress::getByAddress(std::array<uint8_t, 5>{}), IllegalArgumentException);
}

TEST(InetAddressTest, KnowsItsKind) {
  const auto kinds = [](std::string_view text) {
    const InetAddress ip = InetAddress::parseLiteral(text).value();
    return fmt::format("{}{}{}{}{}", ip.isIpv6() ? 6 : 4, ip.isAnyLocalAddress() ? "any" : "",
                       ip.isLoopbackAddress() ? "loopback" : "", ip.isLinkLocalAddress() ? "link" : "",
                       ip.isMulticastAddress() ? "multicast" : "");
  };
  const std::pair<const char*, const char*> cases[] = {
      {"0.0.0.0", "4any"},      {"::", "6any"},       {"127.9.9.9", "4loopback"},  {"::1", "6loopback"},
      {"169.254.1.1", "4link"}, {"febf::1", "6link"}, {"239.1.1.1", "4multicast"}, {"ff02::1", "6multicast"},
      {"240.0.0.1", "4"},       {"fec0::1", "6"}};
  for (const auto& [text, expected] : cases) EXPECT_EQ(kinds(text), expected) << text;
}

TEST(SocketAddressTest, HoldsEachKindWithoutLoss) {
  const SocketAddress all[] = {{},
                               InetSocketAddress(80),
                               InetSocketAddress(81),
                               InetSocketAddress("::", 80),
                               InetSocketAddress("fe80::1%2", 80),
                               InetSocketAddress("fe80::1%3", 80),
                               InetSocketAddress("a", 0),
                               DomainSocketAddress("a"),
                               DomainSocketAddress("\0a\n"sv),
                               LocalAddress(" A "),
                               EmbeddedSocketAddress()};
  std::string text;
  for (const SocketAddress& address : all) {
    text += address.toString() + " ";
    for (const SocketAddress& other : all) EXPECT_EQ(address == other, &address == &other) << address << other;
  }
  EXPECT_EQ(text, "null 0.0.0.0:80 0.0.0.0:81 [::]:80 [fe80::1%2]:80 [fe80::1%3]:80 a:0 a @a\\n local:a embedded ");
  EXPECT_FALSE(all[0] || all[0].is<InetSocketAddress>() || all[1].as<LocalAddress>());
  EXPECT_EQ(all[2].as<InetSocketAddress>()->getPort(), 81);
  EXPECT_TRUE(all[8].as<DomainSocketAddress>()->isAbstract());
  EXPECT_EQ(all[9].as<LocalAddress>()->id(), "a");
}

TEST(SocketAddressTest, NamesStayUnresolved) {
  const InetSocketAddress named("LocalHost", 80);
  EXPECT_TRUE(named.isUnresolved());
  EXPECT_FALSE(named.getAddress());
  EXPECT_EQ(named.getHostString(), "LocalHost");
  EXPECT_TRUE(InetSocketAddress::createUnresolved("127.0.0.1", 80).isUnresolved());
  EXPECT_EQ(InetSocketAddress("[::1]", 80).getHostString(), "::1");

  const InetSocketAddress resolved(InetAddress::getLoopbackAddress(), 80, "localhost");
  EXPECT_EQ(resolved.getHostString(), "localhost");
  EXPECT_EQ(resolved.toString(), "localhost/127.0.0.1:80");
  EXPECT_NE(resolved, named);

  const std::pair<InetSocketAddress, InetSocketAddress> equal[] = {{named, {"localhost", 80}},
                                                                   {resolved, {" 127.0.0.1\r\n", 80}}};
  for (const auto& [a, b] : equal) {
    EXPECT_EQ(a, b);
    EXPECT_EQ(std::hash<InetSocketAddress>()(a), std::hash<SocketAddress>()(b));
  }
}

TEST(SocketAddressTest, ParsesWhatItPrints) {
  for (const char* text : {"10.0.0.1:0", "[::1]:65535", "[fe80::1%2]:80", "example.com:443"}) {
    EXPECT_EQ(InetSocketAddress::parse(text).toString(), text);
  }
  EXPECT_EQ(InetSocketAddress::parse(" example.com : 443\r\n").toString(), "example.com:443");
}

TEST(SocketAddressTest, BadInputNamesTheCause) {
  const std::pair<std::string, std::string> cases[] = {
      {"", "the port is missing"},
      {"example.com", "the port is missing"},
      {"[::1]", "the port is missing"},
      {":80", "the host is missing"},
      {"::1:80", "goes in brackets"},
      {"a:", "from 0 to 65535"},
      {"a:65536", "from 0 to 65535"},
      {"a:-1", "from 0 to 65535"},
      {"a:80x", "from 0 to 65535"},
      {"http://a:80", "no scheme"},
      {"[::g]:80", "expected a name or an IP address"},
      {"a\nb:80", R"("a\nb": it contains a space or a control character)"},
      {std::string(100000, 'a') + ":80", "...\": it is longer than 255 bytes"}};
  for (const auto& bad : cases) {
    const std::string error = thrownBy([&] { InetSocketAddress::parse(bad.first); });
    EXPECT_TRUE(error.starts_with("IllegalArgumentException") && error.find(bad.second) != error.npos) << error;
    EXPECT_LT(error.size(), 250U);
  }
  EXPECT_EQ(thrownBy([] { return InetSocketAddress(-1); }), "IllegalArgumentException: port -1 is not in 0 to 65535");
  EXPECT_THROW(InetSocketAddress("a", 65536), IllegalArgumentException);
  EXPECT_THROW(InetSocketAddress("", 80), IllegalArgumentException);
  EXPECT_THROW(InetSocketAddress("a:80", 80), IllegalArgumentException);
  EXPECT_THROW(DomainSocketAddress(std::string(109, 'a')), IllegalArgumentException);
  EXPECT_THROW(DomainSocketAddress("a\0b"sv), IllegalArgumentException);
  EXPECT_THROW(LocalAddress(" "), IllegalArgumentException);
}

TEST(NativeAddressTest, RoundTrips) {
  for (const SocketAddress& address : std::initializer_list<SocketAddress>{
           InetSocketAddress("10.1.2.3", 258), InetSocketAddress("fe80::1%2", 65535), DomainSocketAddress(""),
           DomainSocketAddress("\0a\0"sv), DomainSocketAddress(std::string(108, 'a'))}) {
    EXPECT_EQ(NativeAddress(address).toSocketAddress(), address);
  }
  EXPECT_FALSE(NativeAddress().toSocketAddress());
  EXPECT_THROW(NativeAddress(InetSocketAddress("localhost", 80)), IllegalArgumentException);
  EXPECT_THROW(NativeAddress(LocalAddress("a")), IllegalArgumentException);
}

TEST(NativeAddressTest, MapsIpv4ForAnIpv6Socket) {
  const NativeAddress mapped(InetSocketAddress("10.1.2.3", 80), AF_INET6);
  EXPECT_EQ(mapped.family(), AF_INET6);
  EXPECT_EQ(mapped.toSocketAddress().toString(), "10.1.2.3:80");
  EXPECT_EQ(NativeAddress(InetSocketAddress(80), AF_INET6).toSocketAddress().toString(), "[::]:80");
}

SocketAddress bindAndAsk(const SocketAddress& address) {
  const NativeAddress wanted(address);
  NativeAddress bound;
  const int fd = socket(wanted.family(), SOCK_STREAM, 0);
  EXPECT_EQ(bind(fd, wanted.get(), wanted.size()), 0) << address;
  EXPECT_EQ(getsockname(fd, bound.get(), bound.sizePointer()), 0);
  close(fd);
  return bound.toSocketAddress();
}

TEST(NativeAddressTest, TheKernelAgrees) {
  const InetSocketAddress inet = bindAndAsk(InetSocketAddress("127.0.0.1", 0)).as<InetSocketAddress>().value();
  EXPECT_EQ(inet.getAddress(), InetAddress::getLoopbackAddress());
  EXPECT_GT(inet.getPort(), 0);

  const std::string name =
      fmt::format("netty_cpp_test_{}", std::chrono::steady_clock::now().time_since_epoch().count());
  for (const DomainSocketAddress& domain : {DomainSocketAddress('\0' + name), DomainSocketAddress("/tmp/" + name)}) {
    EXPECT_EQ(bindAndAsk(domain), domain);
  }
  unlink(("/tmp/" + name).c_str());
}

TEST(NetUtilTest, ReadsAndWritesAddresses) {
  EXPECT_EQ(NetUtil::kLocalhost, InetAddress::getLoopbackAddress());
  EXPECT_EQ(NetUtil::kLocalhost6, NetUtil::createInetAddressFromIpAddressString("[::1]"));
  for (const auto& [text, version] :
       {std::pair("10.0.0.1", 4), {"::ffff:1.2.3.4", 6}, {"[fe80::1%2]", 6}, {"1.2.3", 0}, {"a:b", 0}, {"", 0}}) {
    EXPECT_EQ(NetUtil::isValidIpV4Address(text), version == 4) << text;
    EXPECT_EQ(NetUtil::isValidIpV6Address(text), version == 6) << text;
  }
  EXPECT_EQ(NetUtil::bytesToIpAddress(*NetUtil::createByteArrayFromIpAddressString("0:0::A")), "::a");
  EXPECT_EQ(NetUtil::createByteArrayFromIpAddressString("localhost"), std::nullopt);
  EXPECT_EQ(NetUtil::ipv4AddressToInt(NetUtil::kLocalhost4), 0x7f000001);
  EXPECT_THROW(NetUtil::ipv4AddressToInt(NetUtil::kLocalhost6), IllegalArgumentException);
  EXPECT_EQ(NetUtil::intToIpAddress(-2), "255.255.255.254");
  EXPECT_EQ(NetUtil::toSocketAddressString("[::1]", 1), "[::1]:1");
  EXPECT_EQ(NetUtil::toSocketAddressString(InetSocketAddress(NetUtil::kLocalhost6, 2)), "[::1]:2");
  EXPECT_EQ(NetUtil::toSocketAddressString(InetSocketAddress("example.com", 3)), "example.com:3");
}

TEST(AbseilHashTest, AddressesAndRefsAreKeys) {
  const absl::flat_hash_set<InetAddress> ips = {NetUtil::kLocalhost4, NetUtil::kLocalhost6,
                                                *InetAddress::parseLiteral("::ffff:127.0.0.1")};
  EXPECT_EQ(ips.size(), 2U);
  const absl::flat_hash_set<InetSocketAddress> addresses = {{"Host", 1}, {"host", 1}, {"::1", 1}};
  EXPECT_EQ(addresses.size(), 2U);
  struct Counted final : ReferenceCounted {};
  const Ref<Counted> one = make<Counted>();
  EXPECT_EQ((absl::flat_hash_set<Ref<Counted>>{one, one, make<Counted>()}.size()), 2U);
}

}  // namespace
}  // namespace netty::test
