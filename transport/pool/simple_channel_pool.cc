#include "netty_cpp/transport/pool/simple_channel_pool.h"

#include <algorithm>
#include <atomic>
#include <cassert>
#include <memory>
#include <vector>

#include "netty_cpp/transport/bootstrap/internal/claim.h"
#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {
namespace {

// No health check could tell.
bool isOnItsWayToClose(Channel& channel) {
  return channel.isActive() && channel.unsafe().has(internal::ChannelUnsafe::kAskedToClose);
}

}  // namespace

struct SimpleChannelPool::Owner {
  explicit Owner(SimpleChannelPool& pool) : pool(&pool) { internal::RefAccess::allowTryRetain(pool); }

  Ref<SimpleChannelPool> lock() {
    const internal::MutexLock lock(mutex);
    return pool != nullptr && internal::RefAccess::tryRetain(*pool) ? Ref<SimpleChannelPool>::adopt(pool) : nullptr;
  }

  internal::Mutex mutex;
  SimpleChannelPool* pool ABSL_GUARDED_BY(mutex);
};

SimpleChannelPool::SimpleChannelPool(const Bootstrap& bootstrap, Ref<ChannelPoolHandler> handler,
                                     ChannelHealthChecker healthCheck, bool releaseHealthCheck, bool lastRecentUsed)
    : owner_(std::make_shared<Owner>(*this)),
      bootstrap_(bootstrap),
      handler_(std::move(handler)),
      healthCheck_(std::move(healthCheck)),
      releaseHealthCheck_(releaseHealthCheck),
      lastRecentUsed_(lastRecentUsed) {
  if (!handler_) throw NullPointerException("the pool's handler is null");
  bootstrap_.handler([handler = handler_](Channel& channel) { handler->channelCreated(channel); });
}

SimpleChannelPool::ChannelResult SimpleChannelPool::newResult() const {
  return internal::newClaim<Ref<Channel>>(bootstrap_.nextEventLoop(), [owner = owner_](const Ref<Channel>& channel) {
    const Ref<SimpleChannelPool> pool = owner->lock();
    pool ? void(pool->release(*channel)) : void(channel->close());
  });
}

SimpleChannelPool::~SimpleChannelPool() {
  {
    const internal::MutexLock lock(owner_->mutex);
    owner_->pool = nullptr;
  }
  for (const Member& member : idle_) member.channel->close();
}

Throwable SimpleChannelPool::closedException() { return IllegalStateException("the pool is closed"); }

Future<Ref<Channel>> SimpleChannelPool::acquire() {
  const ChannelResult result = newResult();
  lend(result);
  return result;
}

// The member has no channel if none is idle.
SimpleChannelPool::Member SimpleChannelPool::takeIdle() {
  while (true) {
    internal::MutexLock lock(mutex_);
    if (idle_.empty()) return {};
    Member member = std::move(lastRecentUsed_ ? idle_.back() : idle_.front());
    lastRecentUsed_ ? idle_.pop_back() : idle_.pop_front();
    if (!isExpired(member, member.channel->eventLoop().now())) return member;
    lock.unlock();
    member.channel->close();
  }
}

void SimpleChannelPool::lend(const ChannelResult& result) {
  const Member member = takeIdle();
  if (!member.channel) return lendNew(result);
  member.channel->unsafe().invokeLater([self = Ref(*this), member, result] {
    self->checkHealth(*member.channel, [self, member, result](bool healthy) {
      if (healthy) return self->handOver(member, result);
      member.channel->close();
      self->lend(result);
    });
  });
}

void SimpleChannelPool::lendNew(const ChannelResult& result) {
  try {
    if (const internal::MutexLock lock(mutex_); closed_) closedException().rethrow();
    bootstrap_.connect().addListener([self = Ref(*this), result](const ChannelFuture& connected) {
      if (!connected.isSuccess()) return self->failLoan(result, connected.cause());
      self->handOver({connected.channel(), connected.channel().eventLoop().now()}, result);
    });
  } catch (...) {
    failLoan(result, Throwable::current());
  }
}

Ref<Channel> SimpleChannelPool::lendIdleNow() {
  assert(!healthCheck_);
  for (Member member = takeIdle(); member.channel; member = takeIdle()) {
    assert(member.channel->eventLoop().inEventLoop());
    if (member.channel->isActive() && !isOnItsWayToClose(*member.channel)) {
      beginLoan(member);
      return std::move(member.channel);
    }
    member.channel->close();
  }
  return nullptr;
}

// If this throws, the channel is closed.
void SimpleChannelPool::beginLoan(const Member& member) {
  try {
    handler_->channelAcquired(*member.channel);
    const internal::MutexLock lock(mutex_);
    if (closed_) closedException().rethrow();
    lent_.emplace(member.channel->id(), member.firstLent);
  } catch (...) {
    member.channel->close();
    throw;
  }
}

void SimpleChannelPool::handOver(const Member& member, const ChannelResult& result) {
  try {
    beginLoan(member);
  } catch (...) {
    return failLoan(result, Throwable::current());
  }
  if (!result.trySuccess(member.channel)) release(*member.channel);
}

// The loan ends before the result fails, so that the result's listeners can acquire again.
void SimpleChannelPool::failLoan(const ChannelResult& result, const Throwable& cause) {
  loanEnded();
  result.tryFailure(cause);
}

// This runs on the channel's loop, and calls `then` there too.
void SimpleChannelPool::checkHealth(Channel& channel, const std::function<void(bool healthy)>& then) const {
  if (isOnItsWayToClose(channel)) return then(false);
  if (!healthCheck_) return then(channel.isActive());
  try {
    healthCheck_(channel).addListener([channel = Ref(channel), then](const Future<bool>& verdict) {
      channel->unsafe().invokeLater(std::bind_front(then, verdict.isSuccess() && verdict.get()));
    });
  } catch (...) {
    channel.pipeline().fireExceptionCaught(Throwable::current());
    then(false);
  }
}

Future<void> SimpleChannelPool::release(Channel& channel) {
  internal::MutexLock lock(mutex_);
  const auto loan = lent_.extract(channel.id());
  const bool wasLent = !loan.empty();
  if (wasLent) returning_.emplace(channel.id(), Member{channel, loan.mapped()});
  lock.unlock();
  if (!wasLent) {
    channel.close();
    return channel.newFailedFuture(IllegalArgumentException(channel.toString() + " is not on loan from this pool"));
  }
  const Promise<void> released = channel.eventLoop().newPromise();
  channel.unsafe().invokeLater([self = Ref(*this), &channel, released] {
    const auto finish = [self, channel = Ref(channel), released](bool healthy) {
      const Throwable failure = self->takeBack(*channel, healthy);
      failure ? released.tryFailure(failure) : released.trySuccess();
    };
    self->releaseHealthCheck_ ? self->checkHealth(channel, finish) : finish(true);
  });
  return released;
}

void SimpleChannelPool::takeBackNow(Channel& channel) {
  assert(!healthCheck_ && channel.eventLoop().inEventLoop());
  if (const Throwable failure = takeBack(channel, channel.isActive() && !isOnItsWayToClose(channel))) failure.rethrow();
}

// The channel is among those that are returning or, if release() has not seen it, those that are lent.
Throwable SimpleChannelPool::takeBack(Channel& channel, bool healthy) {
  Throwable failure;
  try {
    handler_->channelReleased(channel);
  } catch (...) {
    failure = Throwable::current();
  }
  const TimePoint now = channel.eventLoop().now();
  Ref<Channel> unwanted;
  internal::MutexLock lock(mutex_);
  const auto loan = lent_.extract(channel.id());
  Member member = loan ? Member{channel, loan.mapped()} : std::move(returning_.extract(channel.id()).mapped());
  member.released = now;
  if (healthy && !failure && !closed_ && !isExpired(member, now)) {
    idle_.push_back(std::move(member));
    if (std::ssize(idle_) > eviction_.maxIdleChannels) {
      unwanted = std::move(idle_.front().channel);
      idle_.pop_front();
    }
  } else {
    unwanted = channel;
  }
  const bool needsSweep = !sweepIsDue_;
  lock.unlock();
  if (unwanted) unwanted->close();
  if (needsSweep) sweepLater(channel.eventLoop());
  loanEnded();
  return failure;
}

void SimpleChannelPool::setEviction(const ChannelPoolEviction& eviction) {
  if (eviction.maxIdleTime.count() <= 0 || eviction.maxLifeTime.count() <= 0) {
    throw IllegalArgumentException("maxIdleTime and maxLifeTime must be positive");
  }
  internal::checkAtLeast(0, eviction.maxIdleChannels, "maxIdleChannels");
  {
    const internal::MutexLock lock(mutex_);
    eviction_ = eviction;
  }
  sweep();
}

int32_t SimpleChannelPool::idleChannelCount() const {
  const internal::MutexLock lock(mutex_);
  return static_cast<int32_t>(idle_.size());
}

bool SimpleChannelPool::isExpired(const Member& member, TimePoint now) const {
  return now - member.released >= eviction_.maxIdleTime || now - member.firstLent >= eviction_.maxLifeTime;
}

// One timer serves all the idle channels, so that a loan neither starts nor cancels one.
void SimpleChannelPool::sweepLater(EventLoop& loop) {
  internal::MutexLock lock(mutex_);
  const Duration shorter = std::min(eviction_.maxIdleTime, eviction_.maxLifeTime);
  if (idle_.empty() || shorter == Duration::max() || std::exchange(sweepIsDue_, true)) return;
  lock.unlock();
  try {
    loop.schedule(
        [owner = owner_] {
          if (const Ref<SimpleChannelPool> pool = owner->lock()) pool->sweep();
        },
        shorter / 4);
  } catch (const RejectedExecutionException&) {  // NOLINT(bugprone-empty-catch): the loop has closed its channels.
  }
}

void SimpleChannelPool::sweep() {
  std::vector<Ref<Channel>> unwanted;
  internal::MutexLock lock(mutex_);
  sweepIsDue_ = false;
  if (idle_.empty()) return;
  const Ref<EventLoop> loop = idle_.back().channel->eventLoop();
  const TimePoint now = loop->now();
  int64_t excess = std::ssize(idle_) - eviction_.maxIdleChannels;
  for (Member& member : std::exchange(idle_, {})) {
    if (excess-- > 0 || isExpired(member, now) || !member.channel->isActive()) {
      unwanted.push_back(std::move(member.channel));
    } else {
      idle_.push_back(std::move(member));
    }
  }
  lock.unlock();
  for (const Ref<Channel>& channel : unwanted) channel->close();
  sweepLater(*loop);
}

void SimpleChannelPool::close() {
  const Future<void> closed = closeAsync();
  // A loop that waited could be the one that has to close a channel, or the one that such a loop is waiting for.
  if (internal::currentExecutor == nullptr && !closed.state()->executor().inEventLoop()) closed.await();
}

Future<void> SimpleChannelPool::closeAsync() {
  internal::MutexLock lock(mutex_);
  if (closed_) return closed_;
  const Promise<void> closed = closed_ = bootstrap_.nextEventLoop().newPromise();
  closed.setUncancellable();
  std::vector<Ref<Channel>> channels;
  for (Member& member : std::exchange(idle_, {})) channels.push_back(std::move(member.channel));
  for (const auto& [id, member] : returning_) channels.push_back(member.channel);
  lock.unlock();

  // The channels belong to several loops, which rules out a PromiseCombiner.
  const auto open = std::make_shared<std::atomic<size_t>>(channels.size());
  if (channels.empty()) closed.trySuccess();
  for (const Ref<Channel>& channel : channels) {
    channel->close().addListener([open, closed](const ChannelFuture&) {
      if (--*open == 0) closed.trySuccess();
    });
  }
  return closed;
}

}  // namespace netty
