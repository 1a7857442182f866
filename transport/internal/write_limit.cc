#include "netty_cpp/transport/internal/write_limit.h"

#include <algorithm>
#include <cstdlib>

#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/util/format.h"

namespace netty::internal {

int64_t WriteLimit::get() const noexcept {
  const int64_t bytes = bytes_;
  if (bytes == kUnset) return kDefaultBytes;
  return bytes == kLifted ? 0 : std::abs(bytes);
}

void WriteLimit::set(int64_t bytes) noexcept {
  int64_t before = bytes_;
  while (before >= 0 && !bytes_.compare_exchange_weak(before, bytes == 0 ? kLifted : bytes)) {
  }
}

bool WriteLimit::admitsStart(const ChannelOutboundBuffer& queue, const Message& msg, const ChannelPromise& promise) {
  if (bytes_ != kUnset) return true;
  int64_t limit = kDefaultBytes;
  if (const Ref<Channel> head = queue.headOfFamily()) {
    const int64_t headsLimit = head->config().getMaxPendingWriteBytes();
    if (headsLimit == 0) return true;
    limit = std::max(limit, headsLimit);
  }
  const int64_t pending = queue.pendingBytesOfFamily();
  if (pending < limit) return true;
  // An empty buffer is how a writer learns that the large message before it has been sent.
  if (msg.is<ByteBuf>() && ChannelOutboundBuffer::knownSizeOf(msg) == 0) return true;
  refuse(promise, pending + ChannelOutboundBuffer::pendingSizeOf(msg), limit);
  return false;
}

bool WriteLimit::admitsUnderStrictLimit(const ChannelOutboundBuffer& queue, const Message& msg,
                                        const ChannelPromise& promise) {
  const int64_t size = ChannelOutboundBuffer::pendingSizeOf(msg);
  if (hasRoomFor(queue, size)) return true;
  refuse(promise, queue.totalPendingWriteBytes() + size, std::abs(bytes_));
  return false;
}

void WriteLimit::refuse(const ChannelPromise& promise, int64_t total, int64_t limit) {
  // From another thread the close is only queued, and no write may slip through before it, or the stream has a hole.
  if (bytes_.exchange(-limit) < 0) {
    return refuseLateWrite(promise, ClosedChannelException("the channel is closed: too much was queued"));
  }
  const ChannelPromise kept = promise;  // A listener of the close may destroy the original.
  kept.channel().unsafe().closeForcibly(kept.channel().voidPromise());
  kept.tryFailure(WriteBufferOverflowException(fmt::format(
      "{} bytes would wait to be written, over the limit of {} (MAX_PENDING_WRITE_BYTES), so the channel is closed",
      total, limit)));
}

}  // namespace netty::internal
