// EventLoop, the executor that does all the I/O of the channels registered with it, and keeps them alive. Shutting it
// down closes them. Counted, thread-safe, and a group of one.
#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "netty_cpp/concurrent/event_executor.h"
#include "netty_cpp/transport/event_loop_group.h"

namespace netty {

class AbstractUnsafe;

class EventLoop : public virtual EventExecutor, public virtual EventLoopGroup {
 public:
  int32_t registeredChannels() const { return channelCount_.load(std::memory_order_relaxed); }

 protected:
  EventLoop();
  ~EventLoop() override;

  // On the loop's thread. The channels leave in later tasks.
  void closeAllChannels();

 private:
  friend class AbstractUnsafe;

  void addChannel(AbstractUnsafe& channel);
  void removeChannel(AbstractUnsafe& channel);

  std::vector<AbstractUnsafe*> channels_;  // Each holds a count on its channel, and knows its place in here.
  std::atomic<int32_t> channelCount_ = 0;
};

}  // namespace netty
