// Registration ties a channel to an event loop, moves it to another, and unties it. It is part of the channel's
// ChannelUnsafe, and owns every loop that the channel has had.
//
// Unless a member says otherwise, only the channel's loop may call it. Starting and ending fire events.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "netty_cpp/concurrent/event_executor.h"
#include "netty_cpp/concurrent/runnable.h"
#include "netty_cpp/transport/channel_future.h"

namespace netty {

class EventLoop;

namespace internal {

class ChannelUnsafe;

class Registration {
 public:
  explicit Registration(ChannelUnsafe& unsafe);
  Registration(const Registration&) = delete;
  ~Registration();

  // For any thread. The loop is null until the first start(), and remains after the channel has left it.
  EventExecutor* loopOrNull() const noexcept { return loop_.load(std::memory_order_acquire); }
  bool hasEverJoined() const noexcept { return joins_ > 0; }
  void start(EventLoop& loop, const ChannelPromise& promise);

  // Leaves the loop in a later task. For a closed channel, that task also fires the last events and tears the pipeline
  // down.
  void end(const ChannelPromise& promise);

  // For a channel that is between two loops. The task must not own the channel.
  void invokeAfterJoining(AnyRunnable task);
  void dropWaitingTasks();

  // For RegisteredChannels.
  Channel& channel() const;
  int32_t& placeInLoop() { return placeInLoop_; }

 private:
  // What only a channel that leaves its first loop needs.
  struct Moves;

  Moves& moves();
  void handOver(EventLoop& loop, const ChannelPromise& promise);
  void join(const ChannelPromise& promise);
  void announce(const ChannelPromise& promise, bool isFirst, bool wasActive);
  void fail(const ChannelPromise& promise, const Throwable& cause);
  void leave();

  std::atomic<EventExecutor*> loop_ = nullptr;  // Counted.
  ChannelUnsafe& unsafe_;
  std::unique_ptr<Moves> moves_;
  int32_t placeInLoop_ = 0;
  std::atomic<uint32_t> joins_ = 0;
};

}  // namespace internal
}  // namespace netty
