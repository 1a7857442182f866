// QuicConnection drives one QuicSession on its codec's loop: it lets the channel take the session's news, sends the
// session's packets, keeps its timer, and ends it. The codec owns the connection, which outlives its channel:
//
//   State         Has a channel   Is entered when
//   kHandshaking  yes             a client connects, or a server admits a client
//   kEstablished  yes             the handshake has succeeded
//   kLingering    no              the channel has closed, but the peer has yet to acknowledge some data
//   kClosing      no              the session has ended; a late packet gets the farewell again, and opens nothing new
//   kGone         no              three probe timeouts later, or when the codec has gone
#pragma once

#include <optional>

#include "netty_cpp/concurrent/scheduled_future.h"
#include "netty_cpp/handler/codec/quic/internal/quic_session.h"

namespace netty::internal {

class QuicCodec;
class QuicConnectionChannel;

class QuicConnection final : public ReferenceCounted {
 public:
  // `admission` is null for a client. Throws what the provider of TLS, or the generator of ids, does.
  QuicConnection(QuicCodec& codec, QuicConnectionChannel& channel, QuicPath path, const QuicAdmission* admission);
  ~QuicConnection() override;

  QuicSession& session() { return session_; }
  QuicConnectionChannel* channel() const { return channel_.get(); }
  bool isHandshaking() const { return state_ == State::kHandshaking; }

  // For the codec. serve() runs handlers.
  void receive(const DatagramPacket& packet);
  void serve();
  // Ends the connection at once, and tells the peer nothing.
  void abandon(const Throwable& cause);
  // Gives up what has not been delivered, and tells the peer.
  void stopLingering() {
    if (state_ == State::kLingering) end(farewell_);
  }

  // For the channels. Something has changed that may need a packet.
  void sendSoon();
  // The connection's channel has closed.
  void close(QuicFarewell farewell, bool waitsForDelivery);

 private:
  enum class State : uint8_t { kHandshaking, kEstablished, kLingering, kClosing, kGone };
  using TimePoint = QuicSession::TimePoint;

  void serveRounds();
  bool sendBurst();
  void send(Ref<DatagramPacket> packets);
  bool lingersOn();
  void armTimer();
  void setTimer(TimePoint due, TimePoint now);
  void timerFired();
  void end(const std::optional<QuicFarewell>& farewell);
  void tellChannel(const QuicEnding& ending);
  void forget();

  const Ref<QuicCodec> codec_;
  Ref<QuicConnectionChannel> channel_;
  QuicRoutes::Entries routes_;
  QuicSession session_;
  ScheduledFuture timer_;
  TimePoint timerDue_;
  // These four are for lingering.
  QuicFarewell farewell_;
  TimePoint lingerEnd_;
  TimePoint lastProgress_;
  int64_t acknowledgedBytes_ = 0;
  Ref<DatagramPacket> lastPacket_;
  uint64_t latePackets_ = 0;
  State state_ = State::kHandshaking;
  bool isScheduled_ = false;  // The codec is going to call serve().
  bool isServing_ = false;
  bool hasChanged_ = false;
  bool awaitsSocket_ = false;
};

}  // namespace netty::internal
