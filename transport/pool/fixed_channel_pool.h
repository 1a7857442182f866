// FixedChannelPool lends at most `maxConnections` channels at once. Other callers wait, first come first served. See
// ChannelPool.
#pragma once

#include <cstdint>

#include "absl/container/btree_map.h"
#include "netty_cpp/transport/pool/simple_channel_pool.h"
#include "netty_cpp/util/internal/mutex.h"

namespace netty {

class FixedChannelPool : public SimpleChannelPool {
 public:
  // What happens to a caller who has waited too long: it gets a channel beyond the limit, or a TimeoutException.
  enum class AcquireTimeoutAction : uint8_t { kNew, kFail };

  // Past `maxPendingAcquires` waiting callers, acquiring fails at once with IllegalStateException.
  FixedChannelPool(const Bootstrap& bootstrap, Ref<ChannelPoolHandler> handler, int32_t maxConnections,
                   int32_t maxPendingAcquires = INT32_MAX)
      : FixedChannelPool(bootstrap, std::move(handler), nullptr, AcquireTimeoutAction::kFail, Duration::max(),
                         maxConnections, maxPendingAcquires) {}
  // The timeout covers the wait for a turn, not the connect.
  FixedChannelPool(const Bootstrap& bootstrap, Ref<ChannelPoolHandler> handler, ChannelHealthChecker healthCheck,
                   AcquireTimeoutAction action, Duration acquireTimeout, int32_t maxConnections,
                   int32_t maxPendingAcquires, bool releaseHealthCheck = true, bool lastRecentUsed = true);

  Future<Ref<Channel>> acquire() override;
  Future<void> closeAsync() override;
  // Counts the channels on loan, and those that are being connected or checked for a caller.
  int32_t acquiredChannelCount() const;

 private:
  void loanEnded() override;
  void watch(uint64_t ticket, const ChannelResult& result);
  ChannelResult leaveQueue(uint64_t ticket, bool withLoan);

  const AcquireTimeoutAction action_;
  const Duration acquireTimeout_;
  const int32_t maxConnections_;
  const int32_t maxPendingAcquires_;

  mutable internal::Mutex queueMutex_;
  absl::btree_map<uint64_t, ChannelResult> waiting_ ABSL_GUARDED_BY(queueMutex_);
  uint64_t lastTicket_ ABSL_GUARDED_BY(queueMutex_) = 0;
  int32_t acquired_ ABSL_GUARDED_BY(queueMutex_) = 0;
  bool refusing_ ABSL_GUARDED_BY(queueMutex_) = false;
};

}  // namespace netty
