// SimpleChannelPool connects whenever it has no healthy idle channel, without limit. See ChannelPool.
#pragma once

#include <deque>
#include <memory>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "netty_cpp/transport/bootstrap/bootstrap.h"
#include "netty_cpp/transport/pool/channel_pool.h"
#include "netty_cpp/util/internal/mutex.h"

namespace netty {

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

 protected:
  using ChannelResult = Promise<Ref<Channel>>;

  ChannelResult newResult() const;
  static Throwable closedException();
  // Each call is answered by one call of loanEnded(): when it has failed, or its channel has been released.
  void lend(const ChannelResult& result);
  virtual void loanEnded() {}

 private:
  // How a future finds the pool, which it does not keep alive.
  struct Owner;

  void handOver(Channel& channel, const ChannelResult& result);
  void failLoan(const ChannelResult& result, const Throwable& cause);
  void checkHealth(Channel& channel, const std::function<void(bool healthy)>& then) const;
  void takeBack(Channel& channel, bool healthy, const Promise<void>& released);

  const std::shared_ptr<Owner> owner_;
  Bootstrap bootstrap_;
  const Ref<ChannelPoolHandler> handler_;
  const ChannelHealthChecker healthCheck_;
  const bool releaseHealthCheck_;
  const bool lastRecentUsed_;

  internal::Mutex mutex_;
  std::deque<Ref<Channel>> idle_ ABSL_GUARDED_BY(mutex_);
  absl::flat_hash_set<ChannelId> lent_ ABSL_GUARDED_BY(mutex_);
  absl::flat_hash_map<ChannelId, Ref<Channel>> returning_ ABSL_GUARDED_BY(mutex_);  // Released, and not yet idle.
  Promise<void> closed_ ABSL_GUARDED_BY(mutex_);                                    // Null until the pool is closed.
};

}  // namespace netty
