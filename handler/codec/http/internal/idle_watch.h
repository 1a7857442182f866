// IdleWatch, a base of the server codecs, tells a codec when its connection has had nothing to do for some time.
//
// A request costs it one store, and a connection starts no timer. The watches of one executor that have the same
// timeout stand in one queue, whose timer looks at each of them ten times in that timeout. So onIdle() never comes
// early, and may come about a fifth of the timeout late.
//
// Threads: the executor of the context that it was started with.
#pragma once

#include <chrono>
#include <memory>

#include "netty_cpp/transport/channel_handler_context.h"
#include "netty_cpp/util/durations.h"

namespace netty::internal {

// This is longer than the minute for which load balancers commonly keep a connection, so that they close first.
inline constexpr std::chrono::seconds kDefaultIdleTimeout{75};

class IdleWatch {
 public:
  IdleWatch(const IdleWatch&) = delete;

 protected:
  IdleWatch() = default;
  ~IdleWatch() { stopIdleWatch(); }

  // It does nothing if the timeout is zero, the channel is not registered, or the watch is running.
  void startIdleWatch(ChannelHandlerContext& ctx, Duration timeout);
  // The codec must call this when it is removed, and when its channel leaves its loop.
  void stopIdleWatch() noexcept;
  // The codec must call this for work that could begin and end between two calls of isIdle().
  void noteActivity() { idleSince_ = kUnknown; }

 private:
  class Queue;
  using TimePoint = std::chrono::steady_clock::time_point;
  static constexpr TimePoint kUnknown = TimePoint::min();

  // Whether the codec only waits for a new request. The watch itself looks for writes that are still queued.
  virtual bool isIdle(ChannelHandlerContext& ctx) = 0;
  // The watch has stopped by the time of this call.
  virtual void onIdle(ChannelHandlerContext& ctx) = 0;

  void check(ChannelHandlerContext& ctx, TimePoint now, Duration timeout);

  std::shared_ptr<Queue> queue_;
  TimePoint idleSince_ = kUnknown;
  // The queue's mutex guards the rest.
  ChannelHandlerContext* ctx_ = nullptr;
  IdleWatch* previous_ = nullptr;
  IdleWatch* next_ = nullptr;
  TimePoint due_;
};

}  // namespace netty::internal
