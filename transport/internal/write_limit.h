// WriteLimit enforces a channel's ChannelOption::kMaxPendingWriteBytes. It is part of its channel, and any thread may
// use it. Internal.
//
// The default is tested once, where the application starts a write, and without that write's own size. So one message
// of any size passes, however many pieces the handlers make of it. A limit that the user has set is tested wherever a
// write is queued, and with its size.
#pragma once

#include <atomic>
#include <cstdint>

#include "netty_cpp/transport/channel_future.h"
#include "netty_cpp/transport/channel_outbound_buffer.h"

namespace netty::internal {

class WriteLimit {
 public:
  static constexpr int64_t kDefaultBytes = int64_t{256} << 20;

  // As ChannelConfig has them.
  int64_t get() const noexcept;
  void set(int64_t bytes) noexcept;

  // A write that either of these refuses has had its promise failed, and the channel is closing.
  bool admitsStart(const ChannelOutboundBuffer& queue, const Message& msg, const ChannelPromise& promise);
  bool admitsQueueing(const ChannelOutboundBuffer& queue, const Message& msg, const ChannelPromise& promise) {
    return !isStrict(bytes_.load(std::memory_order_relaxed)) || admitsUnderStrictLimit(queue, msg, promise);
  }

  // False if admitsStart() is sure to be true.
  static bool mayRefuseStart(const ChannelOutboundBuffer& queue) noexcept {
    return queue.pendingBytesOfFamily() >= kDefaultBytes;
  }
  // Whether admitsQueueing() would pass a write that counts `size`.
  bool hasRoomFor(const ChannelOutboundBuffer& queue, int64_t size) const noexcept {
    const int64_t limit = bytes_.load(std::memory_order_relaxed);
    return !isStrict(limit) || queue.totalPendingWriteBytes() + size <= limit;
  }

 private:
  static constexpr int64_t kUnset = 0;
  static constexpr int64_t kLifted = INT64_MAX;

  static bool isStrict(int64_t limit) noexcept { return limit != kUnset && limit != kLifted; }
  bool admitsUnderStrictLimit(const ChannelOutboundBuffer& queue, const Message& msg, const ChannelPromise& promise);
  void refuse(const ChannelPromise& promise, int64_t total, int64_t limit);

  // It is negated once a write has been refused, which leaves no room for any other.
  std::atomic<int64_t> bytes_ = kUnset;
};

}  // namespace netty::internal
