// SingleThreadEventLoop, the base of loops that own one thread. See SingleThreadEventExecutor for how to write run().
#pragma once

#include <utility>

#include "netty_cpp/concurrent/single_thread_event_executor.h"
#include "netty_cpp/transport/event_loop.h"

namespace netty {

class SingleThreadEventLoop : public SingleThreadEventExecutor, public EventLoop {
 protected:
  // What tasks get in a turn that had no I/O. Asking the kernel for events more often would cost more than they do.
  static constexpr std::chrono::microseconds kTaskTimeWithoutIo{20};

  explicit SingleThreadEventLoop(Ref<Executor> executor, bool addTaskWakesUp = false)
      : SingleThreadEventExecutor(std::move(executor), addTaskWakesUp) {}

  // Once shutdown has begun, closes every channel first.
  bool confirmShutdown() {
    if (!isShuttingDown()) return false;
    closeAllChannels();
    return SingleThreadEventExecutor::confirmShutdown();
  }

  // For the pause between two channels of a turn. One read can open and close dozens of HTTP/2 streams, and the next
  // connection's streams can have their memory while it is still in the cache. The tasks that end them run early only
  // if no other task is waiting, so handlers see what they would if the next channel's input had come a turn later.
  void endClosedChannelsEarly() {
    constexpr int32_t kWorthwhile = 16;
    int32_t count = registry().ending();
    if (count < kWorthwhile || count != pendingTasks()) [[likely]]
      return;
    while (count-- > 0) runOneTask();
  }

  // How long the loop may sleep if no task comes. Duration::max() means for ever.
  Duration timeToSleep() const {
    const TimePoint deadline = nextDeadline();
    if (deadline == TimePoint::max()) return Duration::max();
    const TimePoint time = now();
    return deadline <= time ? Duration() : Duration(deadline - time);
  }

  // Closes the channels that came at the last moment, or that a run() which threw left open. Overrides must call it.
  void cleanup() override {
    closeAllChannels();
    endLastTurn();
  }

 private:
  int64_t countPendingTasks() const final { return pendingTasks(); }
};

}  // namespace netty
