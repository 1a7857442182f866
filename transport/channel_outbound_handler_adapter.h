// The base of handlers for outbound operations. The callbacks and their rules are in channel_handler.h.
#pragma once

#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/channel_handler.h"

namespace netty {

class ChannelOutboundHandler : public ChannelHandler {};

class ChannelOutboundHandlerAdapter : public ChannelOutboundHandler {};

}  // namespace netty
