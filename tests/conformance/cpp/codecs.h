// The handlers that scenarios/codec.txt can add.
#pragma once

#include <string>

#include "netty_cpp/tests/conformance/cpp/family.h"
#include "netty_cpp/transport/channel_handler.h"

namespace netty::conformance {

// The bytes that a word of the scenario stands for.
std::string unescapeBytes(const std::string& word);

Ref<ChannelHandler> makeCodec(const Step& step);

}  // namespace netty::conformance
