// Reading and writing. Registration and the life of the connection have files of their own.
#include "netty_cpp/transport/abstract_unsafe.h"

#include <cassert>

#include "netty_cpp/concurrent/internal/dispatch_scope.h"
#include "netty_cpp/transport/abstract_channel.h"
#include "netty_cpp/transport/abstract_unsafe_rare.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/channel_shutdown_events.h"
#include "netty_cpp/transport/internal/read_gate.h"

namespace netty {

AbstractUnsafe::AbstractUnsafe(AbstractChannel& channel, bool isByteStream)
    : channel_(channel), outboundBuffer_(channel, isByteStream) {}

AbstractUnsafe::~AbstractUnsafe() {
  if (const auto gate = Ref<internal::ReadGate>::adopt(readGateOrNull())) gate->forgetChannel();
}

bool AbstractUnsafe::hasLoop() const noexcept { return channel_.executorOrNull() != nullptr; }

AbstractUnsafe::Rare& AbstractUnsafe::rare() {
  if (!rare_) rare_ = std::make_unique<Rare>();
  return *rare_;
}

void AbstractUnsafe::assertOnLoop() const { assert(!isRegistered() || channel_.executor().inEventLoop()); }

ChannelPromise AbstractUnsafe::voidPromise() { return channel_.voidPromise(); }

Throwable AbstractUnsafe::firstWriteError() const { return rare_ ? rare_->firstWriteError : Throwable(); }

Throwable AbstractUnsafe::closedException() const {
  return ClosedChannelException("the channel is closed", firstWriteError());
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

internal::ReadGate& AbstractUnsafe::readGate() {
  internal::ReadGate* existing = readGateOrNull();
  if (existing != nullptr) return *existing;
  Ref<internal::ReadGate> fresh = make<internal::ReadGate>(channel_);
  return readGate_.compare_exchange_strong(existing, fresh.get()) ? *fresh.detach() : *existing;
}

bool AbstractUnsafe::isGateShut() const noexcept { return readGateOrNull()->isShut(); }

[[gnu::hot]] void AbstractUnsafe::beginRead() {
  assertOnLoop();
  if (internal::ReadGate* gate = readGateOrNull(); gate != nullptr && !gate->admitsRead()) return;
  try {
    channel_.doBeginRead();
  } catch (...) {
    invokeLater([this, cause = Throwable::current()] { channel_.pipeline().fireExceptionCaught(cause); });
    close(voidPromise());
  }
}

bool AbstractUnsafe::stopReading() { return channel_.doClearReadPending(); }

void AbstractUnsafe::autoReadCleared() {
  if (!channel_.executor().inEventLoop()) {
    return invokeLater([this] {
      // The loop may have turned it on again meanwhile.
      if (!channel_.config().isAutoRead()) withdrawRead();
    });
  }
  withdrawRead();
}

void AbstractUnsafe::withdrawRead() {
  if (internal::ReadGate* gate = readGateOrNull(); gate == nullptr || gate->withdrawRead()) stopReading();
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
  pendingWorkShrank();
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
  pendingWorkShrank();
  channel_.pipeline().fireUserEventTriggered(ChannelOutputShutdownEvent());
}

}  // namespace netty
