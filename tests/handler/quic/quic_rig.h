// A QUIC server and client on loopback, each with a loop of its own, and a relay that may stand between them.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <random>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "netty_cpp/handler/codec/quic/quic_client_codec_builder.h"
#include "netty_cpp/handler/codec/quic/quic_server_codec_builder.h"
#include "netty_cpp/netty.h"
#include "netty_cpp/tests/support/latch.h"
#include "netty_cpp/tests/support/log_capture.h"
#include "netty_cpp/tests/support/recorder.h"

namespace netty::test {

// Each seed gives other bytes, in which a piece out of place shows.
ByteBuf patternOf(int32_t size, uint32_t seed = 1);
inline ByteBuf bufferOf(std::string_view text) { return Unpooled::copiedBuffer(text); }

// Gives all that a stream reads before its FIN, or the stream's first exception.
Ref<ChannelHandler> newCollector(const Promise<std::string>& result);

// Passes packets between one client and the server. Its choices are seeded.
class Relay final : public SimpleChannelInboundHandler<DatagramPacket> {
 public:
  bool isSharable() const override { return true; }
  void channelRead0(ChannelHandlerContext& ctx, DatagramPacket& packet) override;

  // Set these before the client connects. It sends to the first channel.
  SocketAddress server;
  std::vector<Channel*> channels;
  bool isLossy = false;  // It drops 5% of the packets, holds 5% back, and repeats 2%.

  std::atomic<size_t> towardsServer = 0;  // The channel from which the server hears the client.
  std::atomic<bool> isCut = false;
  std::atomic<bool> isCutTowardsClient = false, isCutTowardsServer = false;
  std::atomic<int64_t> dropped = 0, reordered = 0, repeated = 0, retries = 0;

 private:
  SocketAddress client_;
  std::mt19937 random_{21};
  Ref<DatagramPacket> held_[2];
};

// It fails a test that leaves a buffer alive or logs a warning.
class QuicRig : public testing::Test {
 protected:
  QuicRig();
  void TearDown() override;

  static QuicSslContextBuilder serverTls();
  static QuicSslContextBuilder clientTls();
  template <class Group, class DatagramChannelType>
  void useTransport(int32_t serverLoopCount = 1) {
    serverLoops = std::make_unique<Group>(serverLoopCount);
    clientLoops = std::make_unique<Group>(1);
    newChannel = [] { return make<DatagramChannelType>(); };
  }

  Bootstrap bootstrapOn(EventLoopGroup& loops);
  Ref<Channel> bind(Bootstrap bootstrap, const Ref<ChannelHandler>& handler, int32_t port = 0);
  void listen();
  // From here on, clients go through the relay.
  void addRelay(size_t channelCount = 1);
  // A client on a datagram channel of its own, with a Recorder unless it is given another handler.
  QuicChannelBootstrap newClient(const std::string& host = "localhost");
  Ref<QuicChannel> connect() { return newClient().connect().get(); }
  // Sends the bytes and FIN on a new stream, and gives the answer.
  Future<std::string> exchange(QuicChannel& connection, const ByteBuf& request);
  // The one that the server has admitted last.
  Ref<QuicChannel> serverConnection();

  LogCapture logs{InternalLogLevel::kWarn};
  PooledByteBufAllocator alloc;
  Events onServer, onClient, onServerStream, onClientStream;
  QuicServerCodecBuilder serverCodec;  // By default its connections have a Recorder, and its streams echo.
  QuicClientCodecBuilder clientCodec;
  std::function<void(QuicChannel&)> initServerConnection;
  const Ref<Relay> relay = make<Relay>();
  Ref<Channel> serverUdp;
  int32_t port = 0;  // Clients connect to it.
  std::function<Ref<Channel>()> newChannel;
  std::unique_ptr<EventLoopGroup> serverLoops, clientLoops;

 private:
  std::mutex mutex_;
  Ref<QuicChannel> serverConnection_;
  std::vector<Ref<Channel>> bound_;
};

}  // namespace netty::test
