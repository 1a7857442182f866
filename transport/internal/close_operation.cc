#include "netty_cpp/transport/internal/close_operation.h"

#include "netty_cpp/concurrent/global_event_executor.h"
#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/transport_steps.h"

namespace netty::internal {

void CloseOperation::run() {
  unsafe_.assertOnLoop();
  if (!promise_.setUncancellable()) return;
  unsafe_.finishWrites();
  if (!isFirst()) return followTheFirst();

  unsafe_.pendingWrites().refuseWrites();
  AnyRunnable blockingPart = closeTransport();
  unsafe_.stopWaiting();
  if (blockingPart) {
    GlobalEventExecutor::instance().executeCleanup([self = *this, block = std::move(blockingPart)]() mutable {
      block();
      self.complete();
    });
  } else {
    complete();
  }
  failWrites();

  // As in Netty, a close from inside a flush leaves the loop one task later than any other close.
  const auto leaveLoop = [&unsafe = unsafe_] { unsafe.deregister({}); };
  unsafe_.isFlushing() ? unsafe_.invokeLater(leaveLoop) : leaveLoop();
}

bool CloseOperation::isFirst() {
  using Event = ChannelLifecycle::Event;
  // The handlers of a channel that has never been registered were not told that it was active.
  const bool wasActive = unsafe_.tie().hasEverJoined() && unsafe_.channel().isActive();
  return unsafe_.lifecycle().advance(wasActive ? Event::kClosedWhileActive : Event::kClosedWhileInactive);
}

void CloseOperation::followTheFirst() const {
  if (promise_.isVoid()) return;
  const ChannelFuture closed = unsafe_.closeFuture();
  if (closed.isDone()) {
    promise_.trySuccess();
  } else {
    closed.addListener([promise = promise_](const ChannelFuture&) { promise.trySuccess(); });
  }
}

AnyRunnable CloseOperation::closeTransport() {
  AnyRunnable blockingPart;
  try {
    blockingPart = unsafe_.steps().prepareToClose();
    unsafe_.steps().doClose();
  } catch (...) {
    failure_ = Throwable::current();
  }
  return blockingPart;
}

void CloseOperation::complete() const {
  unsafe_.completeCloseFuture();
  failure_ ? promise_.tryFailure(failure_) : promise_.trySuccess();
}

void CloseOperation::failWrites() const {
  if (!unsafe_.pendingWrites().hasMessages()) return;
  const Throwable closed = unsafe_.closedException();
  unsafe_.pendingWrites().failAll(writeFailure_ ? writeFailure_ : closed, closed);
}

}  // namespace netty::internal
