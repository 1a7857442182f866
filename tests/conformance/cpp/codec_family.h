// The handlers of scenarios/codec.txt, which other families use too.
#pragma once

#include "netty_cpp/tests/conformance/cpp/family.h"
#include "netty_cpp/transport/channel_handler.h"

namespace netty::conformance {

Ref<ChannelHandler> makeCodec(const Step& step);

}  // namespace netty::conformance
