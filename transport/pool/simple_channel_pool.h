// SimpleChannelPool connects whenever it has no healthy idle channel, without limit. See ChannelPool.
#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <memory>

#include "absl/container/flat_hash_map.h"
#include "netty_cpp/transport/bootstrap/bootstrap.h"
#include "netty_cpp/transport/pool/channel_pool.h"
#include "netty_cpp/util/internal/mutex.h"

namespace netty {

// When a pool closes a healthy channel. A channel on loan is never closed. As in Netty, there is no limit by default.
struct ChannelPoolEviction {
  // Since the channel was last released, and since it was first lent. A channel that is past either is not lent again,
  // and is closed within a quarter of the shorter limit.
  Duration maxIdleTime = Duration::max();
  Duration maxLifeTime = Duration::max();
  // Past this, the channel that has been idle for longest is closed.
  int32_t maxIdleChannels = INT32_MAX;
};

class SimpleChannelPool : public ChannelPool {
 public:
  // `bootstrap` needs a group, a channel class and a remote address; its handler is replaced. Health is checked on
  // every acquire and, with `releaseHealthCheck`, on release. Without `lastRecentUsed`, the longest idle channel goes
  // first.
  SimpleChannelPool(const Bootstrap& bootstrap, Ref<ChannelPoolHandler> handler,
                    ChannelHealthChecker healthCheck = nullptr, bool releaseHealthCheck = true,
                    bool lastRecentUsed = true);
  ~SimpleChannelPool() override;

  Future<Ref<Channel>> acquire() override;
  Future<void> release(Channel& channel) override;
  void close() override;
  // The same without waiting. The future succeeds when the idle channels have closed.
  virtual Future<void> closeAsync();

  // Throws IllegalArgumentException unless the times are positive, and the count is not negative.
  void setEviction(const ChannelPoolEviction& eviction);
  int32_t idleChannelCount() const;

 protected:
  using ChannelResult = Promise<Ref<Channel>>;

  ChannelResult newResult() const;
  static Throwable closedException();
  // Each call is answered by one call of loanEnded(): when it has failed, or its channel has been released.
  void lend(const ChannelResult& result);
  // The same with a new connection, whatever is idle.
  void lendNew(const ChannelResult& result);
  // These two need no task, but the pool must have no health checker, and only the calling loop. The first gives null
  // if no channel is idle. The second is for a channel that is on loan, and throws what the handler does.
  Ref<Channel> lendIdleNow();
  void takeBackNow(Channel& channel);
  virtual void loanEnded() {}

 private:
  // How a future finds the pool, which it does not keep alive.
  struct Owner;
  using TimePoint = std::chrono::steady_clock::time_point;
  struct Member {
    Ref<Channel> channel;
    TimePoint firstLent;
    TimePoint released = {};
  };

  Member takeIdle();
  bool isExpired(const Member& member, TimePoint now) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void sweepLater(EventLoop& loop);
  void sweep();
  void beginLoan(const Member& member);
  void handOver(const Member& member, const ChannelResult& result);
  void failLoan(const ChannelResult& result, const Throwable& cause);
  void checkHealth(Channel& channel, const std::function<void(bool healthy)>& then) const;
  Throwable takeBack(Channel& channel, bool healthy);

  const std::shared_ptr<Owner> owner_;
  Bootstrap bootstrap_;
  const Ref<ChannelPoolHandler> handler_;
  const ChannelHealthChecker healthCheck_;
  const bool releaseHealthCheck_;
  const bool lastRecentUsed_;

  mutable internal::Mutex mutex_;
  ChannelPoolEviction eviction_ ABSL_GUARDED_BY(mutex_);
  bool sweepIsDue_ ABSL_GUARDED_BY(mutex_) = false;
  std::deque<Member> idle_ ABSL_GUARDED_BY(mutex_);                           // The longest idle comes first.
  absl::flat_hash_map<ChannelId, TimePoint> lent_ ABSL_GUARDED_BY(mutex_);    // With when each was first lent.
  absl::flat_hash_map<ChannelId, Member> returning_ ABSL_GUARDED_BY(mutex_);  // Released, and not yet idle.
  Promise<void> closed_ ABSL_GUARDED_BY(mutex_);                              // Null until the pool is closed.
};

}  // namespace netty
