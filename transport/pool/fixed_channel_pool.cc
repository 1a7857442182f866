#include "netty_cpp/transport/pool/fixed_channel_pool.h"

#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/format.h"

namespace netty {

FixedChannelPool::FixedChannelPool(const Bootstrap& bootstrap, Ref<ChannelPoolHandler> handler,
                                   ChannelHealthChecker healthCheck, AcquireTimeoutAction action,
                                   Duration acquireTimeout, int32_t maxConnections, int32_t maxPendingAcquires,
                                   bool releaseHealthCheck, bool lastRecentUsed)
    : SimpleChannelPool(bootstrap, std::move(handler), std::move(healthCheck), releaseHealthCheck, lastRecentUsed),
      action_(action),
      acquireTimeout_(acquireTimeout),
      maxConnections_(maxConnections),
      maxPendingAcquires_(maxPendingAcquires) {
  if (maxConnections < 1 || maxPendingAcquires < 1 || acquireTimeout.count() < 0) {
    throw IllegalArgumentException(
        "maxConnections and maxPendingAcquires must be at least 1, and the timeout at least 0");
  }
}

Future<Ref<Channel>> FixedChannelPool::acquire() {
  const ChannelResult result = newResult();
  internal::MutexLock lock(queueMutex_);
  if (acquired_ < maxConnections_ || refusing_) {
    ++acquired_;
    lock.unlock();
    lend(result);
  } else if (std::ssize(waiting_) >= maxPendingAcquires_) {
    lock.unlock();
    result.tryFailure(
        IllegalStateException(fmt::format("{} callers are waiting for a channel already", maxPendingAcquires_)));
  } else {
    const uint64_t ticket = ++lastTicket_;
    waiting_.emplace(ticket, result);
    lock.unlock();
    watch(ticket, result);
  }
  return result;
}

// Takes a caller out of the queue when it times out or cancels, or when its loop shuts down.
void FixedChannelPool::watch(uint64_t ticket, const ChannelResult& result) {
  const auto expire = [self = Ref(*this), ticket] {
    const bool lends = self->action_ == AcquireTimeoutAction::kNew;
    const ChannelResult late = self->leaveQueue(ticket, lends);
    if (!late) return;
    if (lends) return self->lend(late);
    late.tryFailure(
        TimeoutException(fmt::format("no channel came free in {} ms", self->acquireTimeout_.count() / 1'000'000)));
  };
  const auto giveUp = [self = Ref(*this), ticket] {
    if (const ChannelResult left = self->leaveQueue(ticket, false)) {
      left.tryFailure(RejectedExecutionException("the pool's group has shut down"));
    }
  };
  try {
    const ScheduledFuture timer = result.state()->executor().schedule(expire, acquireTimeout_);
    timer.addListener([giveUp](const Future<void>&) { giveUp(); });
    internal::addTidyingListener(Future<Ref<Channel>>(result),
                                 [timer](const Future<Ref<Channel>>&) { timer.cancel(); });
  } catch (const RejectedExecutionException&) {
    giveUp();
  }
}

// Null if that caller has left already.
FixedChannelPool::ChannelResult FixedChannelPool::leaveQueue(uint64_t ticket, bool withLoan) {
  const internal::MutexLock lock(queueMutex_);
  auto node = waiting_.extract(ticket);
  if (node && withLoan) ++acquired_;
  return node ? std::move(node.mapped()) : ChannelResult();
}

void FixedChannelPool::loanEnded() {
  internal::MutexLock lock(queueMutex_);
  if (--acquired_ >= maxConnections_ || waiting_.empty()) return;
  ++acquired_;
  const ChannelResult next = std::move(waiting_.extract(waiting_.begin()).mapped());
  lock.unlock();
  // The next loan starts in a task, since a long queue of loans that fail at once would otherwise recurse.
  next.state()->executor().executeCleanup(
      [self = Ref(*this), next] { next.isDone() ? self->loanEnded() : self->lend(next); });
}

Future<void> FixedChannelPool::closeAsync() {
  internal::MutexLock lock(queueMutex_);
  refusing_ = true;
  const absl::btree_map<uint64_t, ChannelResult> waiting = std::exchange(waiting_, {});
  lock.unlock();
  for (const auto& [ticket, result] : waiting) result.tryFailure(closedException());
  return SimpleChannelPool::closeAsync();
}

int32_t FixedChannelPool::acquiredChannelCount() const {
  const internal::MutexLock lock(queueMutex_);
  return acquired_;
}

}  // namespace netty
