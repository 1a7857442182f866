// CloseAfterFlush closes a channel once its flushed writes are sent, or once they have made no progress for a while.
// That is what the end of the peer's input does by default. Only the channel's loop may call it.
#pragma once

#include <cstdint>

#include "netty_cpp/concurrent/scheduled_future.h"
#include "netty_cpp/transport/internal/channel_unsafe.h"

namespace netty::internal {

class CloseAfterFlush {
 public:
  explicit CloseAfterFlush(ChannelUnsafe& unsafe) : unsafe_(unsafe) {}

  // Whether a close could lose anything now.
  static bool isNeeded(ChannelUnsafe& unsafe);

  void start(Duration timeout);
  // Closes the channel, in a later task, if nothing is left to wait for.
  void check();
  void cancel();

 private:
  void watchForStall(Duration period, int32_t checksLeft);
  void close();

  ChannelUnsafe& unsafe_;
  ScheduledFuture stallTimer_;
};

}  // namespace netty::internal
