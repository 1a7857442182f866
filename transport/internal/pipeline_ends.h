// The two handlers that every pipeline has at its ends. Stateless and immortal, so all pipelines share them.
#pragma once

#include "netty_cpp/transport/channel_handler.h"

namespace netty::internal {

// Hands outbound operations to the transport, and keeps autoRead going.
ChannelHandler& headHandler();
// Hands inbound events that nobody took to the channel, which logs them.
ChannelHandler& tailHandler();

}  // namespace netty::internal
