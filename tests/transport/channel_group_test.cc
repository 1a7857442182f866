#include "netty_cpp/transport/group/channel_group.h"

#include "netty_cpp/tests/transport/contract/transport_fixture.h"
#include "netty_cpp/transport/embedded/embedded_channel.h"

namespace netty::test {
namespace {

class ChannelGroupTest : public LoopTest {
 protected:
  const DefaultChannelGroup members{ImmediateEventExecutor::instance()};
};

TEST_F(ChannelGroupTest, AChannelLeavesByClosingOrBeingRemoved) {
  EmbeddedChannel a;
  EmbeddedChannel b;
  EXPECT_TRUE(members.add(a) && members.add(b) && !members.add(a));
  EXPECT_EQ(members.find(b.id()).get(), &b.channel());
  a.close();
  EXPECT_FALSE(members.contains(a));
  members.add(a);
  EXPECT_TRUE(members.remove(b) && !members.remove(b));
  EXPECT_TRUE(members.isEmpty());
}

TEST_F(ChannelGroupTest, EachMatchingMemberGetsItsOwnIndexes) {
  EmbeddedChannel a;
  EmbeddedChannel b;
  EmbeddedChannel sender;
  for (const EmbeddedChannel* each : {&a, &b, &sender}) members.add(*each);
  const ChannelGroupFuture future = members.writeAndFlush(bytes("hi"), ChannelMatchers::isNot(sender));
  EXPECT_TRUE(future.isSuccess() && future.find(a) && !future.find(sender));
  EXPECT_EQ(a.readOutbound<ByteBuf>()->skipBytes(2).readableBytes(), 0);
  EXPECT_EQ(b.readOutbound<ByteBuf>()->readableView(), "hi");
  EXPECT_FALSE(sender.finish());
}

TEST_F(ChannelGroupTest, OneFailureSparesTheOthersAndIsNamed) {
  EmbeddedChannel good;
  EmbeddedChannel unregistered(false, false);
  members.add(good);
  members.add(unregistered);
  const ChannelGroupFuture future = members.writeAndFlush("text");
  EXPECT_EQ(good.readOutbound<std::string>(), "text");
  EXPECT_TRUE(future.isPartialSuccess() && future.isPartialFailure());
  const Throwable cause = future.cause();
  EXPECT_EQ(cause.as<ChannelGroupException>()->begin()->first.get(), &unregistered.channel());
  members.clear();
}

TEST_F(ChannelGroupTest, AnIgnoredBroadcastToAClosingMemberIsNotLogged) {
  EmbeddedChannel a;
  members.add(a);
  members.write("unflushed");
  a.close();
  EXPECT_EQ(logs.count(), 0);
}

TEST_F(ChannelGroupTest, ClosesAServerAndItsChildrenAndStaysClosed) {
  const DefaultChannelGroup all(ImmediateEventExecutor::instance(), true);
  channel = server(recording({{"active", [&](Context& ctx) { all.add(ctx.channel()), events.add("joined"); }}}))
                .bind(transport.freeAddress())
                .sync()
                .channel();
  all.add(*channel);
  peer = RawSocket::connect(channel->localAddress());
  events.await("joined");
  all.writeAndFlush(bytes("bye")).sync();
  onLoop([&] { EXPECT_THROW(all.newCloseFuture().sync(), BlockingOperationException); });
  all.close().sync();
  EXPECT_EQ(peer.receiveAll(), "bye");
  EXPECT_TRUE(all.isEmpty());

  EmbeddedChannel late;
  all.add(late);
  EXPECT_FALSE(late.isOpen());
}

}  // namespace
}  // namespace netty::test
