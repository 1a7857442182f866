// The base of handlers for inbound events. The callbacks and their rules are in channel_handler.h.
#pragma once

#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/channel_handler.h"

namespace netty {

class ChannelInboundHandler : public ChannelHandler {};

class ChannelInboundHandlerAdapter : public ChannelInboundHandler {};

}  // namespace netty
