// QuicCodec, the handler of a datagram channel that carries QUIC. It gives each packet to its connection, serves those
// connections at the end of the read, and sends all their packets with one flush. By itself it is a client's codec.
// quic_codec_builder.h states the behaviour. It must run on its channel's loop.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "netty_cpp/handler/codec/quic/internal/quic_connection.h"
#include "netty_cpp/transport/channel_duplex_handler.h"

namespace netty::internal {

class QuicCodec : public ChannelDuplexHandler {
 public:
  explicit QuicCodec(std::shared_ptr<const QuicOptions> options) : options_(std::move(options)) {}

  bool isSharable() const final { return false; }
  void handlerAdded(ChannelHandlerContext& ctx) final;
  void handlerRemoved(ChannelHandlerContext& ctx) final;
  void channelRegistered(ChannelHandlerContext& ctx) final;
  void channelUnregistered(ChannelHandlerContext& ctx) final;
  void channelInactive(ChannelHandlerContext& ctx) final;
  void channelRead(ChannelHandlerContext& ctx, Message msg) final;
  void channelReadComplete(ChannelHandlerContext& ctx) final;
  void channelWritabilityChanged(ChannelHandlerContext& ctx) final;
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) final;
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) final;
  void close(ChannelHandlerContext& ctx, const ChannelPromise& promise) final;

  // Starts a client's handshake.
  Ref<QuicConnection> startConnection(QuicConnectionChannel& channel, const SocketAddress& remote);

  // The rest is for connections.
  const QuicOptions& options() const { return *options_; }
  QuicRoutes& routes() { return routes_; }
  bool mayProbePath() const { return mayProbePath_; }
  // False once the codec has left its pipeline or its loop. Only then may context() not be called.
  bool isRunning() const { return ctx_ != nullptr; }
  ChannelHandlerContext& context() const { return *ctx_; }
  QuicSession::TimePoint now() const { return loop_->now(); }

  // The first waits for the end of the read or, outside a read, for a task. So the writes of many streams share
  // packets.
  void serveSoon(QuicConnection& connection);
  void serveNextTurn(QuicConnection& connection);
  void serveWhenWritable(QuicConnection& connection) { awaitingSocket_.emplace(connection); }
  // Flushes if much is queued, and gives whether the socket takes more.
  bool makeRoom();
  void send(Ref<DatagramPacket> packets);
  // `onFailure` runs in a later task.
  void send(Ref<DatagramPacket> packets, std::function<void(const Throwable&)> onFailure);
  using ChannelDuplexHandler::flush;
  void flush();

  void noteHandshakeEnded() { --handshakes_; }
  void noteSessionEnded();
  void remove(QuicConnection& connection);

 protected:
  void add(QuicConnection& connection);
  int32_t handshakes() const { return handshakes_; }
  int32_t liveSessions() const { return liveSessions_; }
  bool takesConnections() const { return closePromises_.empty() && !isDraining_; }

 private:
  // For a packet that belongs to no connection. `ids.version` is zero for a short header.
  virtual void receiveStray(const DatagramPacket& packet, const ngtcp2_version_cid& ids) {}
  virtual void receiveOtherVersion(const DatagramPacket& packet, const ngtcp2_version_cid& ids) {}

  void start(ChannelHandlerContext& ctx);
  void stop();
  void receive(const DatagramPacket& packet);
  void serveAll();
  void closeIfDone();
  std::vector<Ref<QuicConnection>> all() const { return {connections_.begin(), connections_.end()}; }

  const std::shared_ptr<const QuicOptions> options_;
  ChannelHandlerContext* ctx_ = nullptr;
  Ref<EventExecutor> loop_;
  QuicRoutes routes_;
  absl::flat_hash_set<Ref<QuicConnection>> connections_;
  absl::flat_hash_set<Ref<QuicConnection>> awaitingSocket_;
  PooledQueue<Ref<QuicConnection>> toServe_;
  std::vector<ChannelPromise> closePromises_;
  int32_t handshakes_ = 0;
  int32_t liveSessions_ = 0;
  bool mayProbePath_ = false;
  bool willServe_ = false;  // A read is under way, or a task is queued, at whose end serveAll() runs.
  bool owesFlush_ = false;
  bool isDraining_ = false;
};

}  // namespace netty::internal
