// ChannelOutboundBuffer, a channel's queue of writes and the count that decides whether it is writable. For transports.
//
//   first -> ... flushed ... -> firstUnflushed -> ... -> last
//
// On a byte stream, a small write is copied onto the end of the one before if nobody can see that one's outcome, so one
// entry may stand for many writes. Only the loop may use the queue; the counts are for any thread. Whatever completes
// a promise or changes the count runs user code, which may write, flush or close.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "netty_cpp/transport/channel_future.h"
#include "netty_cpp/transport/message.h"
#include "netty_cpp/transport/write_buffer_water_mark.h"
#include "netty_cpp/util/internal/object_pool.h"

namespace netty {
namespace internal {

class WriteLimit;

}  // namespace internal

class ChannelOutboundBuffer {
 public:
  // What each write is charged on top of its bytes.
  static constexpr int32_t kEntryOverhead = 96;

  explicit ChannelOutboundBuffer(Channel& channel) : channel_(channel) {}
  ChannelOutboundBuffer(const ChannelOutboundBuffer&) = delete;
  ~ChannelOutboundBuffer();

  // What a message counts against the water marks, overhead included.
  static int64_t pendingSizeOf(const Message& msg);
  // The bytes of a buffer, of a holder's content or of a string.
  static std::optional<int64_t> knownSizeOf(const Message& msg);

  // Whether there is no flushed message.
  bool isEmpty() const noexcept { return first_ == firstUnflushed_; }
  // The first flushed message, or null. It may be moved from just before remove().
  Message* current() noexcept { return isEmpty() ? nullptr : &first_->msg; }
  bool hasOneFlushedMessage() const noexcept { return !isEmpty() && first_->next == firstUnflushed_; }
  // Calls `visitor(Message&)` for each flushed message until it returns false. It must not run user code.
  template <class Visitor>
  void forEachFlushedMessage(Visitor visitor) {
    for (Entry* entry = first_; entry != firstUnflushed_ && visitor(entry->msg);) entry = entry->next;
  }

  // Removes current(), and lets its promise succeed or fail.
  void remove();
  void remove(const Throwable& cause);
  // Removes current(), and leaves its promise to the caller, for a transport that goes on sending after its close.
  ChannelPromise removeAndTakePromise();
  // Reports that `sent` more bytes of current() have gone, and removes it if none are `left`.
  void progress(int64_t sent, int64_t left);
  // Consumes this many bytes of the buffers at the front, and removes those that have no more.
  void removeBytes(int64_t count);

  int64_t totalPendingWriteBytes() const noexcept {
    return queuedBytes_.load(std::memory_order_relaxed) + foreignBytes_.load(std::memory_order_relaxed);
  }
  // A connection and its streams are a family, which shares one default limit. Any other channel is on its own.
  Ref<Channel> headOfFamily() const;
  int64_t pendingBytesOfFamily() const noexcept {
    const Family* shared = family();
    if (shared == nullptr) return totalPendingWriteBytes();
    return shared->head.totalPendingWriteBytes() + shared->queuedBytes.load(std::memory_order_relaxed) +
           shared->foreignBytes.load(std::memory_order_relaxed);
  }
  // Whether the transport has sent anything since the last call. For the loop.
  bool takeProgress() noexcept {
    const bool made = madeProgress_;
    madeProgress_ = false;
    return made;
  }

  bool isWritable() const noexcept { return unwritable_.load(std::memory_order_relaxed) == 0; }
  int64_t bytesBeforeUnwritable() const;
  int64_t bytesBeforeWritable() const;

  // 31 switches, numbered from 1, with which a handler can make the channel unwritable for a reason of its own.
  bool getUserDefinedWritability(int32_t index) const;
  void setUserDefinedWritability(int32_t index, bool writable);
  bool isUserDefinedWritable() const noexcept { return unwritable_.load(std::memory_order_relaxed) <= 1; }

  // The rest is for the channel's Unsafe and its parts. A transport has no use for it.
  enum class Notify : uint8_t { kNow, kLater };

  Channel& channel() const noexcept { return channel_; }
  void addMessage(Message&& msg, const ChannelPromise& promise);
  void addFlush();
  bool hasMessages() const noexcept { return first_ != nullptr; }
  bool hasUnflushed() const noexcept { return firstUnflushed_ != nullptr; }
  void failFlushed(const Throwable& cause);
  void failAll(const Throwable& flushedCause, const Throwable& unflushedCause);
  bool isClosed() const noexcept { return closed_.load(std::memory_order_relaxed); }
  void refuseWrites() noexcept { closed_.store(true, std::memory_order_relaxed); }

  // For the constructor of a child, on its parent's loop.
  void joinFamilyOf(ChannelOutboundBuffer& parent);

  // Merging, which docs/architecture.md explains.
  void allowMerging() noexcept { mergesWrites_ = true; }
  // Copies a small buffer onto the end of the last unflushed write, and resets `msg`. False if that is not possible.
  bool tryMerge(Message& msg, const ChannelPromise& promise, const internal::WriteLimit& limit);
  // Adds a write of `size` bytes to the last unflushed one, and says where the bytes go. Null, with nothing changed, if
  // that is not possible. The caller fills the room and then calls commitMerged(), and runs no user code in between.
  std::byte* claimMergedRoom(int32_t size, const ChannelPromise& promise, const internal::WriteLimit& limit);
  void commitMerged(int32_t size) { addQueuedBytes(size + kEntryOverhead); }
  // The promise of a merged write that nobody was watching, made pending again for the next write. It may be null.
  ChannelPromise takeSparePromise() noexcept {
    if (last_ == nullptr || !last_->spare) return {};
    last_->spare.state()->reviveUnshared();
    return std::move(last_->spare);
  }

  // The counts. Any thread may call these.
  WriteBufferWaterMark waterMark() const noexcept { return waterMark_.load(std::memory_order_relaxed); }
  void setWaterMark(WriteBufferWaterMark waterMark) noexcept { waterMark_ = waterMark; }
  void addForeignBytes(int64_t size, Notify notify);

 private:
  struct Entry : internal::Pooled {
    // Without a constructor an entry would be zeroed first, which is slow.
    Entry(Message&& msg, ChannelPromise promise, int64_t pendingSize)
        : msg(std::move(msg)), promise(std::move(promise)), pendingSize(pendingSize) {}

    Entry* next = nullptr;
    Message msg;
    ChannelPromise promise;  // The promise of the newest write in the entry.
    int64_t pendingSize;
    int32_t newestWriteBytes = -1;  // Negative unless `msg` is a buffer that writes were copied into.
    int32_t earlierVoidWrites = 0;
    ChannelPromise spare;  // An earlier write's promise, which the next write can use again.
  };

  // The head owns it, and each child owns the head's channel. The counts are those of the children, which share a loop.
  struct Family {
    ChannelOutboundBuffer& head;
    std::atomic<int64_t> queuedBytes = 0;
    std::atomic<int64_t> foreignBytes = 0;
  };

  std::byte* addToLastEntry(int32_t size, const ChannelPromise& promise, const internal::WriteLimit& limit);
  bool makeMergedRoom(Entry& entry, ByteBuf& bytes, int32_t size);
  void dropCancelledWrites();
  void removeFirst(const Throwable& cause, int64_t lastBytes = 0);

  void addQueuedBytes(int64_t size) {
    countQueuedBytes(size);
    const bool mayChange = size > 0 ? totalPendingWriteBytes() > waterMark().high() : !isWritable();
    if (mayChange) [[unlikely]]
      checkWaterMarks(size > 0, Notify::kNow);
  }
  void countQueuedBytes(int64_t size) noexcept {
    const auto add = [size](std::atomic<int64_t>& count) {
      count.store(count.load(std::memory_order_relaxed) + size, std::memory_order_relaxed);
    };
    add(queuedBytes_);
    if (Family* shared = familyIfChild()) add(shared->queuedBytes);
  }
  Family* family() const noexcept { return family_.load(std::memory_order_acquire); }
  Family* familyIfChild() const noexcept {
    Family* shared = family();
    return shared != nullptr && &shared->head != this ? shared : nullptr;
  }
  void checkWaterMarks(bool grew, Notify notify);
  void setUnwritableBit(uint32_t bit, bool set, Notify notify);

  // Each entry's promise owns the channel, so the queue is empty by the time that the channel is destroyed.
  Channel& channel_;
  Entry* first_ = nullptr;
  Entry* firstUnflushed_ = nullptr;
  Entry* last_ = nullptr;
  // The queue's own bytes are counted apart from those of other threads, so that the loop needs no atomic addition.
  std::atomic<int64_t> queuedBytes_ = 0;
  std::atomic<int64_t> foreignBytes_ = 0;
  std::atomic<Family*> family_ = nullptr;
  std::atomic<WriteBufferWaterMark> waterMark_{WriteBufferWaterMark()};
  std::atomic<uint32_t> unwritable_ = 0;  // Bit 0 is the water marks'.
  bool madeProgress_ : 1 = false;
  bool mergesWrites_ : 1 = false;
  bool ownsFamily_ = false;
  std::atomic<bool> closed_ = false;
};

}  // namespace netty
