// The fixture of tests that run channels on real loops. Every test must leave no descriptor open and log nothing that
// it did not expect.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "netty_cpp/netty.h"
#include "netty_cpp/tests/support/latch.h"
#include "netty_cpp/tests/support/log_capture.h"
#include "netty_cpp/tests/support/raw_socket.h"
#include "netty_cpp/tests/support/recorder.h"
#include "netty_cpp/tests/support/thrown.h"

namespace netty::test {

using namespace std::chrono_literals;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using Context = ChannelHandlerContext;

struct Transport {
  enum class Reach : uint8_t { kTcp, kStreamSockets, kAll };

  static Transport nio();
  static Transport epoll();
  static Transport ioUring();
  // With queues and buffers so few that they keep running out.
  static Transport crampedIoUring();
  static Transport kqueue();
  static Transport local();
  // These leave kqueue out where there is none. The first has one transport for each kind of group, for UDP.
  static std::vector<Transport> reactors();
  static std::vector<Transport> domainSockets();
  static std::vector<Transport> all(Reach reach);

  std::string name;
  std::function<std::unique_ptr<EventLoopGroup>(int32_t threads)> newGroup;
  std::function<Ref<ServerChannel>()> newServer;
  std::function<Ref<Channel>()> newClient;
  std::function<SocketAddress()> freeAddress;
  std::function<Ref<Channel>()> newDatagram = nullptr;
  std::function<Throwable()> unavailable = [] { return Throwable(); };
};

std::ostream& operator<<(std::ostream& out, const Transport& transport);

inline ByteBuf bytes(std::string_view text) { return Unpooled::copiedBuffer(text); }

class LoopTest : public testing::Test {
 protected:
  using Init = std::function<void(Channel&)>;

  explicit LoopTest(Transport transport = Transport::nio()) : transport(std::move(transport)) {}
  void SetUp() override;
  void TearDown() override;

  ServerBootstrap server(Init init) const;
  Bootstrap client(Init init) const;
  Init recording(Recorder::Hooks hooks = {});
  static Init echoing();
  SocketAddress listen(Init init) const;

  // Sets `channel` to an accepted, active channel, connects `peer` to it, and clears `events`.
  void connectPeer(const Init& init);
  DuplexChannel& duplex() const { return *channel.as<DuplexChannel>(); }
  // Runs a step on the loop of `channel`, and waits for it.
  void onLoop(const std::function<void()>& step) const;
  // Waits until that loop has selected several times more.
  void settle() const;
  // The CPU time that the loop takes while a 100 ms timer runs down.
  std::chrono::milliseconds idleCpuTime() const;

  const Transport transport;
  const int64_t descriptorsBefore = openDescriptors();
  LogCapture logs;
  int64_t expectedLogs = 0;
  Events events;
  Ref<Channel> channel;
  RawSocket peer;
  std::unique_ptr<EventLoopGroup> group;
};

class ContractTest : public LoopTest, public testing::WithParamInterface<Transport> {
 protected:
  ContractTest() : LoopTest(GetParam()) {}
};

// What holds for every transport, for every stream socket, and for TCP.
class ChannelContract : public ContractTest {};
class StreamContract : public ContractTest {};
class TcpContract : public ContractTest {};

}  // namespace netty::test
