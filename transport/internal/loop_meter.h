// What a loop is doing and has done. Its own thread writes it, with plain stores, and any thread may read it.
#pragma once

#include <atomic>
#include <bit>
#include <chrono>
#include <cstdint>
#include <string>

#include "netty_cpp/transport/event_loop_metric.h"

namespace netty {

class ChannelHandlerContext;

namespace internal {

class LoopMeter {
 public:
  using TimePoint = std::chrono::steady_clock::time_point;

  // For as long as one callback of a handler runs.
  class InHandler {
   public:
    // `event` is a bit of HandlerMask.
    [[gnu::always_inline]] InHandler(const ChannelHandlerContext& context, uint32_t event) noexcept : meter_(current_) {
      if (meter_ == nullptr) return;
      outer_ = meter_->activity_.load(std::memory_order_relaxed);
      meter_->activity_.store(reinterpret_cast<uintptr_t>(&context) | uint64_t(std::countr_zero(event)) << kEventShift,
                              std::memory_order_release);
    }
    InHandler(const InHandler&) = delete;
    [[gnu::always_inline]] ~InHandler() {
      if (meter_ != nullptr) meter_->activity_.store(outer_, std::memory_order_release);
    }

    // False on a thread that is not a loop's.
    bool isRecorded() const noexcept { return meter_ != nullptr; }

   private:
    LoopMeter* const meter_;
    uint64_t outer_ = 0;
  };

  // describeActivity() may be called only while one of these lives. It makes freeing a context or a channel take a
  // lock.
  struct Inspection {
    Inspection() noexcept;
    Inspection(const Inspection&) = delete;
    ~Inspection();
  };

  // For the loop: it has woken, it is about to wait, and it has ended.
  void beginTurn(TimePoint now) noexcept {
    current_ = this;
    turnStart_.store(now, std::memory_order_relaxed);
  }
  void endTurn(TimePoint now) noexcept;
  void stop(TimePoint now) noexcept;

  // Whether the innermost callback on the calling thread's loop is this context's, for one of these HandlerMask bits.
  static bool isInCallback(const ChannelHandlerContext& context, uint32_t events) noexcept {
    const uint64_t activity = current_ != nullptr ? current_->activity_.load(std::memory_order_relaxed) : 0;
    const uint64_t event = activity >> kEventShift;
    return (activity ^ (event << kEventShift)) == reinterpret_cast<uintptr_t>(&context) && ((events >> event) & 1) != 0;
  }

  // As in "channelRead() of MyHandler#0". `event` is a bit of HandlerMask.
  static std::string describeCallback(const ChannelHandlerContext& context, uint32_t event);

  // For transports. They count on the calling thread's loop.
  static void countRead(int64_t bytes) noexcept {
    if (current_ != nullptr) add(current_->bytesRead_, bytes);
  }
  static void countWritten(int64_t bytes) noexcept {
    if (current_ != nullptr) add(current_->bytesWritten_, bytes);
  }

  // Call it before freeing what describeActivity() may be looking at.
  static void awaitInspections() noexcept;

  // The rest is for any thread.
  void readInto(EventLoopMetric& metric, TimePoint now) const;
  // TimePoint() while the loop waits.
  TimePoint turnStart() const { return turnStart_.load(std::memory_order_relaxed); }
  // The innermost callback that is running, with its handler and channel. Empty if there is none.
  std::string describeActivity() const;

 private:
  // One word holds the context and the event, so that they are read together. Addresses leave these bits free.
  static constexpr int kEventShift = 48;

  static void add(std::atomic<int64_t>& total, int64_t amount) noexcept {
    total.store(total.load(std::memory_order_relaxed) + amount, std::memory_order_relaxed);
  }

  static inline constinit thread_local LoopMeter* current_ = nullptr;

  std::atomic<uint64_t> activity_ = 0;
  std::atomic<TimePoint> turnStart_ = TimePoint();
  std::atomic<int64_t> bytesRead_ = 0;
  std::atomic<int64_t> bytesWritten_ = 0;
  std::atomic<int64_t> busyNanos_ = 0;
  std::atomic<int64_t> longestTurnNanos_ = 0;
};

}  // namespace internal
}  // namespace netty
