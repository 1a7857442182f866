#include "netty_cpp/tests/transport/contract/transport_fixture.h"

#include <ctime>

#include "netty_cpp/transport/epoll/epoll_event_loop_group.h"
#include "netty_cpp/transport/epoll/epoll_server_domain_socket_channel.h"
#include "netty_cpp/transport/epoll/epoll_server_socket_channel.h"
#include "netty_cpp/transport/io_uring/io_uring_event_loop_group.h"
#include "netty_cpp/transport/io_uring/io_uring_io_handler.h"
#include "netty_cpp/transport/io_uring/io_uring_server_socket_channel.h"
#include "netty_cpp/transport/local/default_event_loop_group.h"
#include "netty_cpp/transport/local/local_channel.h"
#include "netty_cpp/transport/local/local_server_channel.h"

namespace netty::test {
namespace {

template <class Group, class Server, class Client>
Transport describe(std::string name, std::function<SocketAddress()> freeAddress) {
  return {std::move(name), [](int32_t threads) { return std::make_unique<Group>(threads); },
          [] { return make<Server>(); }, [] { return make<Client>(); }, std::move(freeAddress)};
}

SocketAddress freePort() { return InetSocketAddress("127.0.0.1", 0); }

}  // namespace

Transport Transport::nio() {
  return describe<NioEventLoopGroup, NioServerSocketChannel, NioSocketChannel>("Nio", freePort);
}

Transport Transport::local() {
  return describe<DefaultEventLoopGroup, LocalServerChannel, LocalChannel>("Local", LocalAddress::any);
}

Transport Transport::epoll() {
  return describe<EpollEventLoopGroup, EpollServerSocketChannel, EpollSocketChannel>("Epoll", freePort);
}

Transport Transport::ioUring() {
  Transport ring =
      describe<IoUringEventLoopGroup, IoUringServerSocketChannel, IoUringSocketChannel>("IoUring", freePort);
  ring.unavailable = IoUring::unavailabilityCause;
  return ring;
}

Transport Transport::crampedIoUring() {
  Transport ring = ioUring();
  ring.name = "CrampedIoUring";
  ring.newGroup = [](int32_t threads) {
    return std::make_unique<MultiThreadIoEventLoopGroup>(
        threads, IoUringIoHandler::newFactory({.ringSize = 2, .cqSize = 2, .bufferCount = 2, .bufferSize = 4096}));
  };
  return ring;
}

Transport Transport::domain() {
  return describe<EpollEventLoopGroup, EpollServerDomainSocketChannel, EpollDomainSocketChannel>(
      "Domain", [] { return DomainSocketAddress(std::string(1, '\0') + ChannelId::newInstance().asLongText()); });
}

std::vector<Transport> Transport::all(Reach reach) {
  std::vector<Transport> all = {nio(), epoll(), ioUring(), crampedIoUring()};
  if (reach >= Reach::kStreamSockets) all.push_back(domain());
  if (reach == Reach::kAll) all.push_back(local());
  return all;
}

std::ostream& operator<<(std::ostream& out, const Transport& transport) { return out << transport.name; }

void LoopTest::SetUp() {
  if (const Throwable cause = transport.unavailable()) GTEST_SKIP() << cause;
  group = transport.newGroup(1);
}

void LoopTest::TearDown() {
  group.reset();
  channel.reset();
  peer.close();
  EXPECT_EQ(openDescriptors(), descriptorsBefore);
  EXPECT_EQ(logs.count(), expectedLogs) << logs.text();
}

ServerBootstrap LoopTest::server(Init init) const {
  return ServerBootstrap().group(*group).channelFactory(transport.newServer).childHandler(std::move(init));
}

Bootstrap LoopTest::client(Init init) const {
  return Bootstrap().group(*group).channelFactory(transport.newClient).handler(std::move(init));
}

LoopTest::Init LoopTest::recording(Recorder::Hooks hooks) {
  return [this, hooks = std::move(hooks)](Channel& ch) { ch.pipeline().addLast(make<Recorder>(events, hooks)); };
}

LoopTest::Init LoopTest::echoing() {
  return [](Channel& ch) { ch.pipeline().addLast(make<Echo>()); };
}

SocketAddress LoopTest::listen(Init init) const {
  return server(std::move(init)).bind(transport.freeAddress()).sync().channel()->localAddress();
}

void LoopTest::connectPeer(const Init& init) {
  const Promise<Ref<Channel>> accepted = group->next().newPromise<Ref<Channel>>();
  const Ref<Channel> listener = server([init, accepted](Channel& ch) {
                                  init(ch);
                                  accepted.trySuccess(Ref(ch));
                                })
                                    .bind(transport.freeAddress())
                                    .sync()
                                    .channel();
  peer = RawSocket::connect(listener->localAddress());
  ASSERT_TRUE(accepted.await(kTimeout));
  channel = accepted.get();
  listener->close().sync();
  onLoop([&] { events.clear(); });
}

void LoopTest::onLoop(const std::function<void()>& step) const { channel->eventLoop().submit(step).sync(); }

void LoopTest::settle() const {
  for (int i = 0; i < 3; ++i) channel->eventLoop().schedule([] {}, 1ms).sync();
}

std::chrono::milliseconds LoopTest::idleCpuTime() const {
  const auto cpuTime = [this] {
    timespec time{};
    onLoop([&] { clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time); });
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
  };
  const auto before = cpuTime();
  channel->eventLoop().schedule([] {}, 100ms).sync();
  return std::chrono::duration_cast<std::chrono::milliseconds>(cpuTime() - before);
}

}  // namespace netty::test
