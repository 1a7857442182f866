// One channel's delayed writes and paused reading, for a traffic shaping handler. Only the context's executor may use
// it.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <list>

#include "netty_cpp/concurrent/scheduled_future.h"
#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/pending_write_queue.h"

namespace netty::internal {

class ShapedChannel final : public ReferenceCounted {
 public:
  // `totalQueuedBytes` is the handler's, which each timer keeps alive.
  ShapedChannel(ChannelHandlerContext& ctx, int32_t writabilityIndex, std::atomic<int64_t>& totalQueuedBytes)
      : ctx_(ctx), writabilityIndex_(writabilityIndex), totalQueuedBytes_(totalQueuedBytes), writes_(ctx) {}

  void pauseReading(Duration wait);

  // Never overtakes an earlier write.
  void write(Message msg, const ChannelPromise& promise, int64_t size, Duration wait);
  int64_t queuedBytes() const { return queuedBytes_; }
  void makeUnwritableUntilEmpty();

  // Lets everything through, now and from now on.
  void stop();

 private:
  using TimePoint = std::chrono::steady_clock::time_point;
  using Action = void (ShapedChannel::*)();

  struct Delay {
    int64_t size;
    TimePoint due;
  };

  void replaceTimer(ScheduledFuture& timer, Duration delay, Action action);
  void resumeReading();
  void sendDue();
  void setWritable(bool writable);

  ChannelHandlerContext& ctx_;
  const int32_t writabilityIndex_;
  std::atomic<int64_t>& totalQueuedBytes_;
  PendingWriteQueue writes_;
  std::list<Delay> delays_;  // One for each of the writes.
  int64_t queuedBytes_ = 0;
  ScheduledFuture writeTimer_;
  ScheduledFuture readTimer_;
  ReadPause pause_;
  bool stopped_ = false;
};

}  // namespace netty::internal
