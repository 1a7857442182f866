// What sets LocalChannel apart. It also runs the contract of every transport.
#include "netty_cpp/tests/transport/contract/transport_fixture.h"

namespace netty::test {
namespace {

class LocalChannelTest : public LoopTest {
 protected:
  LocalChannelTest() : LoopTest(Transport::local()) {}
};

TEST_F(LocalChannelTest, MessagesOfAnyTypeKeepTheirBoundariesAndPrecedeTheClose) {
  group = transport.newGroup(2);
  server(recording()).bind(LocalAddress("Service")).sync();
  channel = client([](Channel&) {}).connect(LocalAddress(" service ")).sync().channel();
  onLoop([&] {
    for (int i = 0; i < 100; ++i) channel->write(bytes("b"));
    channel->writeAndFlush(42);
    channel->close();
  });
  EXPECT_THAT(events.await("removed"), EndsWith("read:42 readComplete inactive unregistered removed"));
  EXPECT_EQ(events.count("read:b"), 100);
}

TEST_F(LocalChannelTest, ACloseHandsOverWhatAFullPeerHadNoRoomFor) {
  channel = client(recording())
                .option(ChannelOption::kAutoRead, false)
                .connect(listen([&](Channel& ch) {
                  ch.eventLoop().execute([&, kept = Ref(ch)] {
                    ChannelFuture last;
                    for (int i = 0; i < 64; ++i) last = kept->writeAndFlush(bytes(std::string(65'536, 'x')));
                    EXPECT_FALSE(last.isDone() || kept->isWritable());
                    kept->close();
                    events.watch("last", last);
                  });
                }))
                .sync()
                .channel();
  events.await("last:ok");
  channel->config().setAutoRead(true);
  events.await("removed");
  EXPECT_EQ(events.count("read:many"), 64);
}

TEST_F(LocalChannelTest, ADrainAcceptsThoseWhoWait) {
  channel = server(echoing()).option(ChannelOption::kAutoRead, false).bind(LocalAddress::any()).sync().channel();
  const ChannelFuture waiting = client(recording()).connect(channel->localAddress());
  settle();
  drainGracefully(*channel, *group, 1h);
  EXPECT_EQ(outcomeOf(waiting), "ok");
}

TEST_F(LocalChannelTest, AServerThatClosesRefusesThoseWhoWait) {
  channel = server(echoing()).option(ChannelOption::kAutoRead, false).bind(LocalAddress::any()).sync().channel();
  const ChannelFuture waiting = client(recording()).connect(channel->localAddress());
  settle();
  EXPECT_FALSE(waiting.isDone());
  channel->close();
  EXPECT_EQ(outcomeOf(waiting), "ConnectException");
}

TEST_F(LocalChannelTest, ARefusedClientGivesUpItsAddressOnlyOnce) {
  const LocalAddress address("reused");
  channel = server(echoing()).option(ChannelOption::kAutoRead, false).bind(LocalAddress::any()).sync().channel();
  const Ref<Channel> successor = server(echoing()).registerChannel().sync().channel();
  client([](Channel&) {}).connect(channel->localAddress(), address).addListener([&](const ChannelFuture&) {
    events.watch("bind", successor->bind(address));
  });
  settle();
  channel->close();
  events.await("bind:ok");
  EXPECT_EQ(outcomeOf(client([](Channel&) {}).connect(address)), "ok");
}

TEST_F(LocalChannelTest, ItRunsOnANioLoopToo) {
  group = Transport::nio().newGroup(1);
  client(recording()).connect(listen(echoing())).sync().channel()->writeAndFlush("hello");
  events.await("read:hello");
}

}  // namespace
}  // namespace netty::test
