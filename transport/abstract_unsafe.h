// AbstractUnsafe, the operations at the head of a pipeline: the order of steps, promises and events that every
// transport shares. For transports, not for handlers. It is part of its channel.
//
// Unless a member says otherwise, only the channel's loop may call it.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

#include "netty_cpp/concurrent/runnable.h"
#include "netty_cpp/transport/channel_future.h"
#include "netty_cpp/transport/channel_outbound_buffer.h"
#include "netty_cpp/transport/message.h"
#include "netty_cpp/transport/recv_byte_buf_allocator.h"
#include "netty_cpp/util/socket_address.h"

namespace netty {

class AbstractChannel;
class EventLoop;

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
  // If the next connect() is to the first of these and fails, the others are tried in turn, each with its own timeout.
  void setConnectCandidates(std::vector<SocketAddress> addresses);
  // Ends a connect that doConnect() left under way. A null `failure` means that it succeeded.
  void finishConnect(const Throwable& failure);
  void disconnect(const ChannelPromise& promise);
  void close(const ChannelPromise& promise);
  void deregister(const ChannelPromise& promise);

  void beginRead();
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

  // The rest is for any thread.
  ChannelPromise voidPromise();
  ChannelFuture closeFuture();
  bool isRegistered() const noexcept { return registered_.load(std::memory_order_acquire); }
  bool isClosing() const noexcept { return closing_.load(std::memory_order_acquire); }
  bool isWritable() const noexcept { return !outboundBuffer_.isClosed() && outboundBuffer_.isWritable(); }
  bool isOutputClosed() const noexcept { return outboundBuffer_.isClosed(); }
  // Null once the output is closed.
  ChannelOutboundBuffer* outboundBuffer() noexcept { return outboundBuffer_.isClosed() ? nullptr : &outboundBuffer_; }
  // Whoever queues a write asks this first. If the write would pass the channel's limit, it fails the promise, closes
  // the channel and is false.
  bool admitsWrite(const Message& msg, const ChannelPromise& promise) {
    return maxPendingBytes_.load(std::memory_order_relaxed) == 0 || admitsWriteUnderLimit(msg, promise);
  }
  // Counts bytes against the water marks while they wait somewhere else than in the outbound buffer.
  void incrementPendingOutboundBytes(int64_t size) { outboundBuffer_.addForeignBytes(size); }
  void decrementPendingOutboundBytes(int64_t size) { outboundBuffer_.addForeignBytes(-size); }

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

  // In abstract_unsafe_registration.cc.
  void moveTo(EventLoop& loop, const ChannelPromise& promise);
  void register0(const ChannelPromise& promise);
  void failRegistration(const ChannelPromise& promise, const Throwable& cause);
  void deregister0();

  // In abstract_unsafe_connect.cc.
  void attemptConnect(const SocketAddress& remoteAddress, bool isRetry);
  void startConnectTimeout(const SocketAddress& remoteAddress);
  void connectFailed(const Throwable& failure, bool isOurOwn);
  ChannelPromise takeConnectPromise();
  void completeConnect();

  // In abstract_unsafe_close.cc.
  void close(const ChannelPromise& promise, const Throwable& writeFailure);
  void completeClose(const ChannelPromise& promise, const Throwable& failure);

  // In channel_outbound_buffer_merging.cc.
  bool tryMerge(Message& msg, const ChannelPromise& promise);
  std::byte* claimMergedRoom(int32_t size, const ChannelPromise& promise);
  ChannelPromise takeSparePromise() noexcept { return outboundBuffer_.takeSparePromise(); }

  // In abstract_unsafe.cc.
  bool isWithinLimit(int64_t limit, int64_t size) const;
  bool admitsWriteUnderLimit(const Message& msg, const ChannelPromise& promise);
  void flush0();
  void handleWriteError(const Throwable& cause);

  AbstractChannel& channel_;
  ChannelOutboundBuffer outboundBuffer_;
  std::unique_ptr<RecvByteBufAllocator::Handle> recvHandle_;
  std::unique_ptr<Rare> rare_;
  Ref<EventLoop> firstLoop_;
  ChannelPromise closePromise_;  // Under the channel's lock. Made on demand, because it owns the channel.
  std::atomic<int64_t> maxPendingBytes_ = 0;
  int32_t indexInLoop_ = 0;
  std::atomic<uint32_t> registrations_ = 0;
  std::atomic<bool> registered_ = false;
  std::atomic<bool> closing_ = false;
  std::atomic<bool> overflowed_ = false;
  bool registering_ = false;  // These three are under the channel's lock.
  bool endedWithoutLoop_ = false;
  bool closed_ = false;
  bool owesInactive_ = false;
  bool inFlush_ = false;
  bool awaitingWritable_ = false;
};

}  // namespace netty
