// QuicStream, one stream as its session has it, and the buffer of what the stream sends. The stream outlives its
// channel until the peer has acknowledged everything. For the connection's loop.
#pragma once

#include <ngtcp2/ngtcp2.h>

#include <cstdint>
#include <optional>
#include <span>

#include "netty_cpp/buffer/byte_buf_allocator.h"
#include "netty_cpp/handler/codec/quic/quic_stream_channel.h"
#include "netty_cpp/util/internal/pooled_containers.h"

namespace netty::internal {

// ngtcp2 reads a stream's bytes again for each retransmission, so they stay where they are until they are acknowledged.
class QuicSendBuffer {
 public:
  // `expected` says how much is likely to come in all, these bytes included.
  void append(std::span<const std::byte> bytes, ByteBufAllocator& alloc, int64_t expected);
  // Describes the first unsent bytes, and gives how many of the pieces it has used.
  size_t describeUnsent(std::span<ngtcp2_vec> pieces);
  void noteSent(int64_t size) { unsent_ -= size; }
  void noteAcknowledged(int64_t size);
  // The bytes that have been sent stay, since ngtcp2 may still point at them.
  void giveUpUnsent() { unsent_ = 0; }
  void clear() {
    chunks_.clear();
    size_ = 0;
  }

  int64_t size() const { return size_; }
  int64_t unsent() const { return unsent_; }
  bool isEmpty() const { return chunks_.empty(); }

 private:
  PooledQueue<ByteBuf> chunks_;
  int64_t size_ = 0;
  int64_t unsent_ = 0;  // These are the last bytes of the last chunks.
};

struct QuicStream final : ReferenceCounted {
  enum class Output : uint8_t {
    kOpen,
    kFinQueued,
    kFinSent,
    kReset,    // We have reset it, or the stream has no output.
    kStopped,  // The peer has asked us to stop, or the connection has ended.
  };

  explicit QuicStream(int64_t id) : id(id) {}

  bool hasDataToSend() const {
    return output == Output::kFinQueued || (output == Output::kOpen && sendBuffer.unsent() > 0);
  }

  const int64_t id;
  Ref<Channel> channel;  // It is set from when the channel is made until it closes.
  PooledQueue<ByteBuf> input;
  QuicSendBuffer sendBuffer;
  std::optional<int64_t> resetCode;  // The peer's, unless its FIN came first.
  QuicStreamPriority priority;
  Output output = Output::kOpen;
  bool gotFin = false;
  bool wantsInput = true;
  bool isLocal = false;
  bool isClosedInQuic = false;  // ngtcp2 has forgotten the stream.
  bool isReleased = false;      // The stream's channel has closed, or there will never be one.
  // Each of these says that the stream stands in one of the queues of QuicStreams.
  bool hasNews = false;
  bool isReady = false;
  bool awaitsRoom = false;
};

}  // namespace netty::internal
