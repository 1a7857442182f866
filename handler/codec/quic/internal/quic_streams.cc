#include "netty_cpp/handler/codec/quic/internal/quic_streams.h"

#include <algorithm>

#include "absl/cleanup/cleanup.h"

namespace netty::internal {
namespace {

using Output = QuicStream::Output;

// A stream takes this much ahead of what has been sent, and asks for more when half of it is left.
constexpr int64_t kMostUnsent = 64 * 1024;
// A peer that leaves an early packet unacknowledged keeps all the later bytes of its stream here.
constexpr int64_t kMostHeld = 16 << 20;
// Past this many, a peer loses the credit for such a stream. See peerReset().
constexpr int32_t kMostOrphans = 1024;
constexpr int32_t kLargestInputPiece = 64 * 1024;

bool isBidirectional(const QuicStream& stream) { return ngtcp2_is_bidi_stream(stream.id) != 0; }

// The calls that this is used for fail only for lack of memory.
void checkMemory(int result) {
  if (result == NGTCP2_ERR_NOMEM) throw std::bad_alloc();
}

}  // namespace

void QuicStreams::attach(ngtcp2_conn* connection, ByteBufAllocator& alloc) {
  connection_ = connection;
  alloc_ = &alloc;
}

void QuicStreams::detach() {
  connection_ = nullptr;
  ready_.clear();
  awaitingRoom_.clear();
  absl::erase_if(streams_, [](const auto& entry) { return entry.second->isReleased; });
  for (const auto& [id, stream] : streams_) {
    stream->isClosedInQuic = true;
    stream->sendBuffer.giveUpUnsent();
    stream->sendBuffer.clear();
  }
}

QuicStream& QuicStreams::add(int64_t id) {
  QuicStream& stream = *(streams_[id] = make<QuicStream>(id));
  ngtcp2_conn_set_stream_user_data(connection_, id, &stream);
  return stream;
}

Ref<QuicStream> QuicStreams::open(QuicStreamType type) {
  if (connection_ == nullptr) throw ClosedChannelException("the connection is closed");
  const bool isBidi = type == QuicStreamType::kBidirectional;
  int64_t id = 0;
  const int error = (isBidi ? ngtcp2_conn_open_bidi_stream : ngtcp2_conn_open_uni_stream)(connection_, &id, nullptr);
  checkMemory(error);
  if (error != 0) throw QuicException("the peer allows no more streams for now", QuicTransportError::kStreamLimitError);
  QuicStream& stream = add(id);
  stream.isLocal = true;
  stream.wantsInput = isBidi;
  if (isBidi) ++ownBidirectional_;
  return stream;
}

void QuicStreams::peerOpened(int64_t id) {
  QuicStream& stream = add(id);
  if (!isBidirectional(stream)) stream.output = Output::kReset;
  addNews(stream);
}

void QuicStreams::addNews(QuicStream& stream) {
  if (!stream.isReleased && !std::exchange(stream.hasNews, true)) news_.add(stream);
}

Ref<QuicStream> QuicStreams::nextNews() {
  while (!news_.empty()) {
    Ref<QuicStream> stream = news_.takeFront();
    stream->hasNews = false;
    if (!stream->isReleased) return stream;
  }
  return nullptr;
}

std::vector<Ref<QuicStream>> QuicStreams::withChannels() const {
  std::vector<Ref<QuicStream>> found;
  for (const auto& [id, stream] : streams_) {
    if (stream->channel) found.push_back(stream);
  }
  std::ranges::sort(found, {}, [](const Ref<QuicStream>& stream) { return stream->id; });
  return found;
}

// The frames of a read, and all that wait to be read, are copied together. So tiny frames hold little memory.
void QuicStreams::dataArrived(QuicStream& stream, std::string_view bytes, bool isLast) {
  if (!stream.wantsInput) return ngtcp2_conn_extend_max_offset(connection_, bytes.size());
  const auto size = static_cast<int32_t>(bytes.size());
  if (size > 0 && (stream.input.empty() || stream.input.back().readableBytes() + size > kLargestInputPiece)) {
    // A frame that fills its packet is seldom the last, and growing the buffer step by step would copy it often.
    constexpr int32_t kFullFrame = 1000;
    stream.input.add(alloc_->buffer(isLast || size < kFullFrame ? size : std::max(size, kLargestInputPiece / 4)));
  }
  if (size > 0) stream.input.back().writeBytes(bytes);
  stream.gotFin = isLast;
  addNews(stream);
}

void QuicStreams::peerReset(QuicStream& stream, int64_t error) {
  if (stream.gotFin || !stream.wantsInput) return;
  stream.resetCode = error;
  dropInput(stream);
  addNews(stream);
  // ngtcp2 1.22 never closes a unidirectional stream whose first frame is its reset, and keeps its record of it.
  if (isBidirectional(stream) || orphans_ >= kMostOrphans) return;
  ++orphans_;
  ngtcp2_conn_set_stream_user_data(connection_, stream.id, nullptr);
  closed(stream);
}

ByteBuf QuicStreams::takeInput(QuicStream& stream) {
  ByteBuf bytes = stream.input.takeFront();
  if (connection_ == nullptr) return bytes;
  ngtcp2_conn_extend_max_offset(connection_, bytes.readableBytes());
  if (!stream.gotFin) checkMemory(ngtcp2_conn_extend_max_stream_offset(connection_, stream.id, bytes.readableBytes()));
  return bytes;
}

void QuicStreams::dropInput(QuicStream& stream) {
  stream.wantsInput = false;
  while (!stream.input.empty()) {
    const int32_t size = stream.input.takeFront().readableBytes();
    if (connection_ != nullptr) ngtcp2_conn_extend_max_offset(connection_, size);
  }
}

void QuicStreams::stopInput(QuicStream& stream, int64_t error) {
  dropInput(stream);
  if (stream.isClosedInQuic || stream.gotFin || (stream.isLocal && !isBidirectional(stream))) return;
  checkMemory(ngtcp2_conn_shutdown_stream_read(connection_, 0, stream.id, error));
}

// Whatever is taken can be sent without another word from the peer's application. So a peer that stops reading holds
// nothing here once the stream's channel has closed.
int64_t QuicStreams::roomOf(const QuicStream& stream) const {
  if (stream.isClosedInQuic || stream.output != Output::kOpen) return 0;
  const auto ofStream = static_cast<int64_t>(ngtcp2_conn_get_max_stream_data_left(connection_, stream.id));
  const auto ofConnection = static_cast<int64_t>(ngtcp2_conn_get_max_data_left(connection_));
  const int64_t ownRoom = std::min(ofStream, kMostUnsent) - stream.sendBuffer.unsent();
  return std::max<int64_t>(0, std::min({ownRoom, ofConnection - unsent_, kMostHeld - held_}));
}

int32_t QuicStreams::queue(QuicStream& stream, std::span<const std::byte> bytes, int64_t expected) {
  const auto size = static_cast<int32_t>(std::min<int64_t>(std::ssize(bytes), roomOf(stream)));
  if (size > 0) {
    const int64_t before = stream.sendBuffer.unsent();
    // If the allocator throws half way, the count must still cover what has been appended.
    const absl::Cleanup count = [&] {
      unsent_ += stream.sendBuffer.unsent() - before;
      held_ += stream.sendBuffer.unsent() - before;
    };
    stream.sendBuffer.append(bytes.first(size), *alloc_, expected);
    makeReady(stream);
  }
  if (size < std::ssize(bytes) && connection_ != nullptr && !std::exchange(stream.awaitsRoom, true)) {
    awaitingRoom_.add(stream);
  }
  return size;
}

void QuicStreams::queueFin(QuicStream& stream) {
  if (stream.isClosedInQuic || stream.output != Output::kOpen) return;
  stream.output = Output::kFinQueued;
  makeReady(stream);
}

void QuicStreams::makeReady(QuicStream& stream) {
  if (!std::exchange(stream.isReady, true)) ready_[stream.priority.urgency].add(stream);
}

void QuicStreams::endOutput(QuicStream& stream, Output how) {
  stream.output = how;
  unsent_ -= stream.sendBuffer.unsent();
  stream.sendBuffer.giveUpUnsent();
}

void QuicStreams::resetOutput(QuicStream& stream, int64_t error) {
  if (stream.isClosedInQuic || stream.output >= Output::kReset) return;
  endOutput(stream, Output::kReset);
  checkMemory(ngtcp2_conn_shutdown_stream_write(connection_, 0, stream.id, error));
}

QuicStream* QuicStreams::nextToSend() {
  for (auto& [urgency, queue] : ready_) {
    while (!queue.empty() && !queue.front()->hasDataToSend()) queue.takeFront()->isReady = false;
    if (queue.empty()) continue;
    sending_ = &queue;
    return queue.front().get();
  }
  return nullptr;
}

void QuicStreams::noteSent(QuicStream& stream, int64_t size) {
  stream.sendBuffer.noteSent(size);
  unsent_ -= size;
  if (stream.output == Output::kFinQueued && stream.sendBuffer.unsent() == 0) stream.output = Output::kFinSent;
  if (stream.hasDataToSend() && stream.priority.incremental && sending_->size() > 1)
    sending_->add(sending_->takeFront());
}

void QuicStreams::noteStopped(QuicStream& stream) {
  endOutput(stream, Output::kStopped);
  addNews(stream);
}

// ngtcp2 answers STOP_SENDING by itself, and tells of it only by refusing a write. It refuses this write in any case,
// for its length, so nothing is sent.
bool QuicStreams::hasPeerStopped(const QuicStream& stream) const {
  const ngtcp2_vec tooLong{nullptr, SIZE_MAX};
  return ngtcp2_conn_writev_stream(connection_, nullptr, nullptr, nullptr, 0, nullptr, 0, stream.id, &tooLong, 1, 0) ==
         NGTCP2_ERR_STREAM_SHUT_WR;
}

void QuicStreams::wakeWriters() {
  // The streams start in another order each time, since the first may take all of the connection's credit.
  if (awaitingRoom_.size() > 1) awaitingRoom_.add(awaitingRoom_.takeFront());
  for (size_t left = awaitingRoom_.size(); left > 0; --left) {
    Ref<QuicStream> stream = awaitingRoom_.takeFront();
    const bool isWanted = stream->output == Output::kOpen && !stream->isReleased;
    if (isWanted && stream->sendBuffer.unsent() == 0 && hasPeerStopped(*stream)) {
      noteStopped(*stream);
    } else if (isWanted && (stream->sendBuffer.unsent() > kMostUnsent / 2 || roomOf(*stream) == 0)) {
      awaitingRoom_.add(std::move(stream));
      continue;
    }
    stream->awaitsRoom = false;
    addNews(*stream);
  }
}

void QuicStreams::acknowledged(QuicStream& stream, int64_t size) {
  held_ -= stream.sendBuffer.size();
  stream.sendBuffer.noteAcknowledged(size);
  held_ += stream.sendBuffer.size();
  acknowledged_ += size;
}

void QuicStreams::closed(QuicStream& stream) {
  stream.isClosedInQuic = true;
  if (stream.output < Output::kFinSent) noteStopped(stream);
  held_ -= stream.sendBuffer.size();
  stream.sendBuffer.clear();
  forgetIfDone(stream);
}

void QuicStreams::release(QuicStream& stream) {
  if (std::exchange(stream.isReleased, true)) return;
  dropInput(stream);
  if (stream.isLocal && isBidirectional(stream)) --ownBidirectional_;
  stream.channel = nullptr;
  forgetIfDone(stream);
}

// The peer may open another stream only now, so it cannot pile up channels that have yet to read.
void QuicStreams::forgetIfDone(QuicStream& stream) {
  if (!stream.isReleased || !stream.isClosedInQuic) return;
  if (connection_ != nullptr && !stream.isLocal) {
    (isBidirectional(stream) ? ngtcp2_conn_extend_max_streams_bidi : ngtcp2_conn_extend_max_streams_uni)(connection_,
                                                                                                         1);
  }
  streams_.erase(int64_t{stream.id});
}

bool QuicStreams::hasUndelivered(bool hasPacketsInFlight) const {
  return std::ranges::any_of(streams_, [hasPacketsInFlight](const auto& entry) {
    const QuicStream& stream = *entry.second;
    if (stream.isClosedInQuic || stream.output >= Output::kReset) return false;
    // ngtcp2 does not say when a FIN has been acknowledged, but then nothing need be in flight.
    return !stream.sendBuffer.isEmpty() || stream.output == Output::kFinQueued ||
           (stream.output == Output::kFinSent && hasPacketsInFlight);
  });
}

}  // namespace netty::internal
