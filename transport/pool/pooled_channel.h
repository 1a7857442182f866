// PooledChannel, a channel on loan that goes back to its pool by itself.
//
//   const PooledChannel lent(pool, co_await pool->acquire());
//
// If an exception or a cancellation ends it, an exchange may be half done, so the channel is closed first. It is
// move-only, and one thread at a time may use it.
#pragma once

#include <exception>
#include <utility>

#include "netty_cpp/transport/pool/channel_pool.h"

namespace netty {

class [[nodiscard]] PooledChannel {
 public:
  // `channel` is on loan from `pool`.
  PooledChannel(Ref<ChannelPool> pool, Ref<Channel> channel) : pool_(std::move(pool)), channel_(std::move(channel)) {}
  PooledChannel(PooledChannel&&) noexcept = default;
  PooledChannel& operator=(PooledChannel other) noexcept {
    std::swap(pool_, other.pool_);
    std::swap(channel_, other.channel_);
    return *this;
  }
  // The count at construction is no baseline: a task may have been running inside another task's unwinding then.
  ~PooledChannel() { std::uncaught_exceptions() > 0 ? discard() : release(); }

  // Throws IllegalStateException once the channel has gone back.
  Channel& channel() const;

  // These give the channel back now, and do nothing the second time. discard() closes it first, so that it is not lent
  // again.
  void release() noexcept;
  void discard() noexcept;

 private:
  Ref<ChannelPool> pool_;
  Ref<Channel> channel_;
};

}  // namespace netty
