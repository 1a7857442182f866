// QuicChannel, one QUIC connection. Its parent() is the datagram channel that has the codec, whose loop it shares. See
// Channel for ownership; any thread may call anything.
//
// It becomes active when its handshake has succeeded. It reads each QuicStreamChannel that the peer opens, whatever
// autoRead says; a handler that takes one must pass it on, since the end of the pipeline gives it the stream handler
// and registers it. With datagram() on both sides it also reads and writes ByteBufs, which may be lost or reordered.
//
// close() closes the channel and its streams at once. The codec still sends what the streams have taken, as a kernel
// does, and then tells the peer. It gives that up after 3 s without progress, or after 30 s in all.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "netty_cpp/handler/codec/quic/quic_stream_channel_bootstrap.h"
#include "netty_cpp/handler/ssl/ssl_engine.h"

namespace netty {

class QuicChannelBootstrap;

// What one side has announced in its handshake (RFC 9000, section 18.2).
struct QuicTransportParameters {
  Duration maxIdleTimeout;
  int64_t maxUdpPayloadSize;
  int64_t initialMaxData;
  int64_t initialMaxStreamDataBidiLocal;
  int64_t initialMaxStreamDataBidiRemote;
  int64_t initialMaxStreamDataUni;
  int64_t initialMaxStreamsBidi;
  int64_t initialMaxStreamsUni;
  int64_t ackDelayExponent;
  Duration maxAckDelay;
  bool disableActiveMigration;
  int64_t activeConnIdLimit;
  int64_t maxDatagramFrameSize;
};

// The first three count packets.
struct QuicConnectionStats {
  int64_t recv = 0;
  int64_t sent = 0;
  int64_t lost = 0;
  int64_t recvBytes = 0;
  int64_t sentBytes = 0;
  int64_t lostBytes = 0;
};

// Of the path that the connection uses now. The congestion window and the largest datagram are in bytes.
struct QuicConnectionPathStats {
  SocketAddress localAddress;
  SocketAddress peerAddress;
  Duration rtt;
  int64_t cwnd = 0;
  int64_t pmtu = 0;
};

class QuicChannel : public virtual Channel {
 public:
  // `parent` must have a client's codec. Include quic_channel_bootstrap.h to use the result.
  static QuicChannelBootstrap newBootstrap(Ref<Channel> parent);

  QuicStreamChannelBootstrap newStreamBootstrap() { return QuicStreamChannelBootstrap(*this); }
  // The handler may be null, or a callable that initializes the channel.
  template <class H>
  Future<Ref<QuicStreamChannel>> createStream(QuicStreamType type, H&& handler) {
    return newStreamBootstrap().type(type).handler(std::forward<H>(handler)).create();
  }
  // How many more streams of that type may be opened now.
  virtual int64_t peerAllowedStreams(QuicStreamType type) const = 0;

  using Channel::close;
  // Gives the peer an error, which is a QuicTransportError unless `applicationClose`. With any code but the one for no
  // error, the connection ends at once, and what it has not delivered is lost. The reason is cut to 256 bytes.
  virtual ChannelFuture close(bool applicationClose, int64_t error, const ByteBuf& reason) = 0;
  // Sets the application's code for no error, which close() then sends. Until then it is the transport's zero.
  virtual void setNoErrorCode(int64_t code) = 0;
  // Whether the idle timeout has closed it.
  virtual bool isTimedOut() const = 0;

  // These two have nothing until the handshake has succeeded. The engine lives as long as the channel.
  virtual const SSLEngine* sslEngine() const = 0;
  virtual std::optional<QuicTransportParameters> peerTransportParameters() const = 0;
  // They are localAddress() and remoteAddress(), which follow the peer if it moves.
  SocketAddress localSocketAddress() const { return localAddress(); }
  SocketAddress remoteSocketAddress() const { return remoteAddress(); }

  // After the connection has ended, these give its last figures.
  virtual Future<QuicConnectionStats> collectStats() = 0;
  virtual Future<QuicConnectionPathStats> collectPathStats() = 0;
};

}  // namespace netty
