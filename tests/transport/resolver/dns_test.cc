// The resolver against a scripted name server on loopback. No test asks the machine's own servers.
#include <atomic>
#include <fstream>
#include <mutex>
#include <new>
#include <sstream>

#include "netty_cpp/handler/codec/dns/dns_codec.h"
#include "netty_cpp/tests/transport/contract/transport_fixture.h"
#include "netty_cpp/transport/embedded/embedded_channel.h"
#include "netty_cpp/transport/nio/nio_event_loop.h"
#include "netty_cpp/transport/resolver/dns/dns_address_resolver_group.h"
#include "netty_cpp/transport/resolver/dns/internal/system_dns_config.h"

namespace {

// How many more buffers this thread gets before one is refused. Below zero, none is.
constinit thread_local int32_t buffersBeforeFailure = -1;

}  // namespace

// The linker sends every allocation of a buffer through the second of these.
netty::ByteBuf realAllocate(void* source, int32_t capacity,
                            int32_t maxCapacity) __asm__("__real__ZN5netty8internal12BufferSource8allocateEii");
netty::ByteBuf countedAllocate(void* source, int32_t capacity,
                               int32_t maxCapacity) __asm__("__wrap__ZN5netty8internal12BufferSource8allocateEii");

netty::ByteBuf countedAllocate(void* source, int32_t capacity, int32_t maxCapacity) {
  const int32_t left = buffersBeforeFailure;
  if (left >= 0) buffersBeforeFailure = left - 1;
  if (left == 0) throw std::bad_alloc();
  return realAllocate(source, capacity, maxCapacity);
}

namespace netty::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using Type = DnsRecordType;
using enum ResolvedAddressTypes;

Ref<DnsRecord> addressRecord(std::string_view name, std::string_view literal, int64_t ttl = 60) {
  const InetAddress ip = InetAddress::parseLiteral(literal).value();
  return make<DnsRawRecord>(name, ip.isIpv4() ? Type::kA : Type::kAaaa, ttl, Unpooled::copiedBuffer(ip.getAddress()));
}

Ref<DnsRecord> aliasRecord(std::string_view name, std::string_view target, int64_t ttl = 60) {
  ByteBuf data = Unpooled::buffer();
  DnsRecordEncoder::encodeName(target, data);
  return make<DnsRawRecord>(name, Type::kCname, ttl, std::move(data));
}

// Answers over UDP and TCP on one port. It does not follow aliases, and a name's first label may ask for a fault.
class NameServer {
 public:
  explicit NameServer(DnsMessage::Records zone) : zone_(std::move(zone)) {
    const auto addDatagramHandlers = [this](Channel& ch) {
      ch.pipeline().addLast(make<DatagramDnsQueryDecoder>(), make<DatagramDnsResponseEncoder>(), make<Handler>(*this));
    };
    const auto addStreamHandlers = [this](Channel& ch) {
      ch.pipeline().addLast(make<TcpDnsQueryDecoder>(), make<TcpDnsResponseEncoder>(), make<Handler>(*this));
    };
    do {
      address_ = ServerBootstrap()
                     .group(group_)
                     .channel<NioServerSocketChannel>()
                     .childHandler(addStreamHandlers)
                     .bind("127.0.0.1", 0)
                     .sync()
                     .channel()
                     ->localAddress();
    } while (Bootstrap()
                 .group(group_)
                 .channel<NioDatagramChannel>()
                 .handler(addDatagramHandlers)
                 .bind(address_)
                 .await()
                 .cause());
  }

  InetSocketAddress address() const { return address_.as<InetSocketAddress>().value(); }
  std::vector<std::string> takeQuestions() {
    const std::lock_guard lock(mutex_);
    return std::exchange(questions_, {});
  }

  Latch ignoredOne;

 private:
  struct Handler final : SimpleChannelInboundHandler<DnsQuery> {
    explicit Handler(NameServer& server) : server(server) {}
    void channelRead0(Context& ctx, DnsQuery& query) override { server.answer(ctx, query); }
    void exceptionCaught(Context& ctx, const Throwable& cause) override {
      EXPECT_TRUE(cause.is<IOException>()) << cause;
    }
    NameServer& server;
  };

  void answer(Context& ctx, DnsQuery& query) {
    const Ref<DnsRecord> question = query.recordAt(DnsSection::kQuestion);
    const std::string& name = question->name();
    const auto* datagram = query.as<DatagramDnsQuery>();
    {
      const std::lock_guard lock(mutex_);
      questions_.push_back(fmt::format("{} {}{}", question->type().name(), name, datagram != nullptr ? "" : " TCP"));
    }
    if (name.starts_with("silent.") || (name.starts_with("no6.") && question->type() == Type::kAaaa) ||
        (name.starts_with("lossy.") && !std::exchange(lostOne_, true))) {
      return ignoredOne.countDown();
    }
    const auto response = make<DatagramDnsResponse>(
        SocketAddress(), datagram != nullptr ? datagram->sender() : SocketAddress(), query.id());
    response->setRecursionAvailable(true).setCode(name.starts_with("broken.") ? DnsResponseCode::kServfail
                                                                              : DnsResponseCode::kNxdomain);
    response->addRecord(DnsSection::kQuestion, question);
    for (const Ref<DnsRecord>& record : zone_) {
      if (record->name() != name) continue;
      response->setCode(DnsResponseCode::kNoerror);
      if (record->type() == question->type() || record->type() == Type::kCname)
        response->addRecord(DnsSection::kAnswer, record);
    }
    if (name.starts_with("stray.")) response->addRecord(DnsSection::kAnswer, addressRecord("other.test", "10.6.6.6"));
    if (name.starts_with("big.") && datagram != nullptr) response->setTruncated(true).clear(DnsSection::kAnswer);
    ctx.writeAndFlush(response);
  }

  const DnsMessage::Records zone_;
  SocketAddress address_;
  std::mutex mutex_;
  std::vector<std::string> questions_;
  bool lostOne_ = false;
  NioEventLoopGroup group_{1};
};

class DnsResolverTest : public ContractTest {
 protected:
  void SetUp() override {
    ContractTest::SetUp();
    dns.emplace(DnsMessage::Records{addressRecord("host.test", "10.0.0.1"), addressRecord("host.test", "10.0.0.2"),
                                    addressRecord("host.test", "fd00::1"), addressRecord("brief.test", "10.0.0.3", 0),
                                    addressRecord("big.test", "10.0.0.4"), addressRecord("lossy.test", "10.0.0.5"),
                                    addressRecord("no6.test", "10.0.0.6"), addressRecord("stray.test", "10.0.0.7"),
                                    addressRecord("six.one.test", "fd00::6"), addressRecord("six.two.test", "10.0.0.8"),
                                    addressRecord("self.test", "127.0.0.1"), aliasRecord("alias.test", "host.test", 0),
                                    aliasRecord("loop.test", "loop.test"),
                                    make<DnsRawRecord>("host.test", Type::kTxt, 60, bytes("\2hi"))});
  }
  void TearDown() override {
    dns.reset();
    ContractTest::TearDown();
  }

  DnsNameResolverBuilder forAnyLoop() {
    std::istringstream hosts("10.9.9.9 pinned.test");
    DnsNameResolverBuilder builder;
    builder.datagramChannelFactory(transport.newDatagram)
        .socketChannelFactory(transport.newClient)
        .searchDomains({})
        .ndots(1);
    return builder.nameServerProvider(DnsServerAddresses::singleton(dns->address()))
        .hostsFileEntriesResolver(make<DefaultHostsFileEntriesResolver>(hosts))
        .queryTimeoutMillis(60'000);
  }
  DnsNameResolverBuilder builder() { return forAnyLoop().eventLoop(group->next()); }

  static std::string outcomeOf(const Future<std::vector<InetAddress>>& found) {
    if (!found.await(kTimeout)) return "pending";
    if (!found.isSuccess()) return found.cause().toString();
    std::string text;
    for (const InetAddress& each : found.get()) text += (text.empty() ? "" : " ") + each.toString();
    return text;
  }
  static std::string lookUp(const Ref<DnsNameResolver>& resolver, std::string_view host) {
    return outcomeOf(resolver->resolveAll(host));
  }

  std::optional<NameServer> dns;
};

TEST_P(DnsResolverTest, GivesTheWantedFamiliesInOrder) {
  EXPECT_EQ(lookUp(builder().build(), "host.test"), "10.0.0.1 10.0.0.2 fd00::1");
  EXPECT_EQ(lookUp(builder().resolvedAddressTypes(kIpv6Preferred).build(), "host.test"), "fd00::1 10.0.0.1 10.0.0.2");
  EXPECT_EQ(lookUp(builder().resolvedAddressTypes(kIpv6Only).build(), " Host.Test. "), "fd00::1");
  EXPECT_EQ(lookUp(builder().resolvedAddressTypes(kIpv4Only).build(), "stray.test"), "10.0.0.7");
  EXPECT_THAT(lookUp(builder().resolvedAddressTypes(kIpv6Only).build(), "brief.test"),
              HasSubstr("it has no such record"));
}

TEST_P(DnsResolverTest, AsksNoServerForLiteralsHostsOrInvalidNames) {
  const auto resolver = builder().build();
  EXPECT_EQ(lookUp(resolver, "[::1]"), "::1");
  EXPECT_EQ(lookUp(resolver, "Pinned.Test"), "10.9.9.9");
  EXPECT_EQ(lookUp(resolver, "app.localhost"), "127.0.0.1 ::1");
  for (const char* name : {"a..b", "a b", "host:80", "b\xc3\xbc.test", "a\\046b"})
    EXPECT_THAT(lookUp(resolver, name), StartsWith("UnknownHostException")) << name;
  EXPECT_THAT(dns->takeQuestions(), IsEmpty());
}

TEST_P(DnsResolverTest, CachesAsTheTtlsAllowButNeverAFault) {
  const auto resolver = builder().resolvedAddressTypes(kIpv4Only).negativeTtl(60).build();
  for (int round = 0; round < 2; ++round) {
    dns->takeQuestions();
    EXPECT_EQ(lookUp(resolver, "host.test"), "10.0.0.1 10.0.0.2");
    EXPECT_EQ(lookUp(resolver, "brief.test"), "10.0.0.3");
    EXPECT_EQ(lookUp(resolver, "alias.test"), "10.0.0.1 10.0.0.2");
    EXPECT_THAT(lookUp(resolver, "nobody.test"),
                HasSubstr("cannot resolve nobody.test: the name server answered NXDomain(3)"));
    EXPECT_THAT(lookUp(resolver, "broken.test"), HasSubstr("ServFail(2)"));
  }
  EXPECT_THAT(dns->takeQuestions(), ElementsAre("A brief.test.", "A alias.test.", "A host.test.", "A broken.test."));
}

TEST_P(DnsResolverTest, LookUpsOfOneNameShareTheirQuestions) {
  EventLoop& loop = group->next();
  const auto resolver = forAnyLoop().eventLoop(loop).resolvedAddressTypes(kIpv4Only).build();
  const auto [first, second] =
      loop.submit([&] { return std::pair(resolver->resolveAll("brief.test"), resolver->resolveAll("BRIEF.test")); })
          .get();
  EXPECT_EQ(outcomeOf(first), "10.0.0.3");
  EXPECT_EQ(outcomeOf(second), "10.0.0.3");
  EXPECT_THAT(dns->takeQuestions(), ElementsAre("A brief.test."));
}

TEST_P(DnsResolverTest, SearchesDomainsInOrderAndKeepsBothFamiliesToOneHost) {
  auto searching = builder().searchDomains({"one.test", "two.test."}).ndots(2);
  EXPECT_EQ(lookUp(searching.build(), "six"), "fd00::6");
  dns->takeQuestions();
  const auto resolver = searching.resolvedAddressTypes(kIpv4Only).build();
  for (const char* name : {"a.b", "a.b.c", "a."}) lookUp(resolver, name);
  EXPECT_THAT(dns->takeQuestions(), ElementsAre("A a.b.one.test.", "A a.b.two.test.", "A a.b.", "A a.b.c.",
                                                "A a.b.c.one.test.", "A a.b.c.two.test.", "A a."));
}

TEST_P(DnsResolverTest, GoesOverToTcpAfterTruncation) {
  EXPECT_EQ(lookUp(builder().resolvedAddressTypes(kIpv4Only).build(), "big.test"), "10.0.0.4");
  EXPECT_THAT(dns->takeQuestions(), ElementsAre("A big.test.", "A big.test. TCP"));
}

TEST_P(DnsResolverTest, RepeatsALostQuestion) {
  EXPECT_EQ(lookUp(builder().resolvedAddressTypes(kIpv4Only).queryTimeoutMillis(3000).build(), "lossy.test"),
            "10.0.0.5");
}

TEST_P(DnsResolverTest, ATimeoutEndsTheSearch) {
  const auto found =
      builder().searchDomains({"one.test", "two.test"}).queryTimeoutMillis(50).build()->resolve("silent");
  EXPECT_TRUE(DnsNameResolver::isTimeoutError(found.await().cause())) << found.cause();
  EXPECT_THAT(dns->takeQuestions(), testing::Each(EndsWith(" silent.one.test.")));
}

TEST_P(DnsResolverTest, PassesOverAServerThatDoesNotListen) {
  // The port is ours, and since its socket is connected elsewhere, the kernel refuses what is sent there.
  const RawSocket deaf = RawSocket::connect(dns->address(), SOCK_DGRAM);
  const InetSocketAddress dead = deaf.address().as<InetSocketAddress>().value();
  EXPECT_THAT(lookUp(builder().nameServerProvider(DnsServerAddresses::singleton(dead)).build(), "host.test"),
              HasSubstr("PortUnreachableException"));
  EXPECT_EQ(lookUp(builder().nameServerProvider(DnsServerAddresses::sequential({dead, dns->address()})).build(),
                   "brief.test"),
            "10.0.0.3");
}

TEST_P(DnsResolverTest, OneAddressDoesNotWaitForTheOtherFamily) {
  const auto resolver = builder().build();
  const Future<InetAddress> found = resolver->resolve("no6.test");
  ASSERT_TRUE(found.await(kTimeout));
  EXPECT_EQ(found.get().toString(), "10.0.0.6");
}

TEST_P(DnsResolverTest, ALoopOfAliasesFails) {
  EXPECT_THAT(lookUp(builder().build(), "loop.test"), HasSubstr("form a loop"));
}

TEST_P(DnsResolverTest, GivesOtherRecordsAndWholeResponses) {
  const auto resolver =
      builder()
          .datagramChannelStrategy(DnsNameResolverChannelStrategy::kChannelPerResolution)
          .dnsQueryLifecycleObserverFactory(make<LoggingDnsQueryLifeCycleObserverFactory>(LogLevel::kInfo))
          .build();
  const DnsMessage::Records records = resolver->resolveAll(make<DnsQuestion>("alias.test", Type::kTxt)).get();
  ASSERT_EQ(records.size(), 1U);
  EXPECT_EQ(records[0].cast<DnsRawRecord>().content().readableView(), "\2hi");
  EXPECT_EQ(logs.count("an alias for host.test."), 1);
  expectedLogs = 2;
  EXPECT_EQ(resolver->query(make<DnsQuestion>("nobody.test", Type::kA)).get()->code(), DnsResponseCode::kNxdomain);
}

TEST_P(DnsResolverTest, ClosingFailsWhatIsOpen) {
  const auto resolver = builder().build();
  const auto found = resolver->resolveAll("silent.test");
  ASSERT_TRUE(dns->ignoredOne.await());
  resolver->close();
  EXPECT_THAT(outcomeOf(found), HasSubstr("was closed"));
  EXPECT_THAT(lookUp(resolver, "host.test"), HasSubstr("was closed"));
}

TEST_P(DnsResolverTest, ShuttingTheLoopDownFailsWhatIsOpen) {
  const auto resolver = builder().build();
  const auto found = resolver->resolveAll("silent.test");
  ASSERT_TRUE(dns->ignoredOne.await());
  group->shutdownGracefully(0s, 10s).sync();
  EXPECT_THAT(outcomeOf(found), StartsWith("UnknownHostException"));
  EXPECT_THAT(lookUp(resolver, "host.test"), StartsWith("RejectedExecutionException"));
}

TEST_P(DnsResolverTest, ChannelsOfAnotherTransportFailEachLookUpAtOnce) {
  EventLoop& loop = group->next();
  const Transport other = loop.is<NioEventLoop>() ? Transport::ioUring() : Transport::nio();
  const auto newChannel = [&loop, make = other.newDatagram] {
    EXPECT_TRUE(loop.inEventLoop());
    return make();
  };
  const auto resolver = forAnyLoop().eventLoop(loop).datagramChannelFactory(newChannel).build();
  for (int round = 0; round < 2; ++round)
    ASSERT_THAT(lookUp(resolver, "host.test"), HasSubstr("cannot be registered with that"));
}

TEST_P(DnsResolverTest, SurvivesABufferThatCannotBeAllocated) {
  EventLoop& loop = group->next();
  const auto resolver = forAnyLoop().eventLoop(loop).resolvedAddressTypes(kIpv4Only).queryTimeoutMillis(1000).build();
  const auto failAfter = [&](int32_t buffers) {
    return loop.submit([buffers] { return std::exchange(buffersBeforeFailure, buffers); }).get();
  };
  // Each round fails a later allocation, until a look-up needs no more than it is given.
  int32_t failures = 0;
  for (;; ++failures) {
    failAfter(failures);
    ASSERT_THAT(lookUp(resolver, "brief.test"), testing::AnyOf("10.0.0.3", StartsWith("UnknownHostException")));
    if (failAfter(-1) >= 0) break;
    ASSERT_EQ(lookUp(resolver, "brief.test"), "10.0.0.3");
  }
  EXPECT_GT(failures, 0);
}

TEST_P(DnsResolverTest, RefusesQuestionsPastItsLimit) {
  EventLoop& loop = group->next();
  const auto resolver = forAnyLoop().eventLoop(loop).build();
  const auto ask = [&] { return resolver->query(make<DnsQuestion>("silent.test", Type::kA)); };
  loop.submit([&] {
        int32_t open = 0;
        while (open < 5000 && !ask().addListener([](const auto&) {}).isDone()) ++open;
        EXPECT_EQ(open, 4096);
        resolver->close();
      })
      .sync();
}

TEST_P(DnsResolverTest, AGroupServesABootstrapFromOneCache) {
  const RawSocket target = RawSocket::listen();
  Bootstrap b = client([](Channel&) {});
  b.resolver(make<DnsAddressResolverGroup>(forAnyLoop().resolvedAddressTypes(kIpv4Only)));
  for (int i = 0; i < 3; ++i) {
    EXPECT_EQ(
        b.connect("self.test", target.address().as<InetSocketAddress>()->getPort()).sync().channel()->remoteAddress(),
        target.address());
  }
  EXPECT_THAT(dns->takeQuestions(), ElementsAre("A self.test."));
  EXPECT_TRUE(b.connect("nobody.test", 1).await().cause().is<UnknownHostException>());
}

TEST_P(DnsResolverTest, RoundRobinTakesThePreferredAddressesInTurn) {
  const auto resolvers = make<RoundRobinDnsAddressResolverGroup>(builder());
  for (const char* first : {"10.0.0.1", "10.0.0.2", "10.0.0.1"}) {
    const auto found = group->next().newPromise<AddressResolver::Addresses>();
    resolvers->resolveAll({"host.test", 80}, found);
    EXPECT_THAT(found.get(), ElementsAre(InetSocketAddress(first, 80), testing::_, InetSocketAddress("fd00::1", 80)));
  }
}

INSTANTIATE_TEST_SUITE_P(Transports, DnsResolverTest, testing::ValuesIn(Transport::reactors()),
                         testing::PrintToStringParamName());

TEST(DnsCacheTest, EntriesExpireAndTheLeastRecentlyUsedMakesRoom) {
  EmbeddedChannel clock;
  clock.freezeTime();
  const auto cache = make<DefaultDnsCache>(2, 10, 5, 3);
  const auto keptAfter = [&](std::chrono::seconds time) {
    clock.advanceTimeBy(time);
    std::string kept;
    for (const char* name : {"a", "b", "c", "d"}) kept += cache->get(name, clock.eventLoop()) ? name : "";
    return kept;
  };
  cache->cache("a", {InetAddress()}, 0, clock.eventLoop());
  cache->cache("b", {InetAddress()}, 60, clock.eventLoop());
  cache->cache("c", {InetAddress()}, 60, clock.eventLoop());
  EXPECT_TRUE(cache->get("a", clock.eventLoop()));
  cache->cache("d", UnknownHostException("d"), clock.eventLoop());
  EXPECT_EQ(keptAfter(1s), "acd");
  EXPECT_EQ(keptAfter(1s), "cd");
  EXPECT_EQ(keptAfter(3s), "c");
  EXPECT_EQ(keptAfter(5s), "");
}

TEST(DnsFilesTest, HostsAreReadHoweverTheyWereSaved) {
  for (const char* text : {"::2 b\n10.0.0.1 a b # c\nnonsense c\n10.0.0.1 b\n",
                           "\xef\xbb\xbf::2\tB \r\n\r\n 10.0.0.1  a  b.#c", "::2 b\r10.0.0.1 b\r"}) {
    std::istringstream stream(text);
    const auto hosts = make<DefaultHostsFileEntriesResolver>(stream);
    EXPECT_EQ(fmt::format("{}", testing::PrintToString(hosts->addresses("b", kIpv4Preferred))), "{ 10.0.0.1, ::2 }")
        << text;
    EXPECT_FALSE(hosts->address("c", kIpv4Preferred));
  }
  std::istringstream wide("\xff\xfe#");
  EXPECT_THAT(thrownBy([&] { make<DefaultHostsFileEntriesResolver>(wide); }), HasSubstr("UTF-16"));
  EXPECT_THAT(thrownBy([] { make<DefaultHostsFileEntriesResolver>(testing::TempDir() + "/none"); }),
              HasSubstr("No such file"));
}

TEST(DnsFilesTest, ResolvConfNamesServersDomainsAndOptions) {
  std::istringstream text(
      "; note\r\ndomain old\r\nnameserver 127.0.0.2\r\nnameserver bad\r\nnameserver ::1\r\nsearch a.test "
      "b.test\r\noptions edns0 ndots:5 rotate");
  const auto config = internal::SystemDnsConfig::parse(internal::readConfigLines(text));
  EXPECT_THAT(config.searchDomains, ElementsAre("a.test", "b.test"));
  EXPECT_EQ(config.ndots, 5);
  const auto servers = config.provider();
  for (const char* first : {"127.0.0.2:53", "[::1]:53", "127.0.0.2:53"})
    EXPECT_EQ(servers->stream().next().toString(), first);
}

}  // namespace

}  // namespace netty::test
