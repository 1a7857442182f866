#include "netty_cpp/tests/handler/quic/quic_rig.h"

#include "netty_cpp/handler/ssl/self_signed_certificate.h"

namespace netty::test {
namespace {

using namespace std::chrono_literals;

const SelfSignedCertificate& certificate() {
  static const SelfSignedCertificate made;
  return made;
}

class Collector final : public ChannelInboundHandlerAdapter {
 public:
  explicit Collector(Promise<std::string> result) : result_(std::move(result)) {}

  void channelRead(ChannelHandlerContext& /*ctx*/, Message msg) override {
    bytes_ += msg.cast<ByteBuf>().readableView();
  }
  void userEventTriggered(ChannelHandlerContext& /*ctx*/, Message event) override {
    if (event.is<ChannelInputShutdownEvent>()) result_.trySuccess(std::move(bytes_));
  }
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    result_.tryFailure(cause);
    ctx.close();
  }
  void channelInactive(ChannelHandlerContext& /*ctx*/) override {
    result_.tryFailure(ClosedChannelException("no FIN came"));
  }

 private:
  const Promise<std::string> result_;
  std::string bytes_;
};

class FinEcho final : public ChannelInboundHandlerAdapter {
 public:
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override {
    if (event.is<ChannelInputShutdownEvent>()) ctx.channel().cast<QuicStreamChannel>().shutdownOutput();
  }
};

}  // namespace

ByteBuf patternOf(int32_t size, uint32_t seed) {
  std::mt19937_64 random(seed);
  ByteBuf bytes = Unpooled::buffer(size + 8);
  while (bytes.readableBytes() < size) bytes.writeLong(static_cast<int64_t>(random()));
  return bytes.readSlice(size);
}

Ref<ChannelHandler> newCollector(const Promise<std::string>& result) { return make<Collector>(result); }

void Relay::channelRead0(ChannelHandlerContext& /*ctx*/, DatagramPacket& packet) {
  const bool isFromServer = packet.sender() == server;
  if (!isFromServer) client_ = packet.sender();
  if (isFromServer && packet.content().getUnsignedByte(packet.content().readerIndex()) >> 4 == 0xf) ++retries;
  if (isCut || (isFromServer ? isCutTowardsClient : isCutTowardsServer)) return;
  const auto next = make<DatagramPacket>(bufferOf(packet.content().readableView()), isFromServer ? client_ : server);
  Channel& out = *channels[isFromServer ? 0 : towardsServer.load()];
  Ref<DatagramPacket>& held = held_[isFromServer ? 1 : 0];
  const auto fate = isLossy ? random_() % 100 : 100;
  if (fate < 5) return void(++dropped);
  if (fate < 10 && !held) return void(held = next);
  if (fate == 10 || fate == 11) {
    ++repeated;
    out.write(next->duplicate());
  }
  out.write(next);
  if (held) {
    ++reordered;
    out.write(std::exchange(held, nullptr));
  }
  out.flush();
}

QuicSslContextBuilder QuicRig::serverTls() {
  return QuicSslContextBuilder::forServer(certificate().privateKey(), std::nullopt, certificate().certificate())
      .applicationProtocols({"test"});
}

QuicSslContextBuilder QuicRig::clientTls() {
  return QuicSslContextBuilder::forClient().trustManager(certificate().certificate()).applicationProtocols({"test"});
}

QuicRig::QuicRig() {
  useTransport<NioEventLoopGroup, NioDatagramChannel>();
  clientCodec.sslContext(clientTls().build());
  serverCodec.sslContext(serverTls().build());
  serverCodec.streamHandler([](Channel& stream) { stream.pipeline().addLast(make<Echo>(), make<FinEcho>()); });
  serverCodec.handler([this](QuicChannel& connection) {
    if (initServerConnection) initServerConnection(connection);
    connection.pipeline().addLast(make<Recorder>(onServer));
    const std::scoped_lock lock(mutex_);
    serverConnection_ = connection;
  });
}

void QuicRig::TearDown() {
  for (EventLoopGroup* loops : {clientLoops.get(), serverLoops.get()}) loops->shutdownGracefully(0s, kTimeout).sync();
  serverConnection_ = nullptr;
  serverUdp = nullptr;
  bound_.clear();
  EXPECT_EQ(alloc.metric().liveBytes, 0);
  EXPECT_EQ(logs.text(), "");
}

Bootstrap QuicRig::bootstrapOn(EventLoopGroup& loops) {
  Bootstrap b;
  b.group(loops).channelFactory(newChannel).option(ChannelOption::kAllocator, alloc);
  return b;
}

Ref<Channel> QuicRig::bind(Bootstrap bootstrap, const Ref<ChannelHandler>& handler, int32_t localPort) {
  return bound_.emplace_back(bootstrap.handler(handler).bind("127.0.0.1", localPort).sync().channel());
}

void QuicRig::listen() {
  serverUdp = bind(bootstrapOn(*serverLoops), serverCodec.build());
  port = serverUdp->localAddress().as<InetSocketAddress>().value().getPort();
}

void QuicRig::addRelay(size_t channelCount) {
  relay->server = serverUdp->localAddress();
  while (relay->channels.size() < channelCount) relay->channels.push_back(bind(bootstrapOn(*clientLoops), relay).get());
  port = relay->channels[0]->localAddress().as<InetSocketAddress>().value().getPort();
}

QuicChannelBootstrap QuicRig::newClient(const std::string& host) {
  QuicChannelBootstrap client = QuicChannel::newBootstrap(bind(bootstrapOn(*clientLoops), clientCodec.build()));
  return client.handler([this](Channel& ch) { ch.pipeline().addLast(make<Recorder>(onClient)); })
      .remoteAddress(host, port);
}

Future<std::string> QuicRig::exchange(QuicChannel& connection, const ByteBuf& request) {
  const auto answer = connection.eventLoop().newPromise<std::string>();
  connection.createStream(QuicStreamType::kBidirectional, newCollector(answer))
      .get()
      ->writeAndFlush(make<QuicStreamFrame>(request.slice(), true));
  return answer;
}

Ref<QuicChannel> QuicRig::serverConnection() {
  onServer.await("active");
  const std::scoped_lock lock(mutex_);
  return serverConnection_;
}

}  // namespace netty::test
