#include "netty_cpp/handler/codec/quic/internal/quic_connection.h"

#include <algorithm>
#include <bit>

#include "netty_cpp/handler/codec/quic/internal/quic_codec.h"
#include "netty_cpp/handler/codec/quic/internal/quic_connection_channel.h"
#include "netty_cpp/transport/internal/channel_timer.h"

namespace netty::internal {
namespace {

using namespace std::chrono_literals;

// A round sends one burst, of 64 KiB at most.
constexpr int32_t kRoundsInTurn = 8;
constexpr std::chrono::seconds kLongestLinger = 30s, kLingerWithoutProgress = 3s, kLongestClosing = 3s;

QuicSslEngine engineFor(const QuicOptions& options, QuicChannel& channel, const SocketAddress& remote) {
  QuicSslEngine engine = options.sslEngineProvider(channel);
  if (!engine.context || engine.context->isServer() != options.isServer) {
    throw IllegalStateException("the sslEngineProvider has given no QuicSslContext for this side");
  }
  if (const auto server = remote.as<InetSocketAddress>(); server && !options.isServer && engine.peerHost.empty()) {
    engine.peerHost = server->getHostString();
    engine.peerPort = server->getPort();
  }
  return engine;
}

}  // namespace

QuicConnection::QuicConnection(QuicCodec& codec, QuicConnectionChannel& channel, QuicPath path,
                               const QuicAdmission* admission)
    : codec_(codec),
      channel_(channel),
      routes_(codec.routes(), *this),
      session_({codec.options(), engineFor(codec.options(), channel, path.remote()), path, admission,
                channel.getOption(QuicChannelOption::kQlog), channel.alloc(), codec.mayProbePath(), codec.now()},
               routes_) {}

QuicConnection::~QuicConnection() = default;

void QuicConnection::receive(const DatagramPacket& packet) {
  if (state_ < State::kClosing) {
    session_.receive(packet, codec_->now());
    return sendSoon();
  }
  // Ever fewer packets get an answer, so that two closing ends cannot keep each other busy.
  if (lastPacket_ && std::has_single_bit(++latePackets_)) send(lastPacket_->duplicate().cast<DatagramPacket>());
}

void QuicConnection::sendSoon() {
  hasChanged_ = true;
  if (!isServing_ && state_ < State::kClosing && !std::exchange(isScheduled_, true)) codec_->serveSoon(*this);
}

void QuicConnection::serve() {
  isScheduled_ = awaitsSocket_ = false;
  if (state_ >= State::kClosing || std::exchange(isServing_, true)) return;
  std::optional<QuicEnding> ending;
  try {
    serveRounds();
    ending = session_.ending();
  } catch (...) {
    // An allocator has failed, or a handler's executor has shut down.
    ending = QuicEnding{Throwable::current(), QuicFarewell{false, NGTCP2_INTERNAL_ERROR, ""}};
  }
  isServing_ = false;
  if (state_ >= State::kClosing) return;
  if (ending) {
    end(ending->farewell);
    return tellChannel(*ending);
  }
  state_ == State::kLingering && !lingersOn() ? end(farewell_) : armTimer();
}

void QuicConnection::serveRounds() {
  QuicStreams& streams = session_.streams();
  for (int32_t round = 0; !session_.ending(); ++round) {
    if (round == kRoundsInTurn) {
      isScheduled_ = true;
      return codec_->serveNextTurn(*this);
    }
    if (state_ == State::kHandshaking && session_.isEstablished()) {
      state_ = State::kEstablished;
      codec_->noteHandshakeEnded();
    }
    if (round == 0) streams.wakeWriters();
    if (channel_) {
      Ref(channel_)->takeNews();
    } else {
      while (const Ref<QuicStream> stream = streams.nextNews()) streams.release(*stream);
    }
    hasChanged_ = false;
    const bool hasMore = state_ < State::kClosing && sendBurst();
    if (state_ >= State::kClosing || session_.ending()) return;
    streams.wakeWriters();
    if (!hasMore && !hasChanged_ && !streams.hasNews() && !(channel_ && channel_->canWriteDatagrams())) return;
    if (hasMore) codec_->flush();
    if (state_ >= State::kClosing) return;
  }
}

// True if it has stopped only because the burst is as large as one may be.
bool QuicConnection::sendBurst() {
  const TimePoint now = codec_->now();
  int64_t left = session_.sendQuantum();
  while (left >= NGTCP2_MAX_UDP_PAYLOAD_SIZE) {
    const bool hasRoom = codec_->makeRoom();
    // Writing to the socket runs the handlers of the datagram channel, which may close anything.
    if (state_ >= State::kClosing) return false;
    if (!hasRoom && !std::exchange(awaitsSocket_, true)) codec_->serveWhenWritable(*this);
    Ref<DatagramPacket> packets = hasRoom ? session_.takePackets(left, now) : nullptr;
    if (!packets) break;
    left -= packets->content().readableBytes();
    send(std::move(packets));
    if (state_ >= State::kClosing) return false;
  }
  session_.finishSending(now);
  return left < NGTCP2_MAX_UDP_PAYLOAD_SIZE;
}

// A packet that cannot be sent counts as lost. But a client that cannot even start should try its next address at once.
void QuicConnection::send(Ref<DatagramPacket> packets) {
  if (state_ != State::kHandshaking || codec_->options().isServer) return codec_->send(std::move(packets));
  codec_->send(std::move(packets), [self = Ref(*this)](const Throwable& cause) {
    if (self->isHandshaking() && self->session_.stats().recv == 0) self->abandon(cause);
  });
}

bool QuicConnection::lingersOn() {
  const TimePoint now = codec_->now();
  const int64_t acknowledged = session_.streams().acknowledgedBytes();
  if (std::exchange(acknowledgedBytes_, acknowledged) != acknowledged) lastProgress_ = now;
  return session_.hasUndelivered() && now < std::min(lingerEnd_, lastProgress_ + kLingerWithoutProgress);
}

// Each send sets ngtcp2's timer for pacing, to a moment later. Unless data waits for that moment, a millisecond is soon
// enough for whatever is due. A timer that is set already stays unless it is too late, so most packets touch no timer.
void QuicConnection::armTimer() {
  if (isScheduled_) return;
  const TimePoint now = codec_->now();
  TimePoint due = session_.expiry();
  if (state_ == State::kLingering) due = std::min({due, lingerEnd_, lastProgress_ + kLingerWithoutProgress});
  if (awaitsSocket_ || !session_.waitsForPacing()) due = std::max(due, now + 1ms);
  if (due != TimePoint::max() && (!timer_ || due < timerDue_)) setTimer(due, now);
}

void QuicConnection::setTimer(TimePoint due, TimePoint now) {
  if (timer_) std::exchange(timer_, {}).cancel();
  timerDue_ = due;
  try {
    timer_ = scheduleFor(codec_->context(), [this] { timerFired(); }, std::max(due, now) - now);
  } catch (const RejectedExecutionException&) {  // NOLINT(bugprone-empty-catch): the loop is closing its channels.
  }
}

void QuicConnection::timerFired() {
  timer_ = {};
  if (state_ == State::kClosing) return forget();
  const Ref<QuicConnection> self = *this;
  session_.handleExpiry(codec_->now());
  // A connection that waits for the socket stands in the codec's list already.
  if (awaitsSocket_ && !session_.ending() && state_ != State::kLingering) return armTimer();
  serve();
  codec_->flush();
}

void QuicConnection::close(QuicFarewell farewell, bool waitsForDelivery) {
  const Ref<QuicConnection> self = *this;
  channel_ = nullptr;
  if (state_ >= State::kLingering) return;
  if (const std::optional<QuicEnding>& ending = session_.ending()) return end(ending->farewell);
  if (!waitsForDelivery || state_ == State::kHandshaking || !session_.hasUndelivered()) return end(farewell);
  state_ = State::kLingering;
  farewell_ = std::move(farewell);
  lastProgress_ = codec_->now();
  lingerEnd_ = lastProgress_ + kLongestLinger;
  sendSoon();
}

void QuicConnection::end(const std::optional<QuicFarewell>& farewell) {
  const bool wasHandshaking = isHandshaking();
  const TimePoint now = codec_->now();
  const Duration closingTime = std::min<Duration>(3 * session_.probeTimeout(), kLongestClosing);
  state_ = State::kClosing;
  lastPacket_ = session_.end(farewell, now);
  if (lastPacket_) {
    send(lastPacket_->duplicate().cast<DatagramPacket>());
    codec_->flush();
  }
  // A handshake that has failed leaves nothing, so a flood of them holds no more than the limit on handshakes allows.
  if (wasHandshaking || !codec_->isRunning()) {
    forget();
  } else if (state_ == State::kClosing) {
    setTimer(now + closingTime, now);
  }
  if (wasHandshaking) codec_->noteHandshakeEnded();
  codec_->noteSessionEnded();
}

void QuicConnection::abandon(const Throwable& cause) {
  const Ref<QuicConnection> self = *this;
  if (state_ < State::kClosing) end(std::nullopt);
  forget();
  tellChannel({cause, std::nullopt});
}

void QuicConnection::tellChannel(const QuicEnding& ending) {
  if (const Ref<QuicConnectionChannel> channel = std::exchange(channel_, nullptr)) channel->connectionEnded(ending);
}

void QuicConnection::forget() {
  if (std::exchange(state_, State::kGone) == State::kGone) return;
  if (timer_) std::exchange(timer_, {}).cancel();
  routes_.clear();
  lastPacket_ = nullptr;
  const Ref<QuicCodec> codec = codec_;
  codec->remove(*this);  // It may destroy this object.
}

}  // namespace netty::internal
