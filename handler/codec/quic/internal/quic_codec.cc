#include "netty_cpp/handler/codec/quic/internal/quic_codec.h"

#include "netty_cpp/handler/codec/internal/joined_promise.h"
#include "netty_cpp/handler/codec/quic/internal/quic_connection_channel.h"
#include "netty_cpp/transport/bootstrap/internal/drain_deadline.h"
#include "netty_cpp/transport/socket/datagram_channel_option.h"
#include "netty_cpp/util/internal/octets.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty::internal {
namespace {

constexpr InternalLogger kCodecLogger("netty.QuicCodec");

// Each only makes QUIC faster or more exact, so a system may lack it or refuse it.
bool trySet(Channel& channel, const ChannelOptionKey<bool>& option) {
  try {
    return channel.setOption(option, true);
  } catch (const ChannelException& refusal) {
    kCodecLogger.debug("{} does without {}: {}", channel, option.name(), refusal.what());
    return false;
  }
}

}  // namespace

void QuicCodec::handlerAdded(ChannelHandlerContext& ctx) {
  Channel& channel = ctx.channel();
  if (&ctx.executor() != &channel.eventLoop())
    throw IllegalStateException("a QUIC codec must run on its channel's loop");
  trySet(channel, DatagramChannelOption::kUdpGro);
  trySet(channel, DatagramChannelOption::kIpRecvEcn);
  if (options_->isServer) trySet(channel, DatagramChannelOption::kIpPktinfo);
  mayProbePath_ = trySet(channel, DatagramChannelOption::kIpDontFragment);
  // Each read ends with acknowledgements, and a peer's burst has more packets than the default allows a read.
  constexpr int32_t kPacketsInRead = 128;
  channel.config().setMaxMessagesPerRead(std::max(channel.config().getMaxMessagesPerRead(), kPacketsInRead));
  start(ctx);
}

void QuicCodec::start(ChannelHandlerContext& ctx) {
  ctx_ = &ctx;
  loop_ = ctx.executor();
}

void QuicCodec::channelRegistered(ChannelHandlerContext& ctx) {
  start(ctx);
  ctx.fireChannelRegistered();
}

void QuicCodec::channelInactive(ChannelHandlerContext& ctx) {
  stop();
  ctx.fireChannelInactive();
}

// The connections' channels stay on the loop that the datagram channel leaves.
void QuicCodec::channelUnregistered(ChannelHandlerContext& ctx) {
  stop();
  ctx.fireChannelUnregistered();
}

void QuicCodec::handlerRemoved(ChannelHandlerContext& /*ctx*/) { stop(); }

void QuicCodec::stop() {
  ChannelHandlerContext* const ctx = std::exchange(ctx_, nullptr);
  if (ctx == nullptr) return;
  for (const Ref<QuicConnection>& connection : all()) {
    connection->abandon(QuicClosedChannelException("the connection's datagram channel has gone"));
  }
  toServe_.clear();
  awaitingSocket_.clear();
  willServe_ = false;
  if (!closePromises_.empty()) ctx->close(promiseForAll(*ctx, std::exchange(closePromises_, {})));
}

Ref<QuicConnection> QuicCodec::startConnection(QuicConnectionChannel& channel, const SocketAddress& remote) {
  if (options_->isServer) throw IllegalStateException("a server's QUIC codec cannot connect");
  if (!isRunning() || !ctx_->channel().isActive() || !takesConnections()) {
    throw ClosedChannelException("the datagram channel is not bound, or is closing");
  }
  const std::optional<InetSocketAddress> server = remote.as<InetSocketAddress>();
  if (!server || server->isUnresolved()) throw UnresolvedAddressException("QUIC needs an IP address to connect to");
  auto connection = make<QuicConnection>(*this, channel, QuicPath(ctx_->channel().localAddress(), remote), nullptr);
  add(*connection);
  connection->session().openLog();
  connection->sendSoon();
  return connection;
}

void QuicCodec::add(QuicConnection& connection) {
  connections_.emplace(connection);
  ++handshakes_;
  ++liveSessions_;
}

void QuicCodec::remove(QuicConnection& connection) {
  const Ref<QuicConnection> last = connection;
  awaitingSocket_.erase(last);
  connections_.erase(last);
}

void QuicCodec::channelRead(ChannelHandlerContext& ctx, Message msg) {
  const auto* packet = msg.as<DatagramPacket>();
  if (packet == nullptr) return void(ctx.fireChannelRead(std::move(msg)));
  willServe_ = true;
  if (isRunning() && packet->content().isReadable()) receive(*packet);
}

void QuicCodec::receive(const DatagramPacket& packet) {
  const std::string_view bytes = packet.content().readableView();
  ngtcp2_version_cid ids;
  const int error = ngtcp2_pkt_decode_version_cid(&ids, bytesOf(bytes), bytes.size(), options_->connectionIdLength);
  if (error == NGTCP2_ERR_VERSION_NEGOTIATION) return receiveOtherVersion(packet, ids);
  if (error != 0 || ids.dcidlen > NGTCP2_MAX_CIDLEN) return;
  QuicConnection* connection = routes_.find(textOfBytes(ids.dcid, ids.dcidlen));
  if (connection == nullptr && bytes.size() > QuicRoutes::kResetTokenSize) {
    connection = routes_.find(QuicRoutes::keyOfResetToken(bytes.substr(bytes.size() - QuicRoutes::kResetTokenSize)));
  }
  connection != nullptr ? connection->receive(packet) : receiveStray(packet, ids);
}

void QuicCodec::channelReadComplete(ChannelHandlerContext& ctx) {
  serveAll();
  ctx.fireChannelReadComplete();
}

void QuicCodec::serveSoon(QuicConnection& connection) {
  toServe_.add(connection);
  if (!isRunning() || std::exchange(willServe_, true)) return;
  loop_->executeCleanup(ctx_->pin([this] {
    if (loop_->inEventLoop()) serveAll();
  }));
}

void QuicCodec::serveNextTurn(QuicConnection& connection) {
  if (!isRunning()) return;
  loop_->executeNextTurn([self = Ref(*this), connection = Ref(connection), loop = loop_] {
    if (!loop->inEventLoop()) return;
    connection->serve();
    self->flush();
  });
}

// Connections that wake each other for ever, as the two sides of a proxy may, go on in a later task.
void QuicCodec::serveAll() {
  willServe_ = true;
  for (size_t left = toServe_.size(); left > 0 && !toServe_.empty(); --left) toServe_.takeFront()->serve();
  flush();
  willServe_ = false;
  if (!toServe_.empty()) serveSoon(*toServe_.takeBack());
}

bool QuicCodec::makeRoom() {
  if (isRunning() && !ctx_->channel().isWritable()) flush();
  return isRunning() && ctx_->channel().isWritable();
}

void QuicCodec::send(Ref<DatagramPacket> packets) {
  if (!isRunning()) return;
  owesFlush_ = true;
  ctx_->write(std::move(packets), ctx_->voidPromise());
}

void QuicCodec::send(Ref<DatagramPacket> packets, std::function<void(const Throwable&)> onFailure) {
  if (!isRunning()) return;
  owesFlush_ = true;
  ctx_->write(std::move(packets))
      .addListener([loop = loop_, onFailure = std::move(onFailure)](const ChannelFuture& sent) {
        if (!sent.isSuccess()) loop->executeCleanup([onFailure, cause = sent.cause()] { onFailure(cause); });
      });
}

void QuicCodec::flush() {
  if (isRunning() && std::exchange(owesFlush_, false)) ctx_->flush();
}

void QuicCodec::channelWritabilityChanged(ChannelHandlerContext& ctx) {
  if (ctx.channel().isWritable()) {
    for (const Ref<QuicConnection>& connection : std::exchange(awaitingSocket_, {})) connection->sendSoon();
  }
  ctx.fireChannelWritabilityChanged();
}

// To QUIC, a packet that the system has refused is only a lost one. Any peer can cause that, by its address.
void QuicCodec::exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) {
  if (!cause.is<IOException>()) return void(ctx.fireExceptionCaught(cause));
  kCodecLogger.debug("{} has lost a packet: {}", ctx.channel(), cause);
  // Only a connected socket hears that nobody listens. Anybody can forge that, so it ends no established connection.
  if (options_->isServer || !cause.is<PortUnreachableException>()) return;
  for (const Ref<QuicConnection>& connection : all()) {
    if (connection->isHandshaking()) connection->abandon(cause);
  }
}

void QuicCodec::userEventTriggered(ChannelHandlerContext& ctx, Message event) {
  if (const auto* deadline = event.as<DrainDeadline>()) {
    *deadline->cut += liveSessions_;
    for (const Ref<QuicConnection>& connection : all()) {
      if (const Ref channel(connection->channel()); channel) channel->unsafe().close(channel->voidPromise());
      connection->stopLingering();
    }
    return;
  }
  if (event.is<ChannelDrainEvent>()) {
    isDraining_ = true;
    for (const Ref<QuicConnection>& connection : all()) {
      if (const Ref channel(connection->channel()); channel) channel->drainWithStreams();
    }
    closeIfDone();
  }
  ctx.fireUserEventTriggered(std::move(event));
}

void QuicCodec::close(ChannelHandlerContext& ctx, const ChannelPromise& promise) {
  if (!isRunning()) return void(ctx.close(promise));
  if (!promise.setUncancellable()) return;
  closePromises_.push_back(promise);
  for (const Ref<QuicConnection>& connection : all()) {
    if (const Ref channel(connection->channel()); channel) channel->unsafe().close(channel->voidPromise());
  }
  closeIfDone();
}

void QuicCodec::noteSessionEnded() {
  --liveSessions_;
  closeIfDone();
}

void QuicCodec::closeIfDone() {
  if (!isRunning() || liveSessions_ > 0 || takesConnections() || !ctx_->channel().isOpen()) return;
  flush();
  if (isRunning()) ctx_->close(promiseForAll(*ctx_, std::exchange(closePromises_, {})));
}

}  // namespace netty::internal
