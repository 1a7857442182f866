// A loop may end many closed channels between two channels of a turn, but never ahead of another task.
#include <vector>

#include "netty_cpp/tests/transport/contract/transport_fixture.h"

namespace netty::test {
namespace {

class EarlyEndingTest : public ContractTest {
 protected:
  // Two connections get input in one turn. Whichever is served first calls `before` and closes 20 other channels.
  std::string eventsOfOneTurn(const std::function<void(EventLoop&)>& before) {
    EventLoop& loop = group->next();
    std::vector<Ref<Channel>> others;
    for (int i = 0; i < 20; ++i) loop.registerChannel(*others.emplace_back(transport.newClient())).sync();
    struct Ends final : ChannelHandler {
      explicit Ends(Events& events) : events(events) {}
      void channelUnregistered(Context&) override { events.add("ended"); }
      Events& events;
    };
    others.back()->pipeline().addLast(make<Ends>(events));
    struct Reads final : ChannelHandler {
      explicit Reads(std::function<void()> onRead) : onRead(std::move(onRead)) {}
      void channelRead(Context& ctx, Message msg) override {
        if (msg.cast<ByteBuf>().readableView() == "go") onRead();
        ctx.writeAndFlush(std::move(msg));
      }
      std::function<void()> onRead;
    };
    const auto onRead = [&] {
      events.add("read");
      if (!others.front()->isOpen()) return;
      before(loop);
      for (const Ref<Channel>& other : others) other->close();
    };
    channel = ServerBootstrap()
                  .group(loop)
                  .channelFactory(transport.newServer)
                  .childHandler([&](Channel& ch) { ch.pipeline().addLast(make<Reads>(onRead)); })
                  .bind(transport.freeAddress())
                  .sync()
                  .channel();
    RawSocket peers[] = {RawSocket::connect(channel->localAddress()), RawSocket::connect(channel->localAddress())};
    for (RawSocket& each : peers) {
      each.send("hi");
      EXPECT_EQ(each.receive(2), "hi");
    }
    settle();
    // A timer sends the input, so that no task of the test's is waiting in the turn that reads it.
    loop.schedule(
        [&] {
          for (RawSocket& each : peers) each.send("go");
        },
        10ms);
    for (RawSocket& each : peers) EXPECT_EQ(each.receive(2), "go");
    settle();
    return events.text();
  }
};

TEST_P(EarlyEndingTest, ManyClosedChannelsEndBeforeTheNextChannelIsServed) {
  EXPECT_EQ(eventsOfOneTurn([](EventLoop&) {}), "read ended read");
}

TEST_P(EarlyEndingTest, TheyDoNotOvertakeATask) {
  EXPECT_EQ(eventsOfOneTurn([&](EventLoop& loop) { loop.execute([&] { events.add("task"); }); }),
            "read read task ended");
}

INSTANTIATE_TEST_SUITE_P(, EarlyEndingTest, testing::Values(Transport::nio(), Transport::ioUring()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace netty::test
