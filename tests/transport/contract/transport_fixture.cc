#include "netty_cpp/tests/transport/contract/transport_fixture.h"

#include <ctime>

#include "netty_cpp/transport/epoll/epoll_datagram_channel.h"
#include "netty_cpp/transport/epoll/epoll_event_loop_group.h"
#include "netty_cpp/transport/epoll/epoll_server_domain_socket_channel.h"
#include "netty_cpp/transport/epoll/epoll_server_socket_channel.h"
#include "netty_cpp/transport/io_uring/io_uring_datagram_channel.h"
#include "netty_cpp/transport/io_uring/io_uring_event_loop_group.h"
#include "netty_cpp/transport/io_uring/io_uring_server_domain_socket_channel.h"
#include "netty_cpp/transport/io_uring/io_uring_server_socket_channel.h"
#include "netty_cpp/transport/kqueue/kqueue_datagram_channel.h"
#include "netty_cpp/transport/kqueue/kqueue_event_loop_group.h"
#include "netty_cpp/transport/kqueue/kqueue_server_domain_socket_channel.h"
#include "netty_cpp/transport/kqueue/kqueue_server_socket_channel.h"
#include "netty_cpp/transport/local/default_event_loop_group.h"
#include "netty_cpp/transport/local/local_channel.h"
#include "netty_cpp/transport/local/local_server_channel.h"
#include "netty_cpp/transport/nio/nio_datagram_channel.h"
#include "netty_cpp/transport/nio/nio_event_loop_group.h"
#include "netty_cpp/transport/nio/nio_server_domain_socket_channel.h"
#include "netty_cpp/transport/nio/nio_server_socket_channel.h"

namespace netty::test {
namespace {

template <class Group, class Server, class Client>
Transport describe(std::string name, std::function<SocketAddress()> freeAddress) {
  return {std::move(name), [](int32_t threads) { return std::make_unique<Group>(threads); },
          [] { return make<Server>(); }, [] { return make<Client>(); }, std::move(freeAddress)};
}

template <class Group, class Server, class Client, class Datagram>
Transport describeInet(std::string name) {
  Transport inet = describe<Group, Server, Client>(std::move(name), [] { return InetSocketAddress("127.0.0.1", 0); });
  inet.newDatagram = [] { return make<Datagram>(); };
  return inet;
}

template <class Server, class Client>
Transport withDomainSockets(Transport transport) {
  transport.name += "Domain";
  transport.newServer = [] { return make<Server>(); };
  transport.newClient = [] { return make<Client>(); };
  transport.freeAddress = [] {
    return DomainSocketAddress(std::string(1, '\0') + ChannelId::newInstance().asLongText());
  };
  return transport;
}

}  // namespace

Transport Transport::nio() {
  return describeInet<NioEventLoopGroup, NioServerSocketChannel, NioSocketChannel, NioDatagramChannel>("Nio");
}

Transport Transport::local() {
  return describe<DefaultEventLoopGroup, LocalServerChannel, LocalChannel>("Local", LocalAddress::any);
}

Transport Transport::epoll() {
  return describeInet<EpollEventLoopGroup, EpollServerSocketChannel, EpollSocketChannel, EpollDatagramChannel>("Epoll");
}

Transport Transport::ioUring() {
  Transport ring =
      describeInet<IoUringEventLoopGroup, IoUringServerSocketChannel, IoUringSocketChannel, IoUringDatagramChannel>(
          "IoUring");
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

Transport Transport::kqueue() {
  return describeInet<KQueueEventLoopGroup, KQueueServerSocketChannel, KQueueSocketChannel, KQueueDatagramChannel>(
      "KQueue");
}

std::vector<Transport> Transport::reactors() {
  std::vector<Transport> all = {nio(), epoll(), ioUring()};
  if (KQueue::isAvailable()) all.push_back(kqueue());
  return all;
}

std::vector<Transport> Transport::domainSockets() {
  std::vector<Transport> all = {
      withDomainSockets<NioServerDomainSocketChannel, NioDomainSocketChannel>(nio()),
      withDomainSockets<EpollServerDomainSocketChannel, EpollDomainSocketChannel>(epoll()),
      withDomainSockets<IoUringServerDomainSocketChannel, IoUringDomainSocketChannel>(ioUring())};
  if (KQueue::isAvailable()) {
    all.push_back(withDomainSockets<KQueueServerDomainSocketChannel, KQueueDomainSocketChannel>(kqueue()));
  }
  return all;
}

std::vector<Transport> Transport::all(Reach reach) {
  std::vector<Transport> all = reactors();
  all.push_back(crampedIoUring());
  if (reach >= Reach::kStreamSockets) {
    for (Transport& each : domainSockets()) all.push_back(std::move(each));
  }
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
