#include "netty_cpp/transport/internal/close_after_flush.h"

#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/internal/channel_timer.h"
#include "netty_cpp/transport/internal/read_gate.h"
#include "netty_cpp/util/exceptions.h"

namespace netty::internal {
namespace {

// How often within the timeout the writes are looked at.
constexpr int32_t kStallChecks = 10;

bool hasQueuedInput(const ChannelUnsafe& unsafe) {
  const ReadGate* gate = unsafe.readGateOrNull();
  return gate != nullptr && gate->queuedInput() > 0;
}

// Input that still waits for a handler on another executor counts too, since its replies have yet to be written.
bool hasFlushedWork(ChannelUnsafe& unsafe) {
  if (unsafe.isOutputClosed()) return false;
  return !unsafe.pendingWrites().isEmpty() || unsafe.hasFlushedHolders() || hasQueuedInput(unsafe);
}

}  // namespace

// A handler on another executor may have replies on their way to the loop, even when nothing waits for that handler.
bool CloseAfterFlush::isNeeded(ChannelUnsafe& unsafe) {
  const ReadGate* gate = unsafe.readGateOrNull();
  return (gate != nullptr && gate->hasEverQueuedInput()) || hasFlushedWork(unsafe);
}

void CloseAfterFlush::start(Duration timeout) {
  unsafe_.assertOnLoop();
  unsafe_.pendingWrites().takeProgress();
  watchForStall(timeout / kStallChecks, kStallChecks);
}

// The close is a task, so that it comes after the writes that other threads have queued.
void CloseAfterFlush::check() {
  unsafe_.assertOnLoop();
  if (unsafe_.isClosing() || hasFlushedWork(unsafe_)) return;
  unsafe_.invokeLater([this] {
    if (!hasFlushedWork(unsafe_)) close();
  });
}

void CloseAfterFlush::cancel() {
  unsafe_.assertOnLoop();
  if (const ScheduledFuture timer = std::exchange(stallTimer_, {})) timer.cancel();
}

void CloseAfterFlush::watchForStall(Duration period, int32_t checksLeft) {
  if (unsafe_.isClosing()) return;
  const auto look = [this, period, checksLeft] {
    // A socket counts as writable only once a third of its buffer is free, which can take a slow reader too long.
    unsafe_.forceFlush();
    // A handler on another executor may take as long as it needs, since the timeout is meant for the peer.
    ChannelOutboundBuffer& writes = unsafe_.pendingWrites();
    const bool waitsForHandler = writes.isEmpty() && hasQueuedInput(unsafe_);
    if (writes.takeProgress() || waitsForHandler) return watchForStall(period, kStallChecks);
    checksLeft > 1 ? watchForStall(period, checksLeft - 1) : close();
  };
  try {
    stallTimer_ = scheduleFor(unsafe_.channel(), look, period);
  } catch (const RejectedExecutionException&) {
    close();
  }
}

void CloseAfterFlush::close() { unsafe_.close(unsafe_.channel().voidPromise()); }

}  // namespace netty::internal
