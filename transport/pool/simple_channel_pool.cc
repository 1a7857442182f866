#include "netty_cpp/transport/pool/simple_channel_pool.h"

#include <atomic>
#include <memory>

#include "netty_cpp/transport/bootstrap/internal/claim.h"
#include "netty_cpp/util/exceptions.h"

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
  for (const Ref<Channel>& channel : idle_) channel->close();
}

Throwable SimpleChannelPool::closedException() { return IllegalStateException("the pool is closed"); }

Future<Ref<Channel>> SimpleChannelPool::acquire() {
  const ChannelResult result = newResult();
  lend(result);
  return result;
}

void SimpleChannelPool::lend(const ChannelResult& result) {
  internal::MutexLock lock(mutex_);
  const bool closed = static_cast<bool>(closed_);
  Ref<Channel> channel;
  if (!idle_.empty()) {
    channel = std::move(lastRecentUsed_ ? idle_.back() : idle_.front());
    lastRecentUsed_ ? idle_.pop_back() : idle_.pop_front();
  }
  lock.unlock();
  if (closed) return failLoan(result, closedException());

  if (channel) {
    return channel->unsafe().invokeLater([self = Ref(*this), channel, result] {
      self->checkHealth(*channel, [self, channel, result](bool healthy) {
        if (healthy) return self->handOver(*channel, result);
        channel->close();
        self->lend(result);
      });
    });
  }
  try {
    bootstrap_.connect().addListener([self = Ref(*this), result](const ChannelFuture& connected) {
      connected.isSuccess() ? self->handOver(connected.channel(), result) : self->failLoan(result, connected.cause());
    });
  } catch (...) {
    failLoan(result, Throwable::current());
  }
}

void SimpleChannelPool::handOver(Channel& channel, const ChannelResult& result) {
  try {
    handler_->channelAcquired(channel);
    const internal::MutexLock lock(mutex_);
    if (closed_) closedException().rethrow();
    lent_.insert(channel.id());
  } catch (...) {
    channel.close();
    return failLoan(result, Throwable::current());
  }
  if (!result.trySuccess(Ref(channel))) release(channel);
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
  const bool wasLent = lent_.erase(channel.id()) > 0;
  if (wasLent) returning_.emplace(channel.id(), channel);
  lock.unlock();
  if (!wasLent) {
    channel.close();
    return channel.newFailedFuture(IllegalArgumentException(channel.toString() + " is not on loan from this pool"));
  }
  const Promise<void> released = channel.eventLoop().newPromise();
  channel.unsafe().invokeLater([self = Ref(*this), &channel, released] {
    if (!self->releaseHealthCheck_) return self->takeBack(channel, true, released);
    self->checkHealth(channel, [self, channel = Ref(channel), released](bool healthy) {
      self->takeBack(*channel, healthy, released);
    });
  });
  return released;
}

void SimpleChannelPool::takeBack(Channel& channel, bool healthy, const Promise<void>& released) {
  Throwable failure;
  try {
    handler_->channelReleased(channel);
  } catch (...) {
    failure = Throwable::current();
  }
  internal::MutexLock lock(mutex_);
  const bool kept = healthy && !failure && !closed_;
  if (kept) idle_.emplace_back(channel);
  returning_.erase(channel.id());
  lock.unlock();
  if (!kept) channel.close();
  loanEnded();
  failure ? released.tryFailure(failure) : released.trySuccess();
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
  std::deque<Ref<Channel>> channels = std::exchange(idle_, {});
  for (const auto& [id, channel] : returning_) channels.push_back(channel);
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
