// AbstractUnsafe, the operations at the head of a pipeline: the order of steps, promises and events that every
// transport shares. For transports, not for handlers. It is part of its channel.
//
// Unless a member says otherwise, only the channel's loop may call it.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "netty_cpp/concurrent/event_executor_group.h"
#include "netty_cpp/concurrent/runnable.h"
#include "netty_cpp/transport/channel_future.h"
#include "netty_cpp/transport/channel_outbound_buffer.h"
#include "netty_cpp/transport/internal/write_limit.h"
#include "netty_cpp/transport/message.h"
#include "netty_cpp/transport/recv_byte_buf_allocator.h"
#include "netty_cpp/util/socket_address.h"

namespace netty {

class AbstractChannel;
class EventLoop;

namespace internal {

class ReadGate;

}  // namespace internal

class AbstractUnsafe final {
 public:
  AbstractUnsafe(AbstractChannel& channel, bool isByteStream);
  AbstractUnsafe(const AbstractUnsafe&) = delete;
  ~AbstractUnsafe();

  // Any thread.
  void registerChannel(EventLoop& loop, const ChannelPromise& promise);
  // Any thread. Closes the channel without asking its handlers, even if it has no loop or that has ended.
  void closeForcibly(const ChannelPromise& promise);

  void bind(const SocketAddress& localAddress, const ChannelPromise& promise);
  void connect(const SocketAddress& remoteAddress, const SocketAddress& localAddress, const ChannelPromise& promise);
  // While this is set, a connect that fails leaves the channel open and ready for another, if its transport can.
  void setRetriesConnect(bool retries);
  // Ends a connect that doConnect() left under way. A null `failure` means that it succeeded.
  void finishConnect(const Throwable& failure);
  void disconnect(const ChannelPromise& promise);
  void close(const ChannelPromise& promise);
  // Closes the channel once its flushed writes are sent, or have made no progress for `timeout`.
  void closeAfterFlush(Duration timeout);
  void deregister(const ChannelPromise& promise);

  void beginRead();
  // Withdraws what the transport was asked to read, and says whether there was such a read.
  bool stopReading();
  RecvByteBufAllocator::Handle& recvBufAllocHandle() { return recvHandle_ ? *recvHandle_ : newRecvHandle(); }
  // Any thread.
  void autoReadCleared();

  // Moves from `msg` before any handler or listener runs.
  void write(Message&& msg, const ChannelPromise& promise);
  void flush();
  // While the transport waits for room to write, flush() only marks messages. forceFlush() ends that wait.
  void awaitWritable() { awaitingWritable_ = true; }
  void forceFlush();
  void shutdownOutput(const ChannelPromise& promise, const Throwable& cause = {});

  // Runs the task after the current callbacks have returned, on whichever loop the channel then has, and even during
  // shutdown. The channel lives until then. Any thread.
  void invokeLater(AnyRunnable task);
  // For a channel that is deregistered. The task is dropped if the channel closes first, and must not own the channel.
  void invokeAfterRegistration(AnyRunnable task);

  // The rest is for any thread.
  ChannelPromise voidPromise();
  ChannelFuture closeFuture();
  bool hasLoop() const noexcept;
  bool isRegistered() const noexcept { return registered_.load(std::memory_order_acquire); }
  bool isClosing() const noexcept { return closing_.load(std::memory_order_acquire); }
  bool isWritable() const noexcept { return !outboundBuffer_.isClosed() && outboundBuffer_.isWritable(); }
  bool isOutputClosed() const noexcept { return outboundBuffer_.isClosed(); }
  // Null once the output is closed.
  ChannelOutboundBuffer* outboundBuffer() noexcept { return outboundBuffer_.isClosed() ? nullptr : &outboundBuffer_; }
  // Null unless the transport has failed to write. On the loop, or once the channel has closed.
  Throwable firstWriteError() const;
  // The same buffer, whether or not the output is closed.
  ChannelOutboundBuffer& pendingWrites() noexcept { return outboundBuffer_; }
  // Whoever queues a write asks this first. If the write would pass a limit that the user has set, it fails the
  // promise, closes the channel and is false.
  bool admitsWrite(const Message& msg, const ChannelPromise& promise) {
    return writeLimit_.admitsQueueing(outboundBuffer_, msg, promise);
  }
  // For the constructor of a stream's channel. The handlers through which streams write to their connection call
  // ChannelHandlerContext::PassingWritesOn::always(), since those writes have been tested on the stream.
  void shareDefaultWriteLimitWithParent() { outboundBuffer_.joinFamilyOfParent(); }
  // Counts bytes against the water marks while they wait somewhere else than in the outbound buffer.
  // Handlers hear of a change in a later task.
  void addPendingOutboundBytes(int64_t size) {
    outboundBuffer_.addForeignBytes(size, ChannelOutboundBuffer::Notify::kLater);
  }
  // The same for a write that a handler has just queued. As in the outbound buffer, handlers hear at once that it has
  // made the channel unwritable, so that they can stop in the middle of a read.
  void addHeldWrite(int64_t size) { outboundBuffer_.addForeignBytes(size, ChannelOutboundBuffer::Notify::kNow); }
  // For FlushHold.
  void addFlushedHolder() { ++flushedHolders_; }
  void removeFlushedHolder() {
    if (--flushedHolders_ == 0) pendingWorkShrank();
  }
  // Something has ended that closeAfterFlush() may be waiting for.
  void pendingWorkShrank() {
    if (closesAfterFlush_) [[unlikely]]
      checkFlushLater();
  }

  // Made on first use.
  internal::ReadGate& readGate();
  internal::ReadGate* readGateOrNull() const noexcept { return readGate_.load(std::memory_order_acquire); }
  bool isReadPaused() const noexcept { return readGateOrNull() != nullptr && isGateShut(); }

 private:
  friend class ChannelConfig;
  friend class ChannelHandlerContext;
  friend class EventLoop;
  friend class internal::InPlaceWrite;

  // What most channels never need.
  struct Rare;

  Rare& rare();
  RecvByteBufAllocator::Handle& newRecvHandle();
  Throwable closedException() const;
  bool begin(const ChannelPromise& promise);
  void assertOnLoop() const;
  bool isGateShut() const noexcept;

  // In abstract_unsafe_registration.cc.
  void moveTo(EventLoop& loop, const ChannelPromise& promise);
  void register0(const ChannelPromise& promise);
  void failRegistration(const ChannelPromise& promise, const Throwable& cause);
  void deregister0();

  // In abstract_unsafe_connect.cc.
  void startConnectTimeout(const SocketAddress& remoteAddress);
  void connectFailed(const Throwable& failure, bool isOurOwn);
  bool resetForAnotherConnect() noexcept;
  ChannelPromise takeConnectPromise();
  void completeConnect();

  // In abstract_unsafe_close.cc.
  void close(const ChannelPromise& promise, const Throwable& writeFailure);
  void completeClose(const ChannelPromise& promise, const Throwable& failure);
  void checkFlushLater();
  bool hasFlushedWork() const;
  int64_t queuedInput() const;
  void watchForStall(Duration period, int32_t checksLeft);

  // In channel_outbound_buffer_merging.cc.
  bool tryMerge(Message& msg, const ChannelPromise& promise);
  std::byte* claimMergedRoom(int32_t size, const ChannelPromise& promise);
  ChannelPromise takeSparePromise() noexcept { return outboundBuffer_.takeSparePromise(); }

  // In abstract_unsafe.cc.
  void withdrawRead();
  void flush0();
  void handleWriteError(const Throwable& cause);

  AbstractChannel& channel_;
  ChannelOutboundBuffer outboundBuffer_;
  std::unique_ptr<RecvByteBufAllocator::Handle> recvHandle_;
  std::unique_ptr<Rare> rare_;
  Ref<EventLoop> firstLoop_;
  ChannelPromise closePromise_;  // Under the channel's lock, and made on demand. It does not own the channel.
  std::atomic<internal::ReadGate*> readGate_ = nullptr;  // Counted.
  internal::WriteLimit writeLimit_;
  std::atomic<int32_t> flushedHolders_ = 0;
  int32_t indexInLoop_ = 0;
  std::atomic<uint32_t> registrations_ = 0;
  std::atomic<bool> registered_ = false;
  std::atomic<bool> closing_ = false;
  std::atomic<bool> closesAfterFlush_ = false;
  bool registering_ = false;  // These three are under the channel's lock.
  bool endedWithoutLoop_ = false;
  bool closed_ = false;
  bool owesInactive_ = false;
  bool inFlush_ = false;
  bool awaitingWritable_ = false;
};

}  // namespace netty
