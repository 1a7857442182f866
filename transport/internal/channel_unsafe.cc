#include "netty_cpp/transport/internal/channel_unsafe.h"

#include "netty_cpp/concurrent/internal/dispatch_scope.h"
#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/channel_shutdown_events.h"
#include "netty_cpp/transport/internal/channel_future_state.h"
#include "netty_cpp/transport/internal/close_after_flush.h"
#include "netty_cpp/transport/internal/close_operation.h"
#include "netty_cpp/transport/internal/connector.h"
#include "netty_cpp/transport/internal/read_gate.h"
#include "netty_cpp/transport/internal/registration.h"
#include "netty_cpp/transport/transport_steps.h"

namespace netty::internal {

struct ChannelUnsafe::Rare {
  explicit Rare(ChannelUnsafe& unsafe) : connector(unsafe), closeAfterFlush(unsafe) {}

  Connector connector;
  CloseAfterFlush closeAfterFlush;
  Throwable firstWriteError;
  LoopMoves moves;
};

ChannelUnsafe::ChannelUnsafe(Channel& channel) : outboundBuffer_(channel) {}

ChannelUnsafe::~ChannelUnsafe() {
  if (const auto gate = Ref<ReadGate>::adopt(readGateOrNull())) gate->forgetChannel();
}

void ChannelUnsafe::attach(TransportSteps& steps, bool isByteStream) {
  steps_ = &steps;
  if (isByteStream) outboundBuffer_.allowMerging();
}

ChannelUnsafe::Rare& ChannelUnsafe::rare() {
  assertOnLoop();
  if (!rare_) rare_ = std::make_unique<Rare>(*this);
  return *rare_;
}

void ChannelUnsafe::throwUnregistered() {
  throw IllegalStateException("the channel is not registered with an event loop");
}

void ChannelUnsafe::invokeLater(AnyRunnable task) {
  EventExecutor* loop = loopOrNull();
  auto run = [this, loop, keep = Ref(channel()), task = std::move(task)]() mutable {
    if (loopOrNull() != loop) return invokeLater(std::move(task));
    const DispatchScope scope;
    task();
  };
  loop != nullptr ? loop->executeCleanup(std::move(run)) : run();
}

bool ChannelUnsafe::beginOperation(const ChannelPromise& promise) {
  assertOnLoop();
  if (!promise.setUncancellable()) return false;
  if (channel().isOpen()) return true;
  promise.tryFailure(closedException());
  return false;
}

Throwable ChannelUnsafe::closedException() const {
  return ClosedChannelException("the channel is closed", firstWriteError());
}

// Registering.

void ChannelUnsafe::registerChannel(EventLoop& loop, const ChannelPromise& promise) {
  Registration(*this).start(loop, promise);
}

void ChannelUnsafe::deregister(const ChannelPromise& promise) { Registration(*this).end(promise); }

void ChannelUnsafe::invokeAfterRegistration(AnyRunnable task) { moves().waitingTasks.push_back(std::move(task)); }

LoopMoves& ChannelUnsafe::moves() { return rare().moves; }

LoopMoves* ChannelUnsafe::movesOrNull() { return rare_ ? &rare_->moves : nullptr; }

// Binding and connecting.

void ChannelUnsafe::bind(const SocketAddress& localAddress, const ChannelPromise& promise) {
  if (!beginOperation(promise)) return;
  const bool wasActive = channel().isActive();
  try {
    steps_->doBind(localAddress);
  } catch (...) {
    promise.tryFailure(Throwable::current());
    return;
  }
  if (!wasActive && channel().isActive()) invokeLater([this] { channel().pipeline().fireChannelActive(); });
  promise.trySuccess();
}

void ChannelUnsafe::connect(const SocketAddress& remoteAddress, const SocketAddress& localAddress,
                            const ChannelPromise& promise) {
  rare().connector.connect(remoteAddress, localAddress, promise);
}

void ChannelUnsafe::setRetriesConnect(bool retries) { rare().connector.setRetries(retries); }

void ChannelUnsafe::finishConnect(const Throwable& failure) { rare().connector.finish(failure); }

const SocketAddress& ChannelUnsafe::connectingTo() { return rare().connector.remoteAddress(); }

void ChannelUnsafe::disconnect(const ChannelPromise& promise) {
  if (!beginOperation(promise)) return;
  const bool wasActive = channel().isActive();
  try {
    steps_->doDisconnect();
  } catch (...) {
    promise.tryFailure(Throwable::current());
    return;
  }
  if (wasActive && !channel().isActive()) invokeLater([this] { channel().pipeline().fireChannelInactive(); });
  promise.trySuccess();
}

// Reading.

RecvByteBufAllocator::Handle& ChannelUnsafe::newRecvHandle() {
  assertOnLoop();
  recvHandle_ = channel().config().getRecvByteBufAllocator()->newHandle();
  return *recvHandle_;
}

ReadGate& ChannelUnsafe::readGate() {
  ReadGate* existing = readGateOrNull();
  if (existing != nullptr) return *existing;
  Ref<ReadGate> fresh = make<ReadGate>(channel());
  return readGate_.compare_exchange_strong(existing, fresh.get()) ? *fresh.detach() : *existing;
}

bool ChannelUnsafe::isGateShut() const noexcept { return readGateOrNull()->isShut(); }

[[gnu::hot]] void ChannelUnsafe::beginRead() {
  assertOnLoop();
  if (ReadGate* gate = readGateOrNull(); gate != nullptr && !gate->admitsRead()) return;
  try {
    steps_->doBeginRead();
  } catch (...) {
    invokeLater([this, cause = Throwable::current()] { channel().pipeline().fireExceptionCaught(cause); });
    close(channel().voidPromise());
  }
}

bool ChannelUnsafe::stopReading() {
  assertOnLoop();
  return steps_->doClearReadPending();
}

void ChannelUnsafe::autoReadCleared() {
  if (loop().inEventLoop()) return withdrawRead();
  invokeLater([this] {
    // The loop may have turned autoRead on again meanwhile.
    if (!channel().config().isAutoRead()) withdrawRead();
  });
}

void ChannelUnsafe::withdrawRead() {
  if (ReadGate* gate = readGateOrNull(); gate == nullptr || gate->withdrawRead()) stopReading();
}

// Writing.

[[gnu::hot]] void ChannelUnsafe::write(Message&& msg, const ChannelPromise& promise) {
  assertOnLoop();
  try {
    if (outboundBuffer_.hasUnflushed() && outboundBuffer_.tryMerge(msg, promise, writeLimit_)) return;
  } catch (...) {
    msg.reset();
    throw;
  }
  Message owned = std::move(msg);
  if (outboundBuffer_.isClosed()) [[unlikely]] {
    refuseLateWrite(promise, closedException());
    return;
  }
  steps_->filterOutboundMessage(owned);
  if (admitsWrite(owned, promise)) outboundBuffer_.addMessage(std::move(owned), promise);
}

[[gnu::hot]] void ChannelUnsafe::flush() {
  assertOnLoop();
  if (outboundBuffer_.isClosed()) return;
  outboundBuffer_.addFlush();
  if (!awaitingWritable_) writeFlushed();
}

void ChannelUnsafe::forceFlush() {
  assertOnLoop();
  awaitingWritable_ = false;
  writeFlushed();
}

// A listener that flushes from inside doWrite() returns at once from here, and that same doWrite() sends its messages.
[[gnu::hot]] void ChannelUnsafe::writeFlushed() {
  if (flushing_ || outboundBuffer_.isClosed() || outboundBuffer_.isEmpty()) return;
  flushing_ = true;
  if (channel().isActive()) [[likely]] {
    Throwable error;
    try {
      error = steps_->doWrite(outboundBuffer_);
    } catch (...) {
      error = Throwable::current();
    }
    if (error) handleWriteError(error);
  } else if (channel().isOpen()) {
    outboundBuffer_.failFlushed(NotYetConnectedException("the channel is not connected yet"));
  } else {
    outboundBuffer_.failFlushed(closedException());
  }
  flushing_ = false;
  pendingWorkShrank();
}

void ChannelUnsafe::handleWriteError(const Throwable& cause) {
  if (!rare().firstWriteError) rare().firstWriteError = cause;
  // Closing comes first, so that the listeners of the failed writes find the channel closed.
  if (cause.is<IOException>() && channel().config().isAutoClose()) {
    return CloseOperation(*this, channel().voidPromise(), cause).run();
  }
  if (!outboundBuffer_.isClosed()) shutdownOutput(channel().voidPromise(), cause);
}

Throwable ChannelUnsafe::firstWriteError() const { return rare_ ? rare_->firstWriteError : Throwable(); }

void ChannelUnsafe::finishWrites() {
  if (loopOrNull() != nullptr && !flushing_ && !isClosing()) steps_->doFinishWrites();
}

void ChannelUnsafe::shutdownOutput(const ChannelPromise& promise, const Throwable& cause) {
  // A cancelled shutdown must not finish the writes, since nothing would start the rest of them again.
  if (!promise.setUncancellable()) return;
  finishWrites();
  if (!beginOperation(promise)) return;
  if (outboundBuffer_.isClosed()) {
    promise.tryFailure(closedException());
    return;
  }
  if (!channel().isActive()) {
    promise.tryFailure(NotYetConnectedException("the channel is not connected yet"));
    return;
  }
  outboundBuffer_.refuseWrites();
  try {
    steps_->doShutdownOutput();
    promise.trySuccess();
  } catch (...) {
    // After a failed write the socket may refuse the shutdown too, which is no further news.
    if (!cause) promise.tryFailure(Throwable::current());
  }
  if (outboundBuffer_.hasMessages()) {
    const Throwable shutdown = ChannelOutputShutdownException("the channel's output is shut down", cause);
    outboundBuffer_.failAll(shutdown, shutdown);
  }
  pendingWorkShrank();
  channel().pipeline().fireUserEventTriggered(ChannelOutputShutdownEvent());
}

// Closing.

void ChannelUnsafe::close(ChannelPromise promise) { CloseOperation(*this, std::move(promise), {}).run(); }

void ChannelUnsafe::closeForcibly(const ChannelPromise& promise) {
  ByteMutexLock lock(mutex_);
  const EventExecutor* loop = loopOrNull();
  if (loop == nullptr) lifecycle_.advance(ChannelLifecycle::Event::kCondemned);
  lock.unlock();
  if (loop != nullptr && !loop->inEventLoop()) return invokeLater([this, promise] { close(promise); });
  const DispatchScope scope;
  close(promise);
}

void ChannelUnsafe::closeAfterFlush(Duration timeout) {
  assertOnLoop();
  // The mark comes first, so that another thread whose work ends from now on tells the loop.
  markFirst(kClosesAfterFlush);
  if (timeout == Duration() || !CloseAfterFlush::isNeeded(*this)) return close(channel().voidPromise());
  rare().closeAfterFlush.start(timeout);
  checkFlushLater();
}

// The check is a task, so that it comes after the writes that listeners are about to make.
void ChannelUnsafe::checkFlushLater() {
  invokeLater([this] {
    if (rare_) rare_->closeAfterFlush.check();
  });
}

void ChannelUnsafe::stopWaiting() {
  if (!rare_) return;
  rare_->connector.abort();
  rare_->closeAfterFlush.cancel();
  std::exchange(rare_->moves.waitingTasks, {}).clear();
}

ChannelFuture ChannelUnsafe::closeFuture() {
  const ByteMutexLock lock(mutex_);
  if (closeFutureIsDone_) return channel().newSucceededFuture();
  if (!closePromise_) {
    closePromise_ = channel().newPromise();
    closePromise_.setUncancellable();
    // Otherwise the promise and the channel would keep each other alive. Even a channel that is dropped closes before
    // it is destroyed, so the promise never outlives the channel in this state.
    stateOf(closePromise_).disownChannel();
  }
  return closePromise_;
}

void ChannelUnsafe::completeCloseFuture() {
  ByteMutexLock lock(mutex_);
  closeFutureIsDone_ = true;
  const ChannelPromise promise = std::move(closePromise_);
  lock.unlock();
  if (!promise) return;
  stateOf(promise).ownChannel();
  stateOf(promise).succeedOwned();
}

}  // namespace netty::internal
