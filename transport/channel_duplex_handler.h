// The base of handlers for both directions. The callbacks and their rules are in channel_handler.h.
#pragma once

#include "netty_cpp/transport/channel_inbound_handler_adapter.h"

namespace netty {

class ChannelDuplexHandler : public ChannelInboundHandlerAdapter {};

}  // namespace netty
