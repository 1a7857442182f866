// The queue. The count of pending bytes, and the merging of small writes, have files of their own.
#include "netty_cpp/transport/channel_outbound_buffer.h"

#include <memory>
#include <vector>

#include "netty_cpp/buffer/composite_byte_buf.h"
#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/internal/channel_future_state.h"

namespace netty {
namespace {

// Skips up to `count` bytes of the buffer, and gives how many it had.
template <class Buffer>
int32_t consume(Buffer& buffer, int64_t count) {
  const int32_t readable = buffer.readableBytes();
  if (readable > count) buffer.skipBytes(static_cast<int32_t>(count));
  return readable;
}

}  // namespace

[[gnu::hot]] void ChannelOutboundBuffer::addMessage(Message&& msg, const ChannelPromise& promise) {
  channel_.unsafe().assertOnLoop();
  const ByteBuf* bytes = internal::plainBufferOf(msg);
  const int64_t size = bytes != nullptr ? int64_t{bytes->readableBytes()} + kEntryOverhead : pendingSizeOf(msg);
  auto* entry = new Entry(std::move(msg), promise, size);
  (last_ != nullptr ? last_->next : first_) = entry;
  last_ = entry;
  if (firstUnflushed_ == nullptr) firstUnflushed_ = entry;
  // Counting comes last, since it may fire channelWritabilityChanged(), whose writes must follow this one.
  addQueuedBytes(size);
}

[[gnu::hot]] void ChannelOutboundBuffer::addFlush() {
  channel_.unsafe().assertOnLoop();
  bool anyCancelled = false;
  for (Entry* entry = firstUnflushed_; entry != nullptr; entry = entry->next) {
    internal::ChannelFutureState& state = internal::stateOf(entry->promise);
    // A progress listener is handed the future, so it could cancel one that nobody has now.
    if (!state.isUnwatched() || state.isProgressive()) anyCancelled |= !state.setUncancellable();
  }
  if (anyCancelled) [[unlikely]]
    return dropCancelledWrites();
  firstUnflushed_ = nullptr;
}

// Drops the unflushed writes that were cancelled, and flushes the rest. The writes of an earlier flush stay even if
// their promises were failed with a cancellation, since they may be half sent or in the kernel's hands.
void ChannelOutboundBuffer::dropCancelledWrites() {
  std::vector<std::unique_ptr<Entry>> dropped;  // Their messages' destructors run once the list is whole again.
  int64_t released = 0;
  last_ = nullptr;
  Entry** link = &first_;
  for (; *link != firstUnflushed_; link = &last_->next) last_ = *link;
  firstUnflushed_ = nullptr;
  while (Entry* entry = *link) {
    if (entry->promise.isCancelled()) {
      if (entry->newestWriteBytes < 0) {
        released += entry->pendingSize;
        *link = entry->next;
        dropped.emplace_back(entry);
        continue;
      }
      // Of the writes that were merged into this entry, only the newest could be cancelled.
      ByteBuf& merged = *entry->msg.as<ByteBuf>();
      merged.writerIndex(merged.writerIndex() - entry->newestWriteBytes);
      entry->pendingSize -= entry->newestWriteBytes + kEntryOverhead;
      released += entry->newestWriteBytes + kEntryOverhead;
      entry->promise = channel_.newPromise();
    }
    last_ = entry;
    link = &entry->next;
  }
  addQueuedBytes(-released);
}

void ChannelOutboundBuffer::remove() {
  if (!isEmpty()) removeFirst({});
}

void ChannelOutboundBuffer::remove(const Throwable& cause) {
  if (!isEmpty()) removeFirst(cause);
}

ChannelPromise ChannelOutboundBuffer::removeAndTakePromise() {
  if (isEmpty()) return {};
  ChannelPromise promise = std::exchange(first_->promise, channel_.newPromise());
  removeFirst({});
  return promise;
}

[[gnu::hot]] void ChannelOutboundBuffer::removeFirst(const Throwable& cause, int64_t lastBytes) {
  channel_.unsafe().assertOnLoop();
  const std::unique_ptr<Entry> entry(first_);
  first_ = entry->next;
  if (firstUnflushed_ == entry.get()) firstUnflushed_ = first_;
  if (first_ == nullptr) last_ = nullptr;
  entry->msg.reset();
  if (!cause) [[likely]] {
    madeProgress_ = true;
    internal::ChannelFutureState& state = internal::stateOf(entry->promise);
    if (state.isProgressive()) [[unlikely]]
      ChannelProgressivePromise::of(entry->promise).advance(lastBytes, 0);
    if (state.isUnwatched()) {
      state.succeedUnshared();
    } else {
      state.succeedOwned();
    }
  } else {
    for (int32_t i = 0; i < entry->earlierVoidWrites; ++i) channel_.voidPromise().tryFailure(cause);
    entry->promise.tryFailure(cause);
  }
  if (cause && isClosed()) [[unlikely]] {
    countQueuedBytes(-entry->pendingSize);  // Closing fires no change.
  } else {
    addQueuedBytes(-entry->pendingSize);
  }
}

void ChannelOutboundBuffer::progress(int64_t sent, int64_t left) {
  channel_.unsafe().assertOnLoop();
  if (left == 0) return removeFirst({}, sent);
  if (sent > 0) madeProgress_ = true;
  if (const auto promise = ChannelProgressivePromise::of(first_->promise); promise && sent > 0)
    promise.advance(sent, left);
}

[[gnu::hot]] void ChannelOutboundBuffer::removeBytes(int64_t count) {
  channel_.unsafe().assertOnLoop();
  // A listener that closes the channel empties the queue, which ends this loop.
  while (Message* msg = current()) {
    if (!msg->is<ByteBuf>()) return;
    ByteBuf* plain = internal::plainBufferOf(*msg);
    const int32_t readable = plain != nullptr ? consume(*plain, count) : consume(*msg->as<CompositeByteBuf>(), count);
    if (readable > count) return progress(count, readable - count);
    count -= readable;
    removeFirst({}, readable);
  }
}

void ChannelOutboundBuffer::failFlushed(const Throwable& cause) {
  while (!isEmpty()) removeFirst(cause);
}

void ChannelOutboundBuffer::failAll(const Throwable& flushedCause, const Throwable& unflushedCause) {
  failFlushed(flushedCause);
  while (hasMessages()) removeFirst(unflushedCause);
}

}  // namespace netty
