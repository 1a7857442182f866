// IdleStateHandler fires an IdleStateEvent when a channel has not read, written, or done either for a while, and again
// each time as long passes.
//
//   pipeline.addLast(make<IdleStateHandler>(60s, 30s, 0s), make<MyHandler>());  // Zero turns one off.
//
// A write counts when it completes. The clock starts when the channel is active and the handler has been added.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <utility>

#include "netty_cpp/concurrent/scheduled_future.h"
#include "netty_cpp/handler/timeout/idle_state_event.h"
#include "netty_cpp/transport/channel_duplex_handler.h"
#include "netty_cpp/util/durations.h"

namespace netty {

class IdleStateHandler : public ChannelDuplexHandler {
 public:
  IdleStateHandler(int32_t readerIdleSeconds, int32_t writerIdleSeconds, int32_t allIdleSeconds)
      : IdleStateHandler(std::chrono::seconds(readerIdleSeconds), std::chrono::seconds(writerIdleSeconds),
                         std::chrono::seconds(allIdleSeconds)) {}
  IdleStateHandler(Duration readerIdleTime, Duration writerIdleTime, Duration allIdleTime)
      : IdleStateHandler(false, readerIdleTime, writerIdleTime, allIdleTime) {}
  // With `observeOutput`, an event after the first is left out if queued output has moved since the last one.
  IdleStateHandler(bool observeOutput, Duration readerIdleTime, Duration writerIdleTime, Duration allIdleTime);

  int64_t getReaderIdleTimeInMillis() const { return millisOf(IdleState::kReaderIdle); }
  int64_t getWriterIdleTimeInMillis() const { return millisOf(IdleState::kWriterIdle); }
  int64_t getAllIdleTimeInMillis() const { return millisOf(IdleState::kAllIdle); }
  // Start the time again, as if the channel had just read or written. Call them on the handler's executor.
  void resetReadTimeout() { resetTimeout(IdleState::kReaderIdle); }
  void resetWriteTimeout() { resetTimeout(IdleState::kWriterIdle); }

  void handlerAdded(ChannelHandlerContext& ctx) override;
  void handlerRemoved(ChannelHandlerContext& ctx) override { stop(); }
  void channelRegistered(ChannelHandlerContext& ctx) override;
  void channelActive(ChannelHandlerContext& ctx) override;
  void channelInactive(ChannelHandlerContext& ctx) override;
  void channelRead(ChannelHandlerContext& ctx, Message msg) override;
  void channelReadComplete(ChannelHandlerContext& ctx) override;
  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override;

 protected:
  virtual void channelIdle(ChannelHandlerContext& ctx, const IdleStateEvent& event);

 private:
  using TimePoint = std::chrono::steady_clock::time_point;
  using OutputState = std::pair<int64_t, int32_t>;  // The bytes queued, and those left of the write under way.

  struct Watch {
    Duration limit;
    ScheduledFuture timer;
    // A write's listener runs on its promise's executor, which need not be the handler's.
    std::atomic<TimePoint> lastActivity;
    std::atomic<bool> first = true;
    OutputState output;
  };

  static OutputState outputOf(Channel& channel);
  Watch& watch(IdleState state) { return watches_[static_cast<size_t>(state)]; }
  int64_t millisOf(IdleState state) const;
  bool watches(IdleState direction);
  void start(ChannelHandlerContext& ctx);
  void stop();
  void resetTimeout(IdleState direction);
  void restart(IdleState direction);
  void noteActivity(IdleState direction);
  void schedule(ChannelHandlerContext& ctx, IdleState state, Duration delay);
  void check(ChannelHandlerContext& ctx, IdleState state);

  std::array<Watch, 3> watches_;
  Ref<EventExecutor> clock_;              // Set once started.
  ChannelHandlerContext* ctx_ = nullptr;  // Set from start() until stop(), to check the thread of a reset.
  const bool observeOutput_;
  bool stopped_ = false;
  bool reading_ = false;
};

}  // namespace netty
