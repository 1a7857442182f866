#include "netty_cpp/transport/write_limit.h"

#include <algorithm>

#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/util/format.h"

namespace netty::internal {

bool WriteLimit::admitsStart(const ChannelOutboundBuffer& queue, const Message& msg, const ChannelPromise& promise) {
  if (!isDefault_) return true;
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
  userBytes_ = kDefaultBytes;  // From now on every queue asks, and refuses.
  refuse(promise, pending + ChannelOutboundBuffer::pendingSizeOf(msg), limit);
  return false;
}

bool WriteLimit::admitsUnderUserLimit(const ChannelOutboundBuffer& queue, const Message& msg,
                                      const ChannelPromise& promise) {
  const int64_t size = ChannelOutboundBuffer::pendingSizeOf(msg);
  if (hasRoomFor(queue, size)) return true;
  refuse(promise, queue.totalPendingWriteBytes() + size, userBytes_);
  return false;
}

void WriteLimit::refuse(const ChannelPromise& promise, int64_t total, int64_t limit) {
  // From another thread the close is only queued, and no write may slip through before it, or the stream has a hole.
  if (overflowed_.exchange(true)) {
    return refuseLateWrite(promise, ClosedChannelException("the channel is closed: too much was queued"));
  }
  const ChannelPromise kept = promise;  // A listener of the close may destroy the original.
  kept.channel().unsafe().closeForcibly(kept.channel().voidPromise());
  kept.tryFailure(WriteBufferOverflowException(fmt::format(
      "{} bytes would wait to be written, over the limit of {} (MAX_PENDING_WRITE_BYTES), so the channel is closed",
      total, limit)));
}

}  // namespace netty::internal
