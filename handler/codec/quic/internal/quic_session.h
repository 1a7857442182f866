// QuicSession, one connection's ngtcp2. Packets go in through receive() and come out of takePackets(); what they bring
// waits in the session and its streams. The session does no I/O and runs no handler, since ngtcp2 must not be
// re-entered from its callbacks. For the connection's loop.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "netty_cpp/handler/codec/quic/internal/quic_options.h"
#include "netty_cpp/handler/codec/quic/internal/quic_path.h"
#include "netty_cpp/handler/codec/quic/internal/quic_routes.h"
#include "netty_cpp/handler/codec/quic/internal/quic_streams.h"
#include "netty_cpp/handler/codec/quic/quic_channel.h"
#include "netty_cpp/transport/socket/datagram_packet.h"

namespace netty::internal {

class QuicLog;
class QuicTls;

// What a server knows of a new client.
struct QuicAdmission {
  const ngtcp2_pkt_hd& header;
  std::optional<ngtcp2_cid> idBeforeRetry;  // It is there if the packet has a valid token.
};

// What we tell the peer in CONNECTION_CLOSE.
struct QuicFarewell {
  bool isOfApplication = false;
  int64_t error = 0;
  std::string reason;
};

// Why a connection cannot go on.
struct QuicEnding {
  Throwable cause;
  std::optional<QuicFarewell> farewell;  // It is there if the fault is one that we have found.
  bool needsRetry = false;               // A new client must prove its address first.
};

class QuicSession {
 public:
  using TimePoint = std::chrono::steady_clock::time_point;

  struct Start {
    const QuicOptions& options;
    const QuicSslEngine& tls;
    QuicPath path;
    const QuicAdmission* admission;  // Null for a client.
    std::optional<QLogConfiguration> qlog;
    ByteBufAllocator& alloc;
    bool mayProbePath;  // Whether the socket sends a large packet whole or not at all.
    TimePoint now;
  };

  // The options, the allocator and the routes must outlive the session.
  QuicSession(Start start, QuicRoutes::Entries& routes);
  QuicSession(const QuicSession&) = delete;
  ~QuicSession();

  // After one of these three has failed, ending() says why, and only end() may follow.
  void receive(const DatagramPacket& packet, TimePoint now);
  void handleExpiry(TimePoint now);
  // Gives up to about `most` bytes of packets for one address, or null. Call finishSending() after the last.
  Ref<DatagramPacket> takePackets(int64_t most, TimePoint now);
  const std::optional<QuicEnding>& ending() const { return ending_; }
  // Frees ngtcp2's connection, and gives the packet for the farewell if there is one. The input stays.
  Ref<DatagramPacket> end(const std::optional<QuicFarewell>& farewell, TimePoint now);
  bool hasEnded() const { return !connection_; }

  // These need a session that has not ended.
  int64_t sendQuantum() const;
  void finishSending(TimePoint now);
  TimePoint expiry();
  // Whether only the pace of sending holds data back.
  bool waitsForPacing();
  bool hasUndelivered() const;
  Duration probeTimeout() const;
  void openLog();

  // What has come.
  bool isEstablished() const { return peerParameters_.has_value(); }
  const std::optional<QuicTransportParameters>& peerParameters() const { return peerParameters_; }
  std::shared_ptr<const SSLEngine> engine() const;
  QuicStreams& streams() { return streams_; }
  int64_t peerAllowedStreams(QuicStreamType type) const;
  bool takeStreamLimitChange() { return std::exchange(streamLimitGrew_, false); }
  // A QuicPathEvent, or null.
  Message takePathEvent() { return pathEvents_.empty() ? Message() : pathEvents_.takeFront(); }
  const QuicPath& path() const { return path_; }
  QuicConnectionStats stats() const;
  QuicConnectionPathStats pathStats() const;

  // Negative unless both sides take datagrams.
  int32_t maxDatagramLength() const;
  PooledQueue<ByteBuf>& receivedDatagrams() { return receivedDatagrams_; }
  bool hasRoomForDatagram() const { return std::cmp_less(unsentDatagrams_.size(), options_.datagramSendQueueLength); }
  void queueDatagram(ByteBuf datagram) { unsentDatagrams_.add(std::move(datagram)); }

 private:
  friend struct QuicCallbacks;

  ngtcp2_conn* connection() const { return connection_.get(); }
  ngtcp2_cid newOwnId();
  ngtcp2_ssize writePacket(ngtcp2_path* path, ngtcp2_pkt_info* info, std::span<uint8_t> into, ngtcp2_tstamp now);
  Ref<DatagramPacket> addressed(ByteBuf packets, size_t segmentSize, const ngtcp2_path& path, uint8_t ecn);
  void followPath();
  void fail(int error);
  void readInfo() const;

  const QuicOptions& options_;
  ByteBufAllocator& alloc_;
  QuicRoutes::Entries& routes_;
  const std::shared_ptr<QuicTls> tls_;
  std::unique_ptr<QuicLog> log_;
  QuicPath path_;
  QuicStreams streams_;
  PooledQueue<ByteBuf> receivedDatagrams_;
  PooledQueue<ByteBuf> unsentDatagrams_;
  PooledQueue<Message> pathEvents_;
  std::optional<QuicTransportParameters> peerParameters_;
  std::optional<QuicEnding> ending_;
  Throwable thrown_;  // By a callback.
  ngtcp2_cid firstOwnId_{};
  // These two stay as they were when the session ended.
  mutable ngtcp2_conn_info info_{};
  mutable int64_t pathMtu_ = 0;
  ngtcp2_duration keepAlive_ = 0;
  bool streamLimitGrew_ = false;
  bool gotStatelessReset_ = false;
  // It is the last member, since deleting it calls back.
  std::unique_ptr<ngtcp2_conn, void (*)(ngtcp2_conn*)> connection_{nullptr, ngtcp2_conn_del};
};

}  // namespace netty::internal
