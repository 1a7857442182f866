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

[[gnu::always_inline]] inline std::byte* ChannelOutboundBuffer::addToLastEntry(int32_t size,
                                                                               const ChannelPromise& promise,
                                                                               const internal::WriteLimit& limit) {
  channel_.unsafe().assertOnLoop();
  if (isClosed() || firstUnflushed_ == nullptr || !mergesWrites_ || size > internal::kMaxMergedWrite) return nullptr;
  // A write that the limit refuses goes the long way, which fails it and closes the channel.
  if (!limit.hasRoomFor(*this, size + kEntryOverhead)) [[unlikely]]
    return nullptr;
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
  // The newer promise stands for both writes. If it fails and nobody looks, the failure is logged once all the same.
  if (isUnwatched) {
    earlier.succeedUnshared();
    if (earlier.listensOnLoop()) entry.spare = std::move(entry.promise);
  } else {
    ++entry.earlierVoidWrites;
    if (internal::stateOf(promise).isVoid()) return room;  // The void promise that the entry has will do.
  }
  entry.promise = promise;
  return room;
}

[[gnu::noinline]] bool ChannelOutboundBuffer::makeMergedRoom(Entry& entry, ByteBuf& bytes, int32_t size) {
  if (internal::stateOf(entry.promise).isProgressive()) return false;
  const bool isMerged = entry.newestWriteBytes >= 0;
  const int32_t held = bytes.readableBytes();
  if (isMerged ? held + size > kMaxMergedBuffer : held > internal::kMaxMergedWrite) return false;
  // Writes are never copied onto the writer's own buffer, whose spare room may hold somebody else's bytes.
  const int32_t grown = isMerged ? std::min(kMergedGrowth * bytes.capacity(), kMaxMergedBuffer) : kMinMergedBuffer;
  try {
    ByteBuf copy = channel_.alloc().buffer(std::max(grown, held + size));
    bytes = std::move(copy.writeBytes(bytes.readableSpan()));
  } catch (const std::bad_alloc&) {
    return false;  // The write can still be queued by itself. Failing it alone would leave a hole in the stream.
  }
  return true;
}

std::byte* ChannelOutboundBuffer::claimMergedRoom(int32_t size, const ChannelPromise& promise,
                                                  const internal::WriteLimit& limit) {
  return addToLastEntry(size, promise, limit);
}

bool ChannelOutboundBuffer::tryMerge(Message& msg, const ChannelPromise& promise, const internal::WriteLimit& limit) {
  const ByteBuf* bytes = internal::plainBufferOf(msg);
  if (bytes == nullptr || !bytes->isValid()) return false;
  const int32_t size = bytes->readableBytes();
  std::byte* room = addToLastEntry(size, promise, limit);
  if (room == nullptr) return false;
  internal::copyBytes(bytes->readableSpan(), room);
  msg.reset();
  commitMerged(size);
  return true;
}

namespace internal {

// This stands here, and is flattened, so that an encoder reaches the queue in one call.
[[gnu::flatten]] std::byte* InPlaceWrite::claim(ChannelHandlerContext& ctx, int32_t size,
                                                const ChannelPromise& promise) {
  if (!Dispatcher::writesToTransport(ctx) || !isPendingOn(promise, ctx.channel())) return nullptr;
  ChannelUnsafe& unsafe = ctx.channel().unsafe();
  return unsafe.pendingWrites().claimMergedRoom(size, promise, unsafe.writeLimit());
}

}  // namespace internal
}  // namespace netty
