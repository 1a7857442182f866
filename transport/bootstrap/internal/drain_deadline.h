// The user event by which a drain tells a datagram channel's codec that the channel is about to be closed by force.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "netty_cpp/util/requirements.h"

namespace netty::internal {

// The codec ends its connections while it can still tell their peers, and adds their number to `cut`.
struct DrainDeadline {
  std::shared_ptr<std::atomic<int32_t>> cut;
};

}  // namespace netty::internal
