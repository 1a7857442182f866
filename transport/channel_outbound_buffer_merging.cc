// How small writes are copied together, so that they share an entry, an iovec and a promise.
#include <algorithm>
#include <new>

#include "netty_cpp/transport/channel_outbound_buffer.h"
#include "netty_cpp/transport/internal/channel_future_state.h"
#include "netty_cpp/transport/internal/dispatcher.h"
#include "netty_cpp/transport/internal/in_place_write.h"

namespace netty {
namespace {

constexpr int32_t kMaxMergedBuffer = 64 * 1024;
constexpr int32_t kMinMergedBuffer = 256;
constexpr int32_t kMergedGrowth = 4;

}  // namespace

// Adds a write of `size` bytes to the last entry, and says where they go. Null, with nothing changed, if it cannot be
// merged. The caller fills them in and then calls addQueuedBytes(), and no user code runs before that.
[[gnu::always_inline]] inline std::byte* ChannelOutboundBuffer::claimMergedRoom(int32_t size,
                                                                                const ChannelPromise& promise) {
  if (firstUnflushed_ == nullptr || !isByteStream_ || size > internal::kMaxMergedWrite) return nullptr;
  Entry& entry = *last_;
  internal::ChannelFutureState& earlier = internal::stateOf(entry.promise);
  const bool isUnwatched = earlier.isUnwatched();
  if (!(isUnwatched || earlier.isVoid()) || internal::stateOf(promise).isProgressive()) return nullptr;
  ByteBuf* merged = internal::plainBufferOf(entry.msg);
  if (merged == nullptr) return nullptr;
  if (entry.newestWriteBytes < 0 || merged->writableBytes() < size) [[unlikely]] {
    if (!makeMergedRoom(entry, *merged, size)) return nullptr;
  }

  std::byte* room = merged->writableSpan().data();
  merged->writerIndex(merged->writerIndex() + size);
  entry.newestWriteBytes = size;
  entry.pendingSize += size + kEntryOverhead;
  // The newer promise stands for both. If that fails and nobody looks, it is logged as the earlier would have been.
  if (isUnwatched) {
    earlier.succeedUnshared();
    if (earlier.listensOnLoop()) entry.spare = std::move(entry.promise);
  } else {
    ++entry.earlierVoidWrites;
    if (internal::stateOf(promise).isVoid()) return room;  // One is as good as another.
  }
  entry.promise = promise;
  return room;
}

[[gnu::noinline]] bool ChannelOutboundBuffer::makeMergedRoom(Entry& entry, ByteBuf& bytes, int32_t size) {
  if (internal::stateOf(entry.promise).isProgressive()) return false;
  const bool isMerged = entry.newestWriteBytes >= 0;
  const int32_t held = bytes.readableBytes();
  if (isMerged ? held + size > kMaxMergedBuffer : held > internal::kMaxMergedWrite) return false;
  // Never onto the writer's own buffer, whose spare room may be somebody else's bytes.
  const int32_t grown = isMerged ? std::min(kMergedGrowth * bytes.capacity(), kMaxMergedBuffer) : kMinMergedBuffer;
  try {
    ByteBuf copy = channel_.alloc().buffer(std::max(grown, held + size));
    bytes = std::move(copy.writeBytes(bytes.readableSpan()));
  } catch (const std::bad_alloc&) {
    return false;  // The write can still be queued by itself. Failing it alone would leave a hole in the stream.
  }
  return true;
}

[[gnu::always_inline]] inline std::byte* AbstractUnsafe::claimMergedRoom(int32_t size, const ChannelPromise& promise) {
  if (outboundBuffer_.isClosed()) return nullptr;
  // A write that the limit refuses goes the long way, where that is dealt with.
  if (!writeLimit_.hasRoomFor(outboundBuffer_, size + ChannelOutboundBuffer::kEntryOverhead)) [[unlikely]]
    return nullptr;
  return outboundBuffer_.claimMergedRoom(size, promise);
}

bool AbstractUnsafe::tryMerge(Message& msg, const ChannelPromise& promise) {
  const ByteBuf* bytes = internal::plainBufferOf(msg);
  if (bytes == nullptr || !bytes->isValid()) return false;
  const int32_t size = bytes->readableBytes();
  std::byte* room = claimMergedRoom(size, promise);
  if (room == nullptr) return false;
  internal::copyBytes(bytes->readableSpan(), room);
  msg.reset();
  outboundBuffer_.addQueuedBytes(size + ChannelOutboundBuffer::kEntryOverhead);
  return true;
}

namespace internal {

std::byte* InPlaceWrite::claim(ChannelHandlerContext& ctx, int32_t size, const ChannelPromise& promise) {
  if (!Dispatcher::writesToTransport(ctx) || !isPendingOn(promise, ctx.channel())) return nullptr;
  return ctx.channel().unsafe().claimMergedRoom(size, promise);
}

}  // namespace internal
}  // namespace netty
