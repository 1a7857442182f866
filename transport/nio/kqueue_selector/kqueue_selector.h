// The Selector over a kqueue.
//
// A kqueue watches the two directions of a descriptor with separate filters, and tells of the end of a direction or of
// an error only through that direction's filter. The selector turns this into what the Selector contract asks for:
//
//   - A descriptor with an interest has a level-triggered filter for each direction of interest, and no other.
//   - A descriptor with no interest has both filters, edge-triggered, so that a reset is still noticed. The selector
//     drops whatever else those filters report, and goes on waiting.
//   - The end of one direction only makes that direction ready. kHangUp takes the end of both, or an error.
//   - The two filters' events in one batch become one Selector::Event.
#pragma once

#include <functional>
#include <memory>

#include "netty_cpp/transport/nio/kqueue_selector/kernel_queue.h"
#include "netty_cpp/transport/nio/selector.h"

namespace netty::internal {

// Calls `openQueue` at once, and again if the selector is first used in a child process. It throws IOException.
std::unique_ptr<Selector> newKQueueSelector(std::function<std::unique_ptr<KernelQueue>()> openQueue);

}  // namespace netty::internal
