// What holds for Unix domain sockets on every reactor, besides the contract of all stream sockets.
#include <fcntl.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "netty_cpp/tests/transport/contract/transport_fixture.h"
#include "netty_cpp/transport/socket/domain_socket_channel.h"
#include "netty_cpp/transport/unix/internal/socket.h"

namespace netty::test {
namespace {

class DomainContract : public ContractTest {
 protected:
  static FileDescriptor anyDescriptor() { return FileDescriptor(::open("/dev/null", O_RDONLY | O_CLOEXEC)); }
  static void readDescriptors(Channel& ch) {
    ch.setOption(UnixChannelOption::kDomainSocketReadMode, DomainSocketReadMode::kFileDescriptors);
  }
};

TEST_P(DomainContract, APathIsRemovedOnCloseButNeverTakenOver) {
  const DomainSocketAddress address("domain_socket_test.sock");  // Relative, since a path has room for only 108 bytes.
  const Ref<Channel> listener = server(echoing()).bind(address).sync().channel();
  EXPECT_TRUE(listener->is<ServerDomainSocketChannel>() && !listener->is<ServerSocketChannel>());
  const ChannelFuture second = server(echoing()).bind(address);
  EXPECT_EQ(outcomeOf(second), "BindException");
  second.channel().closeFuture().sync();
  channel = client([](Channel&) {}).connect(address).sync().channel();
  const PeerCredentials credentials = channel.as<DomainSocketChannel>()->peerCredentials();
  EXPECT_TRUE(credentials.pid == getpid() && credentials.uid == geteuid() && credentials.gid == getegid());
  listener->close().sync();
  EXPECT_FALSE(std::filesystem::exists(address.path()));
}

TEST_P(DomainContract, OnlyASocketFileWithNothingBoundToItIsReplaced) {
  const DomainSocketAddress address("abandoned.sock");
  for (const char* leftOver : {"abandoned.sock", "link.sock"}) std::filesystem::remove(leftOver);
  const auto bindTo = [&](const std::string& path) { return server(echoing()).bind(DomainSocketAddress(path)); };
  internal::Socket crashing = internal::Socket::open(AF_UNIX, SOCK_STREAM);
  crashing.bind(address);
  EXPECT_EQ(outcomeOf(bindTo(address.path())), "BindException") << "its owner is about to listen";
  crashing.close();
  std::filesystem::create_symlink(address.path(), "link.sock");
  EXPECT_EQ(outcomeOf(bindTo("link.sock")), "BindException");
  EXPECT_TRUE(std::filesystem::remove("link.sock"));

  const Ref<Channel> listener = bindTo(address.path()).sync().channel();
  channel = client([](Channel&) {}).connect(address).sync().channel();
  settle();

  std::filesystem::remove(address.path());
  std::ofstream(address.path()) << "notes";
  listener->close().sync();
  EXPECT_EQ(outcomeOf(bindTo(address.path())), "BindException");
  EXPECT_EQ(std::filesystem::file_size(address.path()), 5);
  std::filesystem::remove(address.path());
}

TEST_P(DomainContract, ADescriptorTravelsInOrderWithBytes) {
  class Writer final : public SimpleChannelInboundHandler<FileDescriptor> {
    void channelRead0(Context&, FileDescriptor& fd) override { EXPECT_EQ(::write(fd.intValue(), "hello", 5), 5); }
  };
  const SocketAddress address = listen([&](Channel& ch) {
    ch.config().setOption(UnixChannelOption::kDomainSocketReadMode, DomainSocketReadMode::kFileDescriptors);
    ch.pipeline().addLast(make<Recorder>(events), make<Writer>());
  });
  const RawSocket listener = RawSocket::listen();
  peer = RawSocket::connect(listener.address());
  channel = client([](Channel&) {}).connect(address).sync().channel();
  onLoop([&] {
    channel->write(bytes("a"));
    channel->write(FileDescriptor(dup(listener.accept().fd())));
    channel->writeAndFlush(bytes("b"));
  });
  EXPECT_EQ(peer.receiveAll(), "hello");  // Every copy has been closed, too.
  EXPECT_THAT(events.await("read:b"), testing::ContainsRegex("read:a.*FileDescriptor.*read:b"));
  EXPECT_EQ(outcomeOf(channel->writeAndFlush(FileDescriptor())), "IllegalArgumentException");
}

// A reactor that had read ahead would have dropped the descriptor.
TEST_P(DomainContract, TheReadModeCanChangeBetweenTwoReads) {
  const SocketAddress address = listen([&](Channel& ch) {
    ch.setOption(ChannelOption::kRcvbufAllocator, make<FixedRecvByteBufAllocator>(4));
    recording({{"read", [](Context& ctx) { readDescriptors(ctx.channel()); }}})(ch);
  });
  channel = client([](Channel&) {}).connect(address).sync().channel();
  onLoop([&] {
    channel->write(bytes("head"));
    channel->write(anyDescriptor());
    channel->writeAndFlush(bytes("z"));
  });
  EXPECT_THAT(events.await("read:z"), testing::ContainsRegex("read:head.*FileDescriptor.*read:z"));
}

TEST_P(DomainContract, WhatTheListenerOfADescriptorWritesIsSentBeforeItsClose) {
  const SocketAddress address = listen([&](Channel& ch) {
    readDescriptors(ch);
    recording()(ch);
  });
  channel = client([](Channel&) {}).connect(address).sync().channel();
  onLoop([&] {
    channel->write(anyDescriptor()).addListener([&](const ChannelFuture&) {
      channel->write(anyDescriptor());
      channel->writeAndFlush(bytes("z"));
      channel->close();
    });
    channel->flush();
  });
  EXPECT_THAT(events.await("removed"), testing::ContainsRegex("FileDescriptor.*FileDescriptor.*read:z"));
}

TEST_P(DomainContract, AFullBacklogAndAClosedChannelAreNamed) {
  const RawSocket listener = RawSocket::listen(transport.freeAddress(), 0);
  peer = RawSocket::connect(listener.address());
  const ChannelFuture refused = client([](Channel&) {}).connect(listener.address());
  ASSERT_EQ(outcomeOf(refused), "ConnectException");
  EXPECT_THAT(refused.cause().what(), HasSubstr("backlog is full"));
  refused.channel().closeFuture().sync();
  EXPECT_THAT(thrownBy([&] { refused.channel().as<DomainSocketChannel>()->peerCredentials(); }),
              HasSubstr("the channel is closed"));
}

INSTANTIATE_TEST_SUITE_P(, DomainContract, testing::ValuesIn(Transport::domainSockets()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace netty::test
