// ChannelUnsafe, which users know as Channel::Unsafe, is where the operations end that pass the head of a pipeline. It
// does the reading and writing that every transport shares, and hands the other operations to a Registration, a
// Connector or a CloseOperation. It is part of its channel, and it is for transports, not for handlers.
//
// Unless a member says otherwise, only the channel's loop may call it. Operations run listeners and fire events, and
// those may start further operations.
#pragma once

#include <atomic>
#include <cassert>
#include <cstdint>
#include <memory>

#include "netty_cpp/concurrent/event_executor.h"
#include "netty_cpp/concurrent/runnable.h"
#include "netty_cpp/transport/channel_future.h"
#include "netty_cpp/transport/channel_outbound_buffer.h"
#include "netty_cpp/transport/internal/channel_lifecycle.h"
#include "netty_cpp/transport/internal/loop_tie.h"
#include "netty_cpp/transport/internal/write_limit.h"
#include "netty_cpp/transport/message.h"
#include "netty_cpp/transport/recv_byte_buf_allocator.h"
#include "netty_cpp/util/internal/byte_mutex.h"
#include "netty_cpp/util/socket_address.h"

namespace netty {

class EventLoop;
class TransportSteps;

namespace internal {

class ReadGate;
struct LoopMoves;

class ChannelUnsafe final {
 public:
  // Things that happen to a channel at most once.
  enum Mark : uint8_t {
    kDraining = 1,
    kClosesAfterFlush = 2,
    kLoggedUnobservedFailure = 4,
    kAbandoned = 8,      // The channel's last Ref has gone. See AbstractChannel::deallocate().
    kAskedToClose = 16,  // A handler such as TLS's may keep the channel active for a while yet.
  };

  explicit ChannelUnsafe(Channel& channel);
  ChannelUnsafe(const ChannelUnsafe&) = delete;
  ~ChannelUnsafe();
  // For the constructor of AbstractChannel.
  void attach(TransportSteps& steps, bool isByteStream);

  // The channel and its loop. Any thread may call these.
  Channel& channel() const noexcept { return outboundBuffer_.channel(); }
  EventExecutor* loopOrNull() const noexcept { return tie_.loopOrNull(); }
  // Throws IllegalStateException if the channel has never been registered.
  EventExecutor& loop() const {
    EventExecutor* loop = loopOrNull();
    if (loop == nullptr) [[unlikely]]
      throwUnregistered();
    return *loop;
  }
  [[gnu::always_inline]] bool isOnLoopThread() const noexcept { return tie_.isOnLoopThread(); }
  void assertOnLoop() const { assert(!isRegistered() || loop().inEventLoop()); }
  bool isRegistered() const noexcept { return lifecycle_.isRegistered(); }
  bool isClosing() const noexcept { return lifecycle_.isClosing(); }
  bool has(Mark mark) const noexcept { return (marks_.load() & mark) != 0; }
  // False if the mark was set already.
  bool markFirst(Mark mark) noexcept { return !has(mark) && (marks_.fetch_or(mark) & mark) == 0; }
  // For a channel that has no Ref left, so that no other thread can be marking it.
  void markAbandoned() noexcept { marks_.store(marks_.load() | kAbandoned, std::memory_order_relaxed); }
  // It guards what other threads may look at: the pipeline's links, the addresses and the close future.
  ByteMutex& mutex() const ABSL_LOCK_RETURNED(mutex_) { return mutex_; }
  std::atomic<ByteBufAllocator*>& allocator() noexcept { return allocator_; }
  // Runs the task after the current callbacks have returned, on whichever loop the channel then has, and even during
  // shutdown. The channel lives until then.
  void invokeLater(AnyRunnable task);

  // Registering. Any thread may call the first.
  void registerChannel(EventLoop& loop, const ChannelPromise& promise);
  void deregister(const ChannelPromise& promise);
  // For a channel that is deregistered. The task is dropped if the channel closes first, and must not own the channel.
  void invokeAfterRegistration(AnyRunnable task);

  // Binding and connecting.
  void bind(const SocketAddress& localAddress, const ChannelPromise& promise);
  void connect(const SocketAddress& remoteAddress, const SocketAddress& localAddress, const ChannelPromise& promise);
  // While this is set, a connect that fails leaves the channel open and ready for another, if its transport can.
  void setRetriesConnect(bool retries);
  // Ends a connect that doConnect() left under way. A null `failure` means that the connect succeeded.
  void finishConnect(const Throwable& failure);
  // The address that the latest doConnect() was given.
  const SocketAddress& connectingTo();
  void disconnect(const ChannelPromise& promise);

  // Reading.
  void beginRead();
  // Withdraws what the transport was asked to read, and says whether there was such a read.
  bool stopReading();
  RecvByteBufAllocator::Handle& recvBufAllocHandle() { return recvHandle_ ? *recvHandle_ : newRecvHandle(); }
  // Any thread may call these four. The gate is made on first use.
  void autoReadCleared();
  ReadGate& readGate();
  ReadGate* readGateOrNull() const noexcept { return readGate_.load(std::memory_order_acquire); }
  bool isReadPaused() const noexcept { return readGateOrNull() != nullptr && isGateShut(); }

  // Writing. write() moves from `msg` before any handler or listener runs.
  void write(Message&& msg, const ChannelPromise& promise);
  void flush();
  // While the transport waits for room to write, flush() only marks messages. forceFlush() ends that wait.
  void awaitWritable() { awaitingWritable_ = true; }
  void forceFlush();
  void shutdownOutput(const ChannelPromise& promise, const Throwable& cause = {});
  // Null unless the transport has failed to write. Once the channel has closed, any thread may ask.
  Throwable firstWriteError() const;

  // What waits to be written. Any thread may call these.
  bool isWritable() const noexcept { return !outboundBuffer_.isClosed() && outboundBuffer_.isWritable(); }
  bool isOutputClosed() const noexcept { return outboundBuffer_.isClosed(); }
  // Null once the output is closed.
  ChannelOutboundBuffer* outboundBuffer() noexcept { return outboundBuffer_.isClosed() ? nullptr : &outboundBuffer_; }
  // The same buffer, whether or not the output is closed.
  ChannelOutboundBuffer& pendingWrites() noexcept { return outboundBuffer_; }
  WriteLimit& writeLimit() noexcept { return writeLimit_; }
  // Whoever queues a write asks this first. If the write would pass a limit that the user has set, this fails the
  // promise, closes the channel and returns false.
  bool admitsWrite(const Message& msg, const ChannelPromise& promise) {
    return writeLimit_.admitsQueueing(outboundBuffer_, msg, promise);
  }
  // For the constructor of a stream's channel. The handlers through which streams write to their connection call
  // ChannelHandlerContext::PassingWritesOn::always(), since those writes have been tested on the stream.
  void shareDefaultWriteLimitWith(ChannelUnsafe& parent) { outboundBuffer_.joinFamilyOf(parent.outboundBuffer_); }
  // Counts bytes against the water marks while they wait somewhere else than in the outbound buffer. Handlers hear of a
  // change in a later task.
  void addPendingOutboundBytes(int64_t size) {
    outboundBuffer_.addForeignBytes(size, ChannelOutboundBuffer::Notify::kLater);
  }
  // The same for a write that a handler has just queued. As in the outbound buffer, handlers hear at once that the
  // write has made the channel unwritable, so that they can stop in the middle of a read.
  void addHeldWrite(int64_t size) { outboundBuffer_.addForeignBytes(size, ChannelOutboundBuffer::Notify::kNow); }
  // For FlushHold.
  void addFlushedHolder() { ++flushedHolders_; }
  void removeFlushedHolder() {
    if (--flushedHolders_ == 0) pendingWorkShrank();
  }
  bool hasFlushedHolders() const { return flushedHolders_ > 0; }
  // Something has ended that closeAfterFlush() may be waiting for.
  void pendingWorkShrank() {
    if (has(kClosesAfterFlush)) [[unlikely]]
      checkFlushLater();
  }

  // Closing.
  void close(ChannelPromise promise);
  // Closes the channel once its flushed writes are sent, or have made no progress for `timeout`.
  void closeAfterFlush(Duration timeout);
  // Any thread may call these two. The first closes the channel without asking its handlers, even if the channel has no
  // loop or that has ended.
  void closeForcibly(const ChannelPromise& promise);
  ChannelFuture closeFuture();

  // For the objects that operations are handed to.
  TransportSteps& steps() const noexcept { return *steps_; }
  ChannelLifecycle& lifecycle() noexcept { return lifecycle_; }
  LoopTie& tie() noexcept { return tie_; }
  LoopMoves& moves();
  LoopMoves* movesOrNull();
  // False if the operation was cancelled, or has now failed because the channel is closed.
  bool beginOperation(const ChannelPromise& promise);
  Throwable closedException() const;
  bool isFlushing() const noexcept { return flushing_; }
  // Has the transport do its doFinishWrites(), unless that would be too early or too late.
  void finishWrites();
  // Ends whatever waits for an open channel: a connect, a close after the flush, and tasks for the next loop.
  void stopWaiting();
  // Any thread may call this.
  void completeCloseFuture();

 private:
  // What most accepted channels never need, kept apart so that an idle one stays small.
  struct Rare;

  [[noreturn]] static void throwUnregistered();
  Rare& rare();
  RecvByteBufAllocator::Handle& newRecvHandle();
  bool isGateShut() const noexcept;
  void withdrawRead();
  void writeFlushed();
  void handleWriteError(const Throwable& cause);
  void checkFlushLater();

  LoopTie tie_;
  TransportSteps* steps_ = nullptr;
  std::atomic<ByteBufAllocator*> allocator_ = &ByteBufAllocator::defaultAllocator();
  std::unique_ptr<RecvByteBufAllocator::Handle> recvHandle_;
  std::atomic<ReadGate*> readGate_ = nullptr;  // Counted.
  [[no_unique_address]] ChannelOutboundBuffer outboundBuffer_;
  mutable ByteMutex mutex_;  // It lies in the buffer's padding.
  WriteLimit writeLimit_;
  ChannelLifecycle lifecycle_;
  std::atomic<uint8_t> marks_ = 0;
  bool flushing_ : 1 = false;
  bool awaitingWritable_ : 1 = false;
  bool closeFutureIsDone_ ABSL_GUARDED_BY(mutex_) = false;
  std::atomic<int32_t> flushedHolders_ = 0;
  std::unique_ptr<Rare> rare_;
  ChannelPromise closePromise_ ABSL_GUARDED_BY(mutex_);  // It is made on demand, and does not own the channel.
};

}  // namespace internal
}  // namespace netty
