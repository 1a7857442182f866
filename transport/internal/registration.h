// Registration ties a channel to an event loop, moves it to another, and unties it. It has no state of its own, so one
// is made for each operation, and tasks take a copy. The state is in the channel's LoopTie and LoopMoves.
//
// Unless a member says otherwise, only the channel's loop may call it. Starting and ending fire events.
#pragma once

#include <vector>

#include "netty_cpp/concurrent/event_executor.h"
#include "netty_cpp/concurrent/runnable.h"
#include "netty_cpp/transport/channel_future.h"

namespace netty {

class EventLoop;

namespace internal {

class ChannelUnsafe;

// What only a channel that leaves its first loop needs.
struct LoopMoves {
  std::vector<AnyRunnable> waitingTasks;
  // Another thread may still be looking at a loop that the channel has left.
  std::vector<Ref<EventExecutor>> formerLoops;
};

class Registration {
 public:
  explicit Registration(ChannelUnsafe& unsafe) : unsafe_(unsafe) {}

  // For any thread.
  void start(EventLoop& loop, const ChannelPromise& promise) const;

  // Leaves the loop in a later task. For a closed channel, that task also fires the last events and tears the pipeline
  // down. The promise may be null.
  void end(const ChannelPromise& promise) const;

 private:
  void handOver(EventLoop& loop, const ChannelPromise& promise) const;
  void join(EventLoop& loop, const ChannelPromise& promise) const;
  void announce(const ChannelPromise& promise, bool isFirst, bool wasActive) const;
  void fail(const ChannelPromise& promise, const Throwable& cause) const;
  void leave() const;

  ChannelUnsafe& unsafe_;
};

}  // namespace internal
}  // namespace netty
