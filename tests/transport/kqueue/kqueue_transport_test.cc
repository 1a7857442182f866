// What the kqueue transport adds to the contract, which it joins wherever there is a kqueue.
#include "netty_cpp/tests/transport/contract/transport_fixture.h"
#include "netty_cpp/transport/kqueue/kqueue_datagram_channel.h"
#include "netty_cpp/transport/kqueue/kqueue_event_loop_group.h"
#include "netty_cpp/transport/kqueue/kqueue_io_handler.h"
#include "netty_cpp/transport/kqueue/kqueue_server_socket_channel.h"

namespace netty::test {
namespace {

TEST(KQueueTest, AGroupRunsOrSaysWhyItCannot) {
  if (KQueue::isAvailable()) {
    MultiThreadIoEventLoopGroup group(1, KQueueIoHandler::newFactory());
    EXPECT_EQ(outcomeOf(group.registerChannel(make<KQueueSocketChannel>())), "ok");
    return;
  }
  EXPECT_THAT(thrownBy([] { KQueueEventLoopGroup(1); }), StartsWith("ChannelException: kqueue is not available"));
  EXPECT_THAT(thrownBy([] { KQueueIoHandler::newFactory(); }), HasSubstr("macOS or FreeBSD"));
}

TEST(KQueueTest, OptionsReachTheSocket) {
  const auto connection = make<KQueueSocketChannel>();
  EXPECT_FALSE(connection->config().isTcpNoPush());
  EXPECT_TRUE(connection->config().setTcpNoPush(true).isTcpNoPush());
  EXPECT_GE(connection->config().getSndLowAt(), 1);
  for (const Ref<Channel>& channel :
       std::vector<Ref<Channel>>{connection, make<KQueueServerSocketChannel>(), make<KQueueDatagramChannel>()}) {
    EXPECT_TRUE(channel->setOption(KQueueChannelOption::kSoReuseport, true));
    EXPECT_EQ(channel->getOption(KQueueChannelOption::kSoReuseport), true);
  }
}

}  // namespace
}  // namespace netty::test
