// What every transport does. Both ends are channels.
#include <atomic>
#include <thread>

#include "netty_cpp/tests/transport/contract/transport_fixture.h"

namespace netty::test {
namespace {

// Completes a promise with everything that it read before the channel closed, or with the first `size` bytes.
class Collector final : public SimpleChannelInboundHandler<ByteBuf> {
 public:
  Collector(Promise<std::string> done, size_t size) : done_(std::move(done)), size_(size) {}
  void channelRead0(Context&, ByteBuf& msg) override {
    text_ += msg.readableView();
    if (text_.size() >= size_) done_.trySuccess(text_);
  }
  void channelInactive(Context&) override { done_.trySuccess(text_); }

 private:
  const Promise<std::string> done_;
  const size_t size_;
  std::string text_;
};

std::function<void(Channel&)> collecting(const Promise<std::string>& done, size_t size = std::string::npos) {
  return [=](Channel& ch) { ch.pipeline().addLast(make<Collector>(done, size)); };
}

TEST_P(ChannelContract, AConnectListenerThatClosesStillSeesTheWholeLifeCycle) {
  const SocketAddress address = listen([](Channel&) {});
  channel = client(recording()).registerChannel().sync().channel();
  onLoop([&] {
    channel->connect(address, channel->newPromise().addListener([&](const ChannelFuture& future) {
      events.add("connect:" + outcomeOf(future));
      future.channel().close();
    }));
  });
  EXPECT_EQ(events.await("removed"), "added registered connect:ok active inactive unregistered removed");
}

TEST_P(ChannelContract, AChildSeesDataBeforeItsPeersClose) {
  channel = client([](Channel&) {}).connect(listen(recording())).sync().channel();
  channel->writeAndFlush(bytes("last")).addListener(ChannelFutureListener::kClose);
  const std::string text = events.await("removed");
  EXPECT_THAT(text, StartsWith("added registered active read:last readComplete"));
  EXPECT_THAT(text, EndsWith("readComplete inactive unregistered removed"));
}

TEST_P(ChannelContract, BothEndsKnowTheAddressesEvenAfterClosing) {
  const Promise<Ref<Channel>> accepted = group->next().newPromise<Ref<Channel>>();
  const SocketAddress address =
      listen(recording({{"active", [&](Context& ctx) { accepted.setSuccess(Ref(ctx.channel())); }}}));
  channel = client([](Channel&) {}).connect(address).sync().channel();
  const Ref<Channel> child = accepted.get();
  channel->close().sync();
  child->closeFuture().sync();
  EXPECT_EQ(channel->remoteAddress(), address);
  EXPECT_EQ(child->localAddress(), address);
  EXPECT_EQ(child->remoteAddress(), channel->localAddress());
  EXPECT_EQ(child->parent()->localAddress(), address);
  EXPECT_FALSE(channel->isOpen() || channel->isActive() || channel->isWritable());
}

TEST_P(ChannelContract, LargeSmallAndCompositeWritesComeBackInOrder) {
  const std::string data = randomBytes(6'000'000);
  const Promise<std::string> echoed = group->next().newPromise<std::string>();
  channel = client(collecting(echoed, data.size())).connect(listen(echoing())).sync().channel();
  onLoop([&] {
    std::string_view rest = data;
    const auto take = [&](size_t size) { return bytes(std::exchange(rest, rest.substr(size)).substr(0, size)); };
    // Watched writes are not merged, so these need more pieces than one system call takes.
    for (int i = 0; i < 3000; ++i)
      channel->write(take(i % 2 == 0 ? 300 : i % 7)).addListener([](const ChannelFuture&) {});
    for (int i = 0; i < 3000; ++i) channel->write(take(i % 50));
    CompositeByteBuf composite = Unpooled::compositeBuffer(2000);
    for (int i = 0; i < 1500; ++i) composite.addComponent(true, take(400));
    channel->write(std::move(composite));
    events.watch("last", channel->writeAndFlush(take(rest.size())));
  });
  EXPECT_TRUE(echoed.get() == data);
  events.await("last:ok");
}

TEST_P(ChannelContract, ACancelledWriteIsLeftOut) {
  const Promise<std::string> received = group->next().newPromise<std::string>();
  channel = client([](Channel&) {}).connect(listen(collecting(received))).sync().channel();
  onLoop([&] {
    channel->write(bytes("A"));
    const ChannelFuture b = channel->write(bytes("B"));
    const ChannelFuture c = channel->write(bytes("C"));
    EXPECT_TRUE(b.cancel());
    EXPECT_TRUE(channel->write(bytes("D")).cancel());
    channel->flush();
    c.addListener(ChannelFutureListener::kClose);
  });
  EXPECT_EQ(received.get(), "AC");
}

TEST_P(ChannelContract, AListenerThatClosesFailsTheNextWrite) {
  channel = client([](Channel&) {}).connect(listen([](Channel&) {})).sync().channel();
  onLoop([&] {
    events.watch("A", channel->write(bytes("A"))).addListener(ChannelFutureListener::kClose);
    events.watch("B", channel->write(bytes("B")));
    channel->flush();
  });
  EXPECT_EQ(events.await("B:ClosedChannelException"), "A:ok B:ClosedChannelException");
  EXPECT_EQ(outcomeOf(channel->writeAndFlush(bytes("C"))), "ClosedChannelException");
}

TEST_P(ChannelContract, TheWriteThatChangesWritabilityStaysFirst) {
  const std::string first(70'000, 'a');
  const Promise<std::string> received = group->next().newPromise<std::string>();
  const Init init = recording({{"unwritable", [](Context& ctx) { ctx.write(bytes("second")); }}});
  channel = client(init).connect(listen(collecting(received, first.size() + 6))).sync().channel();
  onLoop([&] { channel->writeAndFlush(bytes(first)); });
  EXPECT_TRUE(received.get() == first + "second");
  EXPECT_THAT(events.await("writable"), EndsWith("active unwritable writable"));
}

TEST_P(ChannelContract, WaterMarksChargeEachWrite96BytesExtra) {
  channel = client(recording()).connect(listen([](Channel&) {})).sync().channel();
  EXPECT_EQ(channel->config().getWriteBufferLowWaterMark(), 32 * 1024);
  onLoop([&] {
    for (int i = 0; i < 512; ++i) channel->write(bytes(std::string(32, 'x')));  // 512 * 128 is just the high mark.
    EXPECT_TRUE(channel->isWritable());
    EXPECT_EQ(channel->bytesBeforeUnwritable(), 1);
    channel->write(bytes(""));
    EXPECT_FALSE(channel->isWritable());
    EXPECT_EQ(channel->bytesBeforeWritable(), 32 * 1024 + 96 + 1);
    channel->flush();
  });
  EXPECT_THAT(events.await("writable"), EndsWith("unwritable writable"));
}

TEST_P(ChannelContract, WritesOnTheirWayFromAnotherThreadCount) {
  channel = client([](Channel&) {}).connect(listen([](Channel&) {})).sync().channel();
  Latch resume;
  channel->eventLoop().execute([&] { resume.await(); });
  channel->write(bytes(std::string(70'000, 'x')));
  EXPECT_FALSE(channel->isWritable());
  resume.countDown();
  channel->writeAndFlush(bytes("x")).sync();
  onLoop([&] { EXPECT_TRUE(channel->isWritable()); });
}

TEST_P(ChannelContract, WithoutAutoReadEachReadIsAskedFor) {
  channel = client(recording()).option(ChannelOption::kAutoRead, false).connect(listen(echoing())).sync().channel();
  channel->writeAndFlush(bytes("one")).sync();
  settle();
  EXPECT_EQ(events.text(), "added registered active");
  channel->read();
  events.await("readComplete");
  channel->writeAndFlush(bytes("two")).sync();
  settle();
  EXPECT_EQ(events.count("read:two"), 0);
  channel->config().setAutoRead(true);
  EXPECT_THAT(events.await("readComplete", 2), EndsWith("active read:one readComplete read:two readComplete"));
}

TEST_P(ChannelContract, AChannelMovesToAnotherLoopWithoutASecondActive) {
  const std::unique_ptr<EventLoopGroup> other = transport.newGroup(1);
  const Init init = recording({{"read", [&](Context&) { EXPECT_TRUE(other->next().inEventLoop()); }}});
  channel = client(init).connect(listen(echoing())).sync().channel();
  channel->deregister().sync();
  EXPECT_TRUE(channel->isActive());
  other->registerChannel(channel).sync();
  channel->writeAndFlush(bytes("moved"));
  EXPECT_EQ(events.await("readComplete"), "added registered active unregistered registered read:moved readComplete");
}

TEST_P(ChannelContract, AChannelThatClosesWhileDeregisteredStillFiresChannelInactive) {
  const SocketAddress address = listen(echoing());
  const auto connect = [&](Recorder::Hooks hooks) {
    channel = client(recording(std::move(hooks))).connect(address).sync().channel();
    events.await("active");
    events.clear();
  };
  connect({});
  channel->deregister().sync();
  channel->close();
  EXPECT_EQ(events.await("removed"), "unregistered inactive removed");

  connect({{"unregistered", [](Context& ctx) { ctx.close(); }}});
  channel->deregister();
  EXPECT_EQ(events.await("removed"), "unregistered inactive removed");

  connect({});
  onLoop([&] { channel->deregister().channel()->close(); });
  EXPECT_EQ(events.await("removed"), "inactive unregistered removed");
}

TEST_P(ChannelContract, ARefusedConnectClosesTheChannelWithNoActiveEvent) {
  const Ref<Channel> gone = server([](Channel&) {}).bind(transport.freeAddress()).sync().channel();
  gone->close().sync();
  const ChannelFuture future = client(recording()).connect(gone->localAddress());
  EXPECT_EQ(outcomeOf(future), "ConnectException");
  EXPECT_THAT(future.cause().what(), HasSubstr(gone->localAddress().toString().substr(1)));
  EXPECT_EQ(events.await("removed"), "added registered unregistered removed");
}

TEST_P(ChannelContract, ABusyAddressFailsTheBindAndClosesTheChannel) {
  const SocketAddress address = listen([](Channel&) {});
  const ChannelFuture future = server([](Channel&) {}).bind(address);
  EXPECT_EQ(outcomeOf(future), "BindException");
  EXPECT_THAT(future.cause().what(), HasSubstr("already in use"));
  EXPECT_EQ(outcomeOf(future.channel().closeFuture()), "ok");
}

TEST_P(ChannelContract, AChannelThatIsBoundAsItRegistersBecomesActiveOnce) {
  channel = transport.newServer();
  recording({{"registered", [&](Context& ctx) { ctx.bind(transport.freeAddress()); }}})(*channel);
  group->registerChannel(channel).sync();
  settle();
  EXPECT_EQ(events.text(), "added registered active");
}

TEST_P(ChannelContract, AHandlerMayDropThePromiseThatItsChannelIsRegisteredWith) {
  channel = transport.newClient();
  ChannelPromise promise = channel->newPromise();
  recording({{"added", [&](Context&) { promise = {}; }}})(*channel);
  group->submit([&] { events.watch("register", group->registerChannel(promise)); }).sync();
  EXPECT_EQ(events.text(), "added registered register:ok");
}

TEST_P(ChannelContract, MisuseNamesItsCause) {
  const SocketAddress address = listen([](Channel&) {});
  channel = client([](Channel&) {}).registerChannel().sync().channel();
  EXPECT_EQ(outcomeOf(channel->writeAndFlush(bytes("early"))), "NotYetConnectedException");
  EXPECT_EQ(outcomeOf(group->registerChannel(channel)), "IllegalStateException");
  channel->connect(address).sync();
  EXPECT_EQ(outcomeOf(channel->connect(address)), "AlreadyConnectedException");
  EXPECT_TRUE(channel->isActive());
  EXPECT_EQ(outcomeOf(client([](Channel&) {}).connect(EmbeddedSocketAddress())), "UnsupportedAddressTypeException");
}

TEST_P(ChannelContract, ShutdownUnderLoadCompletesEveryWriteOnce) {
  group = transport.newGroup(2);
  const SocketAddress address = listen(echoing());
  std::atomic<int64_t> started = 0;
  std::atomic<int64_t> completed = 0;
  Latch busy(200);
  std::vector<Ref<Channel>> channels;
  std::vector<std::jthread> writers;
  for (int i = 0; i < 4; ++i) {
    channels.push_back(client([](Channel&) {}).connect(address).sync().channel());
    writers.emplace_back([&, ch = channels.back()] {
      for (int afterClose = 0; afterClose < 10; afterClose += ch->isOpen() ? 0 : 1) {
        ++started;
        const ChannelFuture future = ch->writeAndFlush(bytes(std::string(3000, 'x')));
        future.addListener([&](const ChannelFuture&) {
          ++completed;
          busy.countDown();
        });
        if (!ch->isWritable()) future.await();
      }
    });
  }
  busy.await();
  group.reset();
  writers.clear();
  EXPECT_EQ(completed, started);
  for (const Ref<Channel>& ch : channels) EXPECT_EQ(ch->pipeline().names().size(), 0);
}

INSTANTIATE_TEST_SUITE_P(, ChannelContract, testing::ValuesIn(Transport::all(Transport::Reach::kAll)),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace netty::test
