// ChannelPool lends out connections to one address, for one user at a time.
//
//   Ref<ChannelPool> pool = make<FixedChannelPool>(bootstrap.remoteAddress("db", 5432), make<MyPoolHandler>(), 8);
//   pool->acquire().addListener([pool](const Future<Ref<Channel>>& f) { ...; pool->release(*f.get()); });
//
// Counted and thread-safe. Release every channel that you acquire, even one that has closed. Dropping the last Ref
// closes the idle channels.
#pragma once

#include <functional>

#include "netty_cpp/transport/channel.h"

namespace netty {

// Each call is on the channel's loop, so several may run at once. If one throws, the channel is closed.
class ChannelPoolHandler : public virtual ReferenceCounted {
 public:
  // The place to add the channel's handlers.
  virtual void channelCreated(Channel& channel) = 0;
  virtual void channelAcquired(Channel& channel) {}
  virtual void channelReleased(Channel& channel) {}
};

using AbstractChannelPoolHandler = ChannelPoolHandler;

// Called on the channel's loop. A channel that is not healthy, or whose check fails, is closed. A null checker asks
// isActive(). A channel whose close() is still under way is never healthy.
using ChannelHealthChecker = std::function<Future<bool>(Channel&)>;

class ChannelPool : public ReferenceCounted {
 public:
  // If the future is cancelled, the channel goes back to the pool.
  virtual Future<Ref<Channel>> acquire() = 0;
  // A channel that this pool has not lent is closed, and the future fails with IllegalArgumentException.
  virtual Future<void> release(Channel& channel) = 0;
  // Closes the idle channels, and the others as they are released. Acquiring then fails with IllegalStateException.
  // It waits until the idle channels have closed, unless it is called on an executor's thread.
  virtual void close() = 0;
};

}  // namespace netty
