// GlobalTrafficShapingHandler limits the bytes a second of all the channels that it is added to, together. Sharable.
// See abstract_traffic_shaping_handler.h.
//
//   auto shaper = make<GlobalTrafficShapingHandler>(workers, /*writeLimit=*/10 << 20, /*readLimit=*/0);
//
// It takes only its clock from the group, so there is nothing to release.
#pragma once

#include <atomic>
#include <cstdint>

#include "netty_cpp/handler/traffic/abstract_traffic_shaping_handler.h"

namespace netty {

class GlobalTrafficShapingHandler : public AbstractTrafficShapingHandler {
 public:
  GlobalTrafficShapingHandler(EventExecutorGroup& group, int64_t writeLimit, int64_t readLimit,
                              Duration checkInterval = kDefaultCheckInterval, Duration maxTime = kDefaultMaxTime)
      : AbstractTrafficShapingHandler(2, writeLimit, readLimit, checkInterval, maxTime) {
    startCounter(group.next());
  }
  // Only counts.
  explicit GlobalTrafficShapingHandler(EventExecutorGroup& group, Duration checkInterval = kDefaultCheckInterval)
      : GlobalTrafficShapingHandler(group, 0, 0, checkInterval) {}

  bool isSharable() const override { return true; }

  // The bytes of all channels' delayed writes. Past the maximum (400 MiB), a channel that adds to them is unwritable.
  int64_t queuesSize() const { return totalQueuedBytes(); }
  int64_t getMaxGlobalWriteSize() const { return maxGlobalWriteSize_; }
  void setMaxGlobalWriteSize(int64_t bytes) { maxGlobalWriteSize_ = bytes; }

 private:
  bool isTooMuchInTotal(int64_t queuedBytes) const override { return queuedBytes > maxGlobalWriteSize_; }

  std::atomic<int64_t> maxGlobalWriteSize_ = 400 * 1024 * 1024;
};

}  // namespace netty
