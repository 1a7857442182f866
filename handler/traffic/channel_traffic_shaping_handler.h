// ChannelTrafficShapingHandler limits one channel's bytes a second. See abstract_traffic_shaping_handler.h.
//
//   pipeline.addFirst(make<ChannelTrafficShapingHandler>(/*writeLimit=*/1 << 20, /*readLimit=*/0));
#pragma once

#include <cstdint>

#include "netty_cpp/handler/traffic/abstract_traffic_shaping_handler.h"

namespace netty {

class ChannelTrafficShapingHandler : public AbstractTrafficShapingHandler {
 public:
  ChannelTrafficShapingHandler(int64_t writeLimit, int64_t readLimit, Duration checkInterval = kDefaultCheckInterval,
                               Duration maxTime = kDefaultMaxTime)
      : AbstractTrafficShapingHandler(1, writeLimit, readLimit, checkInterval, maxTime) {}
  // Only counts.
  explicit ChannelTrafficShapingHandler(Duration checkInterval) : ChannelTrafficShapingHandler(0, 0, checkInterval) {}

  // The bytes of the delayed writes.
  int64_t queueSize() const { return totalQueuedBytes(); }
};

}  // namespace netty
