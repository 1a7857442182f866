// Reading and writing. Registration and the life of the connection have files of their own.
#include "netty_cpp/transport/abstract_unsafe.h"

#include <cassert>

#include "netty_cpp/concurrent/dispatch_scope.h"
#include "netty_cpp/transport/abstract_channel.h"
#include "netty_cpp/transport/abstract_unsafe_rare.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/channel_shutdown_events.h"
#include "netty_cpp/util/format.h"

namespace netty {

AbstractUnsafe::AbstractUnsafe(AbstractChannel& channel, bool isByteStream)
    : channel_(channel), outboundBuffer_(channel, isByteStream) {}

AbstractUnsafe::~AbstractUnsafe() = default;

AbstractUnsafe::Rare& AbstractUnsafe::rare() {
  if (!rare_) rare_ = std::make_unique<Rare>();
  return *rare_;
}

void AbstractUnsafe::assertOnLoop() const { assert(!isRegistered() || channel_.executor().inEventLoop()); }

ChannelPromise AbstractUnsafe::voidPromise() { return channel_.voidPromise(); }

Throwable AbstractUnsafe::closedException() const {
  return ClosedChannelException("the channel is closed", rare_ ? rare_->firstWriteError : Throwable());
}

// False if the operation was cancelled, or has now failed because the channel is closed.
bool AbstractUnsafe::begin(const ChannelPromise& promise) {
  assertOnLoop();
  if (!promise.setUncancellable()) return false;
  if (channel_.isOpen()) return true;
  promise.tryFailure(closedException());
  return false;
}

void AbstractUnsafe::invokeLater(AnyRunnable task) {
  EventExecutor* loop = channel_.executorOrNull();
  auto run = [this, loop, keep = Ref(channel_), task = std::move(task)]() mutable {
    if (channel_.executorOrNull() != loop) return invokeLater(std::move(task));
    const internal::DispatchScope scope;
    task();
  };
  loop != nullptr ? loop->executeCleanup(std::move(run)) : run();
}

RecvByteBufAllocator::Handle& AbstractUnsafe::newRecvHandle() {
  recvHandle_ = channel_.config().getRecvByteBufAllocator()->newHandle();
  return *recvHandle_;
}

[[gnu::hot]] void AbstractUnsafe::beginRead() {
  assertOnLoop();
  try {
    channel_.doBeginRead();
  } catch (...) {
    invokeLater([this, cause = Throwable::current()] { channel_.pipeline().fireExceptionCaught(cause); });
    close(voidPromise());
  }
}

void AbstractUnsafe::autoReadCleared() {
  if (channel_.executor().inEventLoop()) return channel_.doClearReadPending();
  invokeLater([this] {
    // The loop may have turned it on again meanwhile.
    if (!channel_.config().isAutoRead()) channel_.doClearReadPending();
  });
}

[[gnu::hot]] void AbstractUnsafe::write(Message&& msg, const ChannelPromise& promise) {
  assertOnLoop();
  try {
    if (outboundBuffer_.firstUnflushed_ != nullptr && tryMerge(msg, promise)) return;
  } catch (...) {
    msg.reset();
    throw;
  }
  Message owned = std::move(msg);
  if (outboundBuffer_.isClosed()) [[unlikely]] {
    internal::refuseLateWrite(promise, closedException());
    return;
  }
  channel_.filterOutboundMessage(owned);
  if (admitsWrite(owned, promise)) outboundBuffer_.addMessage(std::move(owned), promise);
}

bool AbstractUnsafe::isWithinLimit(int64_t limit, int64_t size) const {
  return !overflowed_ && (limit == 0 || outboundBuffer_.totalPendingWriteBytes() + size <= limit);
}

bool AbstractUnsafe::admitsWriteUnderLimit(const Message& msg, const ChannelPromise& promise) {
  const int64_t limit = maxPendingBytes_;
  const int64_t size = ChannelOutboundBuffer::pendingSizeOf(msg);
  if (isWithinLimit(limit, size)) return true;
  const int64_t total = outboundBuffer_.totalPendingWriteBytes() + size;
  // From another thread the close is only queued, and no write may slip through before it, or the stream has a hole.
  if (overflowed_.exchange(true)) {
    internal::refuseLateWrite(promise, ClosedChannelException("the channel is closed: too much was queued"));
    return false;
  }
  const ChannelPromise kept = promise;
  closeForcibly(voidPromise());
  kept.tryFailure(WriteBufferOverflowException(
      fmt::format("{} bytes would wait to be written, over the limit of {}, so the channel is closed", total, limit)));
  return false;
}

[[gnu::hot]] void AbstractUnsafe::flush() {
  assertOnLoop();
  if (outboundBuffer_.isClosed()) return;
  outboundBuffer_.addFlush();
  if (!awaitingWritable_) flush0();
}

void AbstractUnsafe::forceFlush() {
  awaitingWritable_ = false;
  flush0();
}

[[gnu::hot]] void AbstractUnsafe::flush0() {
  if (inFlush_ || outboundBuffer_.isClosed() || outboundBuffer_.isEmpty()) return;
  inFlush_ = true;
  if (channel_.isActive()) [[likely]] {
    Throwable error;
    try {
      error = channel_.doWrite(outboundBuffer_);
    } catch (...) {
      error = Throwable::current();
    }
    if (error) handleWriteError(error);
  } else if (channel_.isOpen()) {
    outboundBuffer_.failFlushed(NotYetConnectedException("the channel is not connected yet"));
  } else {
    outboundBuffer_.failFlushed(closedException());
  }
  inFlush_ = false;
}

void AbstractUnsafe::handleWriteError(const Throwable& cause) {
  if (!rare().firstWriteError) rare().firstWriteError = cause;
  // Closing comes first, so that the listeners of the failed writes find the channel closed.
  if (cause.is<IOException>() && channel_.config().isAutoClose()) return close(voidPromise(), cause);
  if (!outboundBuffer_.isClosed()) shutdownOutput(voidPromise(), cause);
}

void AbstractUnsafe::shutdownOutput(const ChannelPromise& promise, const Throwable& cause) {
  if (!promise.setUncancellable()) return;  // First, since nothing would start the finished writes again.
  if (!inFlush_ && !isClosing()) channel_.doFinishWrites();
  if (!begin(promise)) return;
  if (outboundBuffer_.isClosed()) {
    promise.tryFailure(closedException());
    return;
  }
  if (!channel_.isActive()) {
    promise.tryFailure(NotYetConnectedException("the channel is not connected yet"));
    return;
  }
  outboundBuffer_.refuseWrites();
  try {
    channel_.doShutdownOutput();
    promise.trySuccess();
  } catch (...) {
    // After a failed write the socket may refuse this too, which is no further news.
    if (!cause) promise.tryFailure(Throwable::current());
  }
  const Throwable shutdown = ChannelOutputShutdownException("the channel's output is shut down", cause);
  outboundBuffer_.failAll(shutdown, shutdown);
  channel_.pipeline().fireUserEventTriggered(ChannelOutputShutdownEvent());
}

}  // namespace netty
