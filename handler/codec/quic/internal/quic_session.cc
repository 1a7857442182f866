#include "netty_cpp/handler/codec/quic/internal/quic_session.h"

#include <algorithm>
#include <array>

#include "netty_cpp/handler/codec/quic/internal/quic_callbacks.h"
#include "netty_cpp/handler/codec/quic/internal/quic_log.h"
#include "netty_cpp/handler/codec/quic/internal/quic_tls.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal/octets.h"

namespace netty::internal {
namespace {

using TimePoint = QuicSession::TimePoint;

// What one UDP payload can hold, and so what one call of the kernel can send as segments.
constexpr int64_t kLargestBurst = 65'500;
// A packet of the least size has this much left after its longest header, its tag and a DATAGRAM frame's header.
constexpr int32_t kDatagramRoom = NGTCP2_MAX_UDP_PAYLOAD_SIZE - (1 + NGTCP2_MAX_CIDLEN + 4) - 16 - 3;

ngtcp2_tstamp stampOf(TimePoint time) { return std::chrono::nanoseconds(time.time_since_epoch()).count(); }

ngtcp2_settings settingsOf(const QuicSession::Start& start) {
  const QuicOptions& options = start.options;
  ngtcp2_settings settings;
  ngtcp2_settings_default(&settings);
  constexpr ngtcp2_cc_algo kAlgorithms[] = {NGTCP2_CC_ALGO_RENO, NGTCP2_CC_ALGO_CUBIC, NGTCP2_CC_ALGO_BBR};
  settings.cc_algo = kAlgorithms[static_cast<size_t>(options.congestionControl)];
  settings.initial_ts = stampOf(start.now);
  settings.handshake_timeout = options.handshakeTimeout.count();
  settings.max_tx_udp_payload_size = options.maxSendUdpPayloadSize;
  settings.no_pmtud = start.mayProbePath ? 0 : 1;
  if (start.qlog) settings.qlog_write = QuicCallbacks::writeLog;
  if (start.admission != nullptr && start.admission->idBeforeRetry) {
    settings.token = start.admission->header.token;
    settings.tokenlen = start.admission->header.tokenlen;
    settings.token_type = NGTCP2_TOKEN_TYPE_RETRY;
  }
  return settings;
}

ngtcp2_transport_params ownParametersOf(const QuicSession::Start& start) {
  const QuicOptions& options = start.options;
  ngtcp2_transport_params own;
  ngtcp2_transport_params_default(&own);
  own.initial_max_data = options.maxData;
  own.initial_max_stream_data_bidi_local = options.maxStreamDataBidiLocal;
  own.initial_max_stream_data_bidi_remote = options.maxStreamDataBidiRemote;
  own.initial_max_stream_data_uni = options.maxStreamDataUni;
  own.initial_max_streams_bidi = options.maxStreamsBidi;
  own.initial_max_streams_uni = options.maxStreamsUni;
  // The wire has whole milliseconds, and zero would mean no timeout.
  own.max_idle_timeout = Duration(std::chrono::ceil<std::chrono::milliseconds>(options.maxIdleTimeout)).count();
  own.max_udp_payload_size = options.maxRecvUdpPayloadSize;
  own.active_connection_id_limit = options.activeConnectionIdLimit;
  own.ack_delay_exponent = options.ackDelayExponent;
  own.max_ack_delay = options.maxAckDelay.count();
  own.max_datagram_frame_size = options.datagramRecvQueueLength > 0 ? UINT16_MAX : 0;
  own.disable_active_migration = options.activeMigration ? 0 : 1;
  if (const QuicAdmission* admission = start.admission) {
    own.original_dcid = admission->idBeforeRetry.value_or(admission->header.dcid);
    own.original_dcid_present = 1;
    own.retry_scid = admission->header.dcid;
    own.retry_scid_present = admission->idBeforeRetry ? 1 : 0;
  }
  return own;
}

}  // namespace

QuicSession::QuicSession(Start start, QuicRoutes::Entries& routes)
    : options_(start.options),
      alloc_(start.alloc),
      routes_(routes),
      tls_(std::make_shared<QuicTls>(start.tls)),
      log_(start.qlog ? std::make_unique<QuicLog>(start.qlog->path) : nullptr),
      path_(start.path) {
  const ngtcp2_settings settings = settingsOf(start);
  ngtcp2_transport_params own = ownParametersOf(start);
  const ngtcp2_path path = path_.native();
  firstOwnId_ = newOwnId();
  ngtcp2_conn* made = nullptr;
  int error = 0;
  if (start.admission != nullptr) {
    const ngtcp2_pkt_hd& header = start.admission->header;
    // The client uses the id that it has made up until it hears ours.
    routes_.add(textOfId(header.dcid));
    std::ranges::copy(routes_.routes().resetTokenOf(textOfId(firstOwnId_)), own.stateless_reset_token);
    own.stateless_reset_token_present = 1;
    error = ngtcp2_conn_server_new(&made, &header.scid, &firstOwnId_, &path, header.version, &QuicCallbacks::table(),
                                   &settings, &own, nullptr, this);
  } else {
    const ngtcp2_cid madeUp = idOfText(randomBytes(NGTCP2_MAX_CIDLEN));
    error = ngtcp2_conn_client_new(&made, &madeUp, &firstOwnId_, &path, options_.version, &QuicCallbacks::table(),
                                   &settings, &own, nullptr, this);
  }
  if (error != 0) throw QuicException(ngtcp2_strerror(error), QuicTransportError::kInternalError);
  connection_.reset(made);
  tls_->attach(made);
  streams_.attach(made, alloc_);
}

QuicSession::~QuicSession() { tls_->detach(); }

ngtcp2_cid QuicSession::newOwnId() {
  const std::string id = options_.idGenerator->newId(options_.connectionIdLength);
  if (std::ssize(id) != options_.connectionIdLength || !routes_.add(id)) {
    throw IllegalStateException("the QuicConnectionIdGenerator has given an id of the wrong length, or one in use");
  }
  return idOfText(id);
}

void QuicSession::openLog() {
  if (log_) log_->open(textOfId(firstOwnId_));
}

void QuicSession::receive(const DatagramPacket& packet, TimePoint now) {
  if (ending_) return;
  // A client takes no notice of its own address. If that changes, the server follows, as it would for a NAT.
  const SocketAddress& local = options_.isServer ? packet.recipient() : path_.local();
  std::optional<QuicPath> other;
  if (local != path_.local() || packet.sender() != path_.remote()) other.emplace(local, packet.sender());
  const ngtcp2_path path = other ? other->native() : path_.native();
  const ngtcp2_pkt_info info{static_cast<uint8_t>(packet.ecn())};
  const std::string_view bytes = packet.content().readableView();
  // The TLS library takes any error in the thread's queue for the outcome of its next call.
  if (ERR_peek_error() != 0) ERR_clear_error();
  if (const int error = ngtcp2_conn_read_pkt(connection(), &path, &info, bytesOf(bytes), bytes.size(), stampOf(now))) {
    return fail(error);
  }
  if (other) followPath();
}

void QuicSession::followPath() {
  const ngtcp2_path known = path_.native();
  const ngtcp2_path& current = *ngtcp2_conn_get_path(connection());
  if (ngtcp2_path_eq(&current, &known) != 0) return;
  path_ = QuicPath(current);
  pathEvents_.add(QuicPathEvent::PeerMigrated(path_.local(), path_.remote()));
}

void QuicSession::handleExpiry(TimePoint now) {
  if (ending_) return;
  if (const int error = ngtcp2_conn_handle_expiry(connection(), stampOf(now))) fail(error);
}

// Datagrams go first, since they are of use only while they are fresh. Then streams fill the packet.
ngtcp2_ssize QuicSession::writePacket(ngtcp2_path* path, ngtcp2_pkt_info* info, std::span<uint8_t> into,
                                      ngtcp2_tstamp now) {
  while (!unsentDatagrams_.empty()) {
    const std::string_view bytes = unsentDatagrams_.front().readableView();
    int isTaken = 0;
    const ngtcp2_ssize size =
        ngtcp2_conn_write_datagram(connection(), path, info, into.data(), into.size(), &isTaken,
                                   NGTCP2_WRITE_DATAGRAM_FLAG_MORE, 0, bytesOf(bytes), bytes.size(), now);
    if (isTaken != 0) unsentDatagrams_.takeFront();
    if (size != NGTCP2_ERR_WRITE_MORE) return size;
  }
  while (QuicStream* stream = streams_.nextToSend()) {
    std::array<ngtcp2_vec, 8> pieces;
    const size_t count = stream->sendBuffer.describeUnsent(pieces);
    int64_t described = 0;
    for (const ngtcp2_vec& piece : std::span(pieces).first(count)) described += static_cast<int64_t>(piece.len);
    const bool isLast = stream->output == QuicStream::Output::kFinQueued && described == stream->sendBuffer.unsent();
    ngtcp2_ssize taken = -1;
    const ngtcp2_ssize size =
        ngtcp2_conn_writev_stream(connection(), path, info, into.data(), into.size(), &taken,
                                  NGTCP2_WRITE_STREAM_FLAG_MORE | (isLast ? NGTCP2_WRITE_STREAM_FLAG_FIN : 0),
                                  stream->id, pieces.data(), count, now);
    if (taken >= 0) streams_.noteSent(*stream, taken);
    if (size == NGTCP2_ERR_STREAM_SHUT_WR) {
      streams_.noteStopped(*stream);
    } else if (size != NGTCP2_ERR_WRITE_MORE) {
      return size;
    }
  }
  return ngtcp2_conn_write_pkt(connection(), path, info, into.data(), into.size(), now);
}

Ref<DatagramPacket> QuicSession::takePackets(int64_t most, TimePoint now) {
  if (ending_) return nullptr;
  // The buffer may wait for the socket, so a small answer must not hold one that is fit for a burst.
  const int64_t packetSize = options_.maxSendUdpPayloadSize;
  const int64_t waiting = streams_.unsentBytes() + std::ssize(unsentDatagrams_) * kDatagramRoom;
  const int64_t wanted = waiting + waiting / 16 + packetSize;
  ByteBuf packets = alloc_.buffer(static_cast<int32_t>(std::max(packetSize, std::min({wanted, most, kLargestBurst}))));
  const auto write = [](ngtcp2_conn*, ngtcp2_path* path, ngtcp2_pkt_info* info, uint8_t* into, size_t size,
                        ngtcp2_tstamp stamp, void* self) {
    return static_cast<QuicSession*>(self)->writePacket(path, info, {into, size}, stamp);
  };
  ngtcp2_path_storage to;
  ngtcp2_path_storage_zero(&to);
  ngtcp2_pkt_info info{};
  size_t segmentSize = 0;
  const std::span<std::byte> room = packets.writableSpan();
  const ngtcp2_ssize size =
      ngtcp2_conn_write_aggregate_pkt2(connection(), &to.path, &info, reinterpret_cast<uint8_t*>(room.data()),
                                       room.size(), &segmentSize, write, 0, stampOf(now));
  if (size < 0) fail(static_cast<int>(size));
  if (size <= 0) return nullptr;
  packets.writerIndex(static_cast<int32_t>(size));
  return addressed(std::move(packets), segmentSize, to.path, info.ecn);
}

Ref<DatagramPacket> QuicSession::addressed(ByteBuf packets, size_t segmentSize, const ngtcp2_path& path, uint8_t ecn) {
  std::optional<QuicPath> other;
  if (const ngtcp2_path usual = path_.native(); ngtcp2_path_eq(&path, &usual) == 0) other.emplace(path);
  const QuicPath& to = other ? *other : path_;
  const SocketAddress sender = options_.isServer ? to.local() : SocketAddress();
  const auto mark = static_cast<Ecn>(ecn & NGTCP2_ECN_MASK);
  if (std::cmp_less_equal(packets.readableBytes(), segmentSize)) {
    return make<DatagramPacket>(std::move(packets), to.remote(), sender, mark);
  }
  return make<SegmentedDatagramPacket>(std::move(packets), static_cast<int32_t>(segmentSize), to.remote(), sender,
                                       mark);
}

int64_t QuicSession::sendQuantum() const { return static_cast<int64_t>(ngtcp2_conn_get_send_quantum(connection())); }

void QuicSession::finishSending(TimePoint now) {
  if (ending_) return;
  ngtcp2_conn_update_pkt_tx_time(connection(), stampOf(now));
  // ngtcp2 goes back to the old path by itself if the new one has not answered.
  if (options_.isServer) followPath();
}

TimePoint QuicSession::expiry() {
  // The peer may take longer over its answer than the idle timeout is.
  ngtcp2_duration keepAlive = 0;
  if (peerParameters_ && streams_.awaitsAnswer()) {
    const auto [shorter, longer] = std::minmax(options_.maxIdleTimeout, peerParameters_->maxIdleTimeout);
    keepAlive = (shorter != Duration() ? shorter : longer).count() / 2;
  }
  if (std::exchange(keepAlive_, keepAlive) != keepAlive) {
    ngtcp2_conn_set_keep_alive_timeout(connection(), keepAlive != 0 ? keepAlive : UINT64_MAX);
  }
  const ngtcp2_tstamp stamp = ngtcp2_conn_get_expiry(connection());
  return stamp >= INT64_MAX ? TimePoint::max() : TimePoint(std::chrono::nanoseconds(stamp));
}

bool QuicSession::waitsForPacing() {
  return (!unsentDatagrams_.empty() || streams_.nextToSend() != nullptr) && ngtcp2_conn_get_cwnd_left(connection()) > 0;
}

bool QuicSession::hasUndelivered() const {
  readInfo();
  return !unsentDatagrams_.empty() || streams_.hasUndelivered(info_.bytes_in_flight > 0);
}

Duration QuicSession::probeTimeout() const { return std::chrono::nanoseconds(ngtcp2_conn_get_pto(connection())); }

void QuicSession::fail(int error) {
  const auto silently = [this](Throwable cause) { ending_ = QuicEnding{std::move(cause), std::nullopt}; };
  const uint8_t alert = ngtcp2_conn_get_tls_alert(connection());
  if (error == NGTCP2_ERR_DRAINING && gotStatelessReset_) {
    silently(QuicClosedChannelException("the peer no longer knows the connection"));
  } else if (error == NGTCP2_ERR_DRAINING) {
    const ngtcp2_ccerr& told = *ngtcp2_conn_get_ccerr(connection());
    silently(QuicClosedChannelException(
        QuicConnectionCloseEvent(told.type == NGTCP2_CCERR_TYPE_APPLICATION, static_cast<int64_t>(told.error_code),
                                 std::string(textOfBytes(told.reason, told.reasonlen)))));
  } else if (error == NGTCP2_ERR_HANDSHAKE_TIMEOUT || (error == NGTCP2_ERR_IDLE_CLOSE && !isEstablished())) {
    silently(SslHandshakeTimeoutException(fmt::format("the QUIC handshake with {} has timed out", path_.remote())));
  } else if (error == NGTCP2_ERR_IDLE_CLOSE) {
    silently(QuicTimeoutClosedChannelException("the connection's idle timeout has passed"));
  } else if (error == NGTCP2_ERR_RECV_VERSION_NEGOTIATION) {
    silently(ConnectException(fmt::format("{} does not speak our version of QUIC", path_.remote())));
  } else if (error == NGTCP2_ERR_DROP_CONN || error == NGTCP2_ERR_RETRY) {
    silently(QuicClosedChannelException("the peer's first packet starts no handshake"));
    ending_->needsRetry = error == NGTCP2_ERR_RETRY;
  } else {
    // OpenSSL also raises an alert when ngtcp2 refuses the peer's parameters, and ngtcp2's reason is the better one.
    const bool isOfTls = alert != 0 && (error == NGTCP2_ERR_CRYPTO || thrown_);
    const auto code =
        static_cast<int64_t>(isOfTls ? NGTCP2_CRYPTO_ERROR | alert : ngtcp2_err_infer_quic_transport_error_code(error));
    Throwable cause = thrown_;
    if (!cause && error == NGTCP2_ERR_CRYPTO) cause = tls_->takeFailure();
    if (!cause) cause = QuicException(ngtcp2_strerror(error), static_cast<QuicTransportError>(code));
    ending_ = QuicEnding{std::move(cause), QuicFarewell{false, code, ""}};
  }
  ERR_clear_error();
}

Ref<DatagramPacket> QuicSession::end(const std::optional<QuicFarewell>& farewell, TimePoint now) {
  Ref<DatagramPacket> last;
  if (farewell) {
    ngtcp2_ccerr error;
    (farewell->isOfApplication ? ngtcp2_ccerr_set_application_error : ngtcp2_ccerr_set_transport_error)(
        &error, farewell->error, bytesOf(farewell->reason), farewell->reason.size());
    std::array<uint8_t, NGTCP2_MAX_UDP_PAYLOAD_SIZE> packet;
    ngtcp2_path_storage to;
    ngtcp2_path_storage_zero(&to);
    ngtcp2_pkt_info info{};
    const ngtcp2_ssize size = ngtcp2_conn_write_connection_close(connection(), &to.path, &info, packet.data(),
                                                                 packet.size(), &error, stampOf(now));
    if (size > 0) last = addressed(Unpooled::copiedBuffer(textOfBytes(packet.data(), size)), size, to.path, info.ecn);
  }
  readInfo();
  tls_->detach();
  connection_.reset();
  streams_.detach();
  unsentDatagrams_.clear();
  log_.reset();
  return last;
}

std::shared_ptr<const SSLEngine> QuicSession::engine() const { return tls_; }

int64_t QuicSession::peerAllowedStreams(QuicStreamType type) const {
  if (hasEnded()) return 0;
  const bool isBidi = type == QuicStreamType::kBidirectional;
  return static_cast<int64_t>(
      (isBidi ? ngtcp2_conn_get_streams_bidi_left : ngtcp2_conn_get_streams_uni_left)(connection()));
}

int32_t QuicSession::maxDatagramLength() const {
  constexpr int64_t kFrameHeader = 3;
  if (options_.datagramSendQueueLength == 0 || !peerParameters_) return -1;
  return static_cast<int32_t>(std::min<int64_t>(kDatagramRoom, peerParameters_->maxDatagramFrameSize - kFrameHeader));
}

void QuicSession::readInfo() const {
  if (hasEnded()) return;
  ngtcp2_conn_get_conn_info(connection(), &info_);
  pathMtu_ = static_cast<int64_t>(ngtcp2_conn_get_path_max_tx_udp_payload_size(connection()));
}

QuicConnectionStats QuicSession::stats() const {
  readInfo();
  const auto count = [](uint64_t value) { return static_cast<int64_t>(value); };
  return {count(info_.pkt_recv),   count(info_.pkt_sent),   count(info_.pkt_lost),
          count(info_.bytes_recv), count(info_.bytes_sent), count(info_.bytes_lost)};
}

QuicConnectionPathStats QuicSession::pathStats() const {
  readInfo();
  return {path_.local(), path_.remote(), std::chrono::nanoseconds(info_.smoothed_rtt), static_cast<int64_t>(info_.cwnd),
          pathMtu_};
}

}  // namespace netty::internal
