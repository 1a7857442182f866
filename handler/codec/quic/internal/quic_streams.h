// QuicStreams holds the streams of one session. It gathers their input and gives the peer credit as that is taken,
// takes as much output as the peer's credit covers, and chooses the stream that sends next. It runs no user code: a
// stream that has changed waits in a queue of news. Once the session has ended, only the input is left. For the loop.
#pragma once

#include <map>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "netty_cpp/handler/codec/quic/internal/quic_stream.h"

namespace netty::internal {

class QuicStreams {
 public:
  void attach(ngtcp2_conn* connection, ByteBufAllocator& alloc);
  // Call this once the connection has been deleted.
  void detach();

  // For channels. open() throws QuicException if the peer allows no more streams.
  Ref<QuicStream> open(QuicStreamType type);
  Ref<QuicStream> nextNews();
  bool hasNews() const { return !news_.empty(); }
  // In the order of their ids.
  std::vector<Ref<QuicStream>> withChannels() const;
  // The stream must have some.
  ByteBuf takeInput(QuicStream& stream);
  void dropInput(QuicStream& stream);
  void stopInput(QuicStream& stream, int64_t error);
  // Takes some of the bytes, and gives how many. If that is not all, the stream gets news when there is room again.
  int32_t queue(QuicStream& stream, std::span<const std::byte> bytes, int64_t expected);
  void queueFin(QuicStream& stream);
  void resetOutput(QuicStream& stream, int64_t error);
  void release(QuicStream& stream);

  // For ngtcp2's callbacks.
  void peerOpened(int64_t id);
  void dataArrived(QuicStream& stream, std::string_view bytes, bool isLast);
  void peerReset(QuicStream& stream, int64_t error);
  void acknowledged(QuicStream& stream, int64_t size);
  void closed(QuicStream& stream);
  // ngtcp2 has closed a stream that peerReset() has let go of.
  void orphanClosed() { --orphans_; }

  // For the writing of packets. Null if no stream has anything to send.
  QuicStream* nextToSend();
  // Only for the stream that nextToSend() has just given.
  void noteSent(QuicStream& stream, int64_t size);
  void noteStopped(QuicStream& stream);
  // Call this after packets have come or gone.
  void wakeWriters();

  // Whether we have opened a stream in both directions, whose channel is open.
  bool awaitsAnswer() const { return ownBidirectional_ > 0; }
  // Whether the peer has yet to acknowledge some stream's data, or perhaps its FIN.
  bool hasUndelivered(bool hasPacketsInFlight) const;
  int64_t unsentBytes() const { return unsent_; }
  int64_t acknowledgedBytes() const { return acknowledged_; }

 private:
  QuicStream& add(int64_t id);
  void addNews(QuicStream& stream);
  void makeReady(QuicStream& stream);
  void endOutput(QuicStream& stream, QuicStream::Output how);
  int64_t roomOf(const QuicStream& stream) const;
  bool hasPeerStopped(const QuicStream& stream) const;
  void forgetIfDone(QuicStream& stream);

  ngtcp2_conn* connection_ = nullptr;
  ByteBufAllocator* alloc_ = nullptr;
  absl::flat_hash_map<int64_t, Ref<QuicStream>> streams_;
  PooledQueue<Ref<QuicStream>> news_;
  PooledQueue<Ref<QuicStream>> awaitingRoom_;
  std::map<uint8_t, PooledQueue<Ref<QuicStream>>> ready_;  // By urgency.
  PooledQueue<Ref<QuicStream>>* sending_ = nullptr;        // The queue of the stream that nextToSend() gave.
  int64_t unsent_ = 0;
  int64_t held_ = 0;  // In all send buffers.
  int64_t acknowledged_ = 0;
  int32_t orphans_ = 0;
  int32_t ownBidirectional_ = 0;
};

}  // namespace netty::internal
