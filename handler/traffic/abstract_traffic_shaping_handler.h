// What ChannelTrafficShapingHandler and GlobalTrafficShapingHandler share. Limits are bytes a second; zero means none.
//
// Reading too fast pauses the channel with a ReadPause, and leaves autoRead alone. Writing too fast queues the
// messages, which count against the water marks and are flushed as their turns come.
// Only buffers, their holders and file regions count, so put it before the codecs. Any thread may change the settings,
// which apply to later messages.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <unordered_map>

#include "netty_cpp/handler/traffic/traffic_counter.h"
#include "netty_cpp/transport/channel_duplex_handler.h"
#include "netty_cpp/util/internal/mutex.h"

namespace netty {
namespace internal {

class ShapedChannel;

}  // namespace internal

class AbstractTrafficShapingHandler : public ChannelDuplexHandler {
 public:
  static constexpr std::chrono::seconds kDefaultCheckInterval{1};
  static constexpr std::chrono::seconds kDefaultMaxTime{15};

  TrafficCounter& trafficCounter() { return counter_; }

  void configure(int64_t writeLimit, int64_t readLimit);
  int64_t getWriteLimit() const { return ledger_.snapshot().written.limit; }
  void setWriteLimit(int64_t limit) { ledger_.setLimit(&internal::TrafficLedger::State::written, limit); }
  int64_t getReadLimit() const { return ledger_.snapshot().read.limit; }
  void setReadLimit(int64_t limit) { ledger_.setLimit(&internal::TrafficLedger::State::read, limit); }
  Duration getCheckInterval() const { return counter_.checkInterval(); }
  void setCheckInterval(Duration interval) { counter_.configure(interval); }

  // The most that one message adds to the wait, however large it is.
  Duration getMaxTimeWait() const { return maxTime_; }
  void setMaxTimeWait(Duration maxTime);
  // Whatever its water marks say, a channel is unwritable from when a write has to wait longer (4 s), or more is queued
  // (4 MiB), until none is.
  Duration getMaxWriteDelay() const { return maxWriteDelay_; }
  void setMaxWriteDelay(Duration delay) { maxWriteDelay_ = delay; }
  int64_t getMaxWriteSize() const { return maxWriteSize_; }
  void setMaxWriteSize(int64_t bytes) { maxWriteSize_ = bytes; }

  void handlerAdded(ChannelHandlerContext& ctx) override;
  // Sends what is queued at once, and resumes reading.
  void handlerRemoved(ChannelHandlerContext& ctx) override;
  void channelRead(ChannelHandlerContext& ctx, Message msg) override;
  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override;

 protected:
  // `writabilityIndex` is the one to use with ChannelOutboundBuffer::setUserDefinedWritability().
  AbstractTrafficShapingHandler(int32_t writabilityIndex, int64_t writeLimit, int64_t readLimit, Duration checkInterval,
                                Duration maxTime);
  ~AbstractTrafficShapingHandler() override;

  // Override it to count other kinds of message.
  virtual int64_t calculateSize(const Message& msg);
  // Whether this many queued bytes, of all the handler's channels, should make the writer pause.
  virtual bool isTooMuchInTotal(int64_t queuedBytes) const { return false; }

  void startCounter(EventExecutor& clock) { ledger_.start(clock); }
  int64_t totalQueuedBytes() const { return queuedBytes_; }

 private:
  Ref<internal::ShapedChannel> stateOf(const ChannelHandlerContext& ctx);

  internal::TrafficLedger ledger_;
  TrafficCounter counter_{ledger_};
  const int32_t writabilityIndex_;
  std::atomic<Duration> maxTime_{Duration()};
  std::atomic<Duration> maxWriteDelay_{Duration(std::chrono::seconds(4))};
  std::atomic<int64_t> maxWriteSize_ = 4 * 1024 * 1024;
  std::atomic<int64_t> queuedBytes_ = 0;
  internal::Mutex channelsMutex_;
  std::unordered_map<const ChannelHandlerContext*, Ref<internal::ShapedChannel>> channels_
      ABSL_GUARDED_BY(channelsMutex_);
};

}  // namespace netty
