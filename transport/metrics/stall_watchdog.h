// StallWatchdog logs a warning when a loop has not come back to its events for too long, while it is still stuck. The
// warning names the loop, the callback, the handler and the channel, once for each stall.
//
//   StallWatchdog watchdog(workers, 100ms, "workers");
//
// It watches from a thread of its own, which its destructor joins. It may outlive the group.
#pragma once

#include <string>

#include "netty_cpp/concurrent/default_event_executor_group.h"
#include "netty_cpp/transport/event_loop.h"

namespace netty {

class StallWatchdog {
 public:
  // It looks four times in each `threshold`, which must be 1 ms or more.
  StallWatchdog(EventLoopGroup& group, Duration threshold, std::string groupName = "the group");

 private:
  const internal::LoopMeter::Inspection inspection_;
  DefaultEventExecutorGroup thread_{1};
};

}  // namespace netty
