// What the epoll and io_uring transports add to the contract.
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <netinet/in.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <thread>

#include "netty_cpp/tests/transport/contract/transport_fixture.h"
#include "netty_cpp/transport/epoll/epoll_channel_option.h"
#include "netty_cpp/transport/epoll/epoll_event_loop_group.h"
#include "netty_cpp/transport/epoll/epoll_io_handler.h"
#include "netty_cpp/transport/io_uring/internal/ring.h"
#include "netty_cpp/transport/io_uring/io_uring.h"
#include "netty_cpp/transport/io_uring/io_uring_event_loop_group.h"
#include "netty_cpp/transport/io_uring/io_uring_io_handler.h"
#include "netty_cpp/transport/unix/internal/socket.h"

namespace netty::test {
namespace {

using Linux = EpollChannelOption;

class LinuxOptionsTest : public ContractTest {};

TEST_P(LinuxOptionsTest, WithReusePortEachLoopHasAListener) {
  group = transport.newGroup(2);
  SocketAddress address = transport.freeAddress();
  for (const char* name : {"first", "second"}) {
    ServerBootstrap b = server([&, name](Channel&) {
      events.add(name);
      events.add("accepted");
    });
    channel = b.option(Linux::kSoReuseport, true).option(Linux::kTcpFastopen, 7).bind(address).sync().channel();
    address = channel->localAddress();
  }
  EXPECT_EQ(channel->config().getOption(Linux::kTcpFastopen), 7);
  for (int i = 0; i < 64; ++i) RawSocket::connect(address);
  events.await("accepted", 64);  // One that is accepted as the group shuts down would be logged.
  events.await("first");
  events.await("second");
}

TEST_P(LinuxOptionsTest, ConnectionOptionsReachTheSocket) {
  connectPeer([](Channel&) {});
  ChannelConfig& config = channel->config();
  int32_t value = 10;
  for (const auto& option : std::initializer_list<ChannelOptionKey<int32_t>>{
           Linux::kTcpKeepidle, Linux::kTcpKeepintvl, Linux::kTcpKeepcnt, Linux::kTcpUserTimeout}) {
    EXPECT_TRUE(config.setOption(option, ++value));
    EXPECT_EQ(config.getOption(option), value) << option.name();
  }
  config.setOption(Linux::kTcpQuickack, false);
  EXPECT_EQ(config.getOption(Linux::kTcpQuickack), false);
  config.setOption(Linux::kTcpCork, true);
  EXPECT_EQ(config.getOption(Linux::kTcpCork), true);
  EXPECT_THAT(thrownBy([&] { config.setOption(Linux::kTcpKeepcnt, 1000); }), HasSubstr("TCP_KEEPCNT"));
  EXPECT_FALSE(make<NioSocketChannel>()->config().setOption(Linux::kTcpCork, true));
}

TEST_P(LinuxOptionsTest, AConnectToTheIpv4WildcardGoesToIpv4Loopback) {
  const RawSocket listener = RawSocket::listen();
  const int32_t port = listener.address().as<InetSocketAddress>()->getPort();
  channel = client([](Channel&) {}).connect("0.0.0.0", port).sync().channel();
  EXPECT_EQ(channel->remoteAddress(), listener.address());
}

TEST_P(LinuxOptionsTest, DatagramChannelsCanShareAPort) {
  Bootstrap b = client([](Channel&) {}).channelFactory(transport.newDatagram).option(Linux::kSoReuseport, true);
  EXPECT_EQ(outcomeOf(b.bind(b.bind(transport.freeAddress()).sync().channel()->localAddress())), "ok");
}

INSTANTIATE_TEST_SUITE_P(, LinuxOptionsTest, testing::Values(Transport::epoll(), Transport::ioUring()),
                         testing::PrintToStringParamName());

class IoUringTest : public LoopTest {
 protected:
  IoUringTest() : LoopTest(Transport::ioUring()) {}
};

TEST_F(IoUringTest, AChannelOnTheWrongKindOfGroupNamesBoth) {
  for (const Ref<IoHandlerFactory>& factory : {NioIoHandler::newFactory(), EpollIoHandler::newFactory()}) {
    MultiThreadIoEventLoopGroup readiness(1, factory);
    EXPECT_EQ(outcomeOf(readiness.registerChannel(make<NioSocketChannel>())), "ok");
    EXPECT_THAT(readiness.registerChannel(transport.newClient()).await().cause().what(),
                testing::ContainsRegex("IoUringSocketChannel.*NioEventLoop"));
  }
  EXPECT_THAT(group->registerChannel(make<NioSocketChannel>()).await().cause().what(),
              testing::ContainsRegex("NioSocketChannel.*IoUringEventLoop"));
  EXPECT_THAT(thrownBy([] { IoUringIoHandler::newFactory({.ringSize = 1000}); }), HasSubstr("1000"));
}

TEST_F(IoUringTest, NoWakeUpIsLostAndTimersAreNeverEarly) {
  for (int i = 0; i < 3000; ++i) ASSERT_TRUE(group->submit([] {}).await(kTimeout));
  const auto start = std::chrono::steady_clock::now();
  group->schedule([] {}, 20ms).sync();
  EXPECT_GE(std::chrono::steady_clock::now() - start, 20ms);
}

// With buffers of one byte, the sizes put the reset at each place in the kernel's batches of a multishot recv.
TEST_F(IoUringTest, AResetThatComesTogetherWithDataIsSeenAfterIt) {
  group = std::make_unique<MultiThreadIoEventLoopGroup>(1, IoUringIoHandler::newFactory({.bufferSize = 1}));
  for (const bool wasReading : {true, false}) {
    for (int size = 1; size <= 100; ++size) {
      SCOPED_TRACE(fmt::format("{} bytes, wasReading {}", size, wasReading));
      connectPeer(recording({{"added", [=](Context& ctx) { ctx.channel().config().setAutoRead(wasReading); }}}));
      onLoop([&] {
        peer.send(std::string(size, 'x'));
        peer.reset();
      });
      channel->config().setAutoRead(true);
      ASSERT_THAT(events.await("removed"), EndsWith("exception:SocketException inactive unregistered removed"));
      ASSERT_EQ(events.count("read:x"), size);
    }
  }
}

TEST_F(IoUringTest, TheKernelsWorkCountsAsBusyAndItsWaitDoesNot) {
  struct Discard final : ChannelInboundHandlerAdapter {
    void channelRead(Context&, Message) override {}
  };
  connectPeer([](Channel& ch) { ch.pipeline().addLast(make<Discard>()); });
  const auto busyTime = [&] {
    settle();
    return channel->eventLoop().metric().busyTime;
  };
  const std::string chunk(1 << 20, 'x');
  for (int i = 0; i < 500; ++i) peer.send(chunk);
  timespec cpu{};
  onLoop([&] { clock_gettime(CLOCK_THREAD_CPUTIME_ID, &cpu); });
  const auto busy = busyTime();
  EXPECT_GT(busy, 0.8 * (std::chrono::seconds(cpu.tv_sec) + std::chrono::nanoseconds(cpu.tv_nsec)));
  channel->eventLoop().schedule([] {}, 500ms).sync();
  EXPECT_LT(busyTime() - busy, 250ms);
}

// Filling from a pipe that stays empty stands in for a disk that does not answer.
TEST_F(IoUringTest, ABlockedOperationIsAbandonedWithoutAWaitAndDestroyedOnceItEnds) {
  struct Blocked final : internal::BackgroundOperation {
    Blocked(internal::Ring& ring, bool& destroyed) : destroyed(destroyed) {
      for (FileDescriptor* ends : {from, to}) {
        int numbers[2];
        EXPECT_EQ(::pipe(numbers), 0);
        for (const int end : {0, 1}) ends[end] = FileDescriptor(numbers[end]);
      }
      ring.splice(operation(), from[0].intValue(), -1, to[1].intValue(), 1);
    }
    ~Blocked() override { destroyed = true; }
    void record(internal::Operation&, int32_t, ByteBuf*) noexcept override {}
    FileDescriptor from[2], to[2];
    bool& destroyed;
  };
  std::thread([] {
    bool destroyed = false;
    internal::Ring ring({.ringSize = 2, .cqSize = 2, .bufferCount = 1, .bufferSize = 1});
    ring.enable();
    auto blocked = std::make_unique<Blocked>(ring, destroyed);
    ring.enter(Duration());
    ring.abandon(std::move(blocked));
    EXPECT_FALSE(destroyed);
    for (int i = 0; i < 200 && !destroyed; ++i) ring.enter(100ms);
    EXPECT_TRUE(destroyed);
  }).join();
}

// For this thread, and those that it starts.
void refuseRings(uint32_t error) {
  sock_filter filter[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_io_uring_setup, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  const sock_fprog program{std::size(filter), filter};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
}

// Only some kernels count rings against the limit, and none does so for root. Those that do answer ENOMEM.
TEST_F(IoUringTest, ARefusalByTheLimitOfLockedMemoryNamesIt) {
  rlimit before{};
  ASSERT_EQ(getrlimit(RLIMIT_MEMLOCK, &before), 0);
  const rlimit lowered{4096, before.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_MEMLOCK, &lowered), 0);
  std::thread([] {
    refuseRings(ENOMEM);
    EXPECT_THAT(thrownBy([] { IoUringEventLoopGroup(1); }), HasSubstr("RLIMIT_MEMLOCK (ulimit -l), which is 4 KiB"));
  }).join();
  EXPECT_EQ(setrlimit(RLIMIT_MEMLOCK, &before), 0);
}

// In a new process of its own, which gives up io_uring as a container's would.
TEST(IoUringDeathTest, WhereItIsForbiddenTheCauseIsNamed) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto withoutIoUring = [] {
    refuseRings(EPERM);
    fmt::print(stderr, "{} | {} | {}", IoUring::isAvailable(), IoUring::unavailabilityCause().what(),
               thrownBy([] { IoUringEventLoopGroup(1); }));
    _exit(0);
  };
  EXPECT_EXIT(withoutIoUring(), testing::ExitedWithCode(0),
              "false . io_uring is not available.*not permitted . ChannelException: io_uring is not available");
}

// The loopback interface carries no IPv6 multicast, so this asks the kernel.
TEST(LinuxDatagramTest, AChannelDoesNotListenToTheGroupsOfOtherSockets) {
  struct Exposed : NioDatagramChannel {
    using NioDatagramChannel::socket;
  };
  const auto datagram = make<Exposed>();
  const auto& socket = datagram->socket();
  EXPECT_EQ(socket.getOption<int>(IPPROTO_IP, IP_MULTICAST_ALL, ""), 0);
  if (socket.family() != AF_INET6) GTEST_SKIP() << "this system has no IPv6";
  EXPECT_EQ(socket.getOption<int>(IPPROTO_IPV6, IPV6_MULTICAST_ALL, ""), 0);
}

}  // namespace
}  // namespace netty::test
