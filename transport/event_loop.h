// EventLoop, the executor that does all the I/O of the channels registered with it, and keeps them alive. Shutting it
// down closes them. Counted, thread-safe, and a group of one.
#pragma once

#include <cstdint>
#include <vector>

#include "netty_cpp/concurrent/event_executor.h"
#include "netty_cpp/transport/event_loop_group_view.h"
#include "netty_cpp/transport/internal/loop_meter.h"
#include "netty_cpp/transport/internal/registered_channels.h"

namespace netty {

class EventLoop : public virtual EventExecutor, public virtual EventLoopGroup {
 public:
  // As EventExecutor::parent().
  EventLoopGroupView parent() { return EventLoopGroupView(EventExecutor::parent().chooser()); }
  int32_t registeredChannels() const { return channels_.size(); }
  // For the loop's thread only.
  std::vector<Ref<Channel>> channels() const;
  // It neither waits for the loop nor disturbs it.
  EventLoopMetric metric() const;
  // For this library's own use.
  const internal::LoopMeter& meter() const { return meter_; }
  internal::RegisteredChannels& registry() { return channels_; }

 protected:
  EventLoop();
  ~EventLoop() override;

  // A loop begins a turn when it wakes, and ends the turn before it waits again.
  void beginTurn(std::chrono::steady_clock::time_point now) { meter_.beginTurn(now); }
  void endTurn() { endTurn(now()); }
  void endTurn(std::chrono::steady_clock::time_point now) { meter_.endTurn(now); }
  void endLastTurn() { meter_.stop(now()); }

  // On the loop's thread. The channels leave in later tasks.
  void closeAllChannels();

 private:
  virtual int64_t countPendingTasks() const { return 0; }

  internal::RegisteredChannels channels_;
  internal::LoopMeter meter_;
};

}  // namespace netty
