// The state that only some channels need, kept apart so that an idle accepted connection stays small.
#pragma once

#include <vector>

#include "netty_cpp/concurrent/scheduled_future.h"
#include "netty_cpp/transport/abstract_unsafe.h"
#include "netty_cpp/transport/event_loop.h"

namespace netty {

struct AbstractUnsafe::Rare {
  ChannelPromise connectPromise;
  ScheduledFuture connectTimeout;
  bool retriesConnect = false;
  bool activeBeforeConnect = false;
  Throwable firstWriteError;
  ScheduledFuture stallTimer;  // Of closeAfterFlush().
  std::vector<AnyRunnable> afterRegistration;
  // Another thread may still be looking at a loop that the channel has left.
  std::vector<Ref<EventLoop>> laterLoops;
};

}  // namespace netty
