// What the two HTTP targets check of decoded objects.
#pragma once

#include "netty_cpp/handler/codec/http/http_decoder_config.h"
#include "netty_cpp/tests/fuzz/playback.h"

namespace netty::fuzz {

// Requires that the objects come in order, within the limits and with sound headers. The pieces of a body are joined.
Transcript describeHttp(Events& events, const HttpDecoderConfig& config);
// The same after an HttpObjectAggregator.
Transcript describeAggregated(Events& events, int32_t maxContentLength);

// Requires that the well-formed objects among the events, once encoded and decoded, are what they were.
void requireHttpReturns(Events events, const Setup& encoder, const Setup& decoder);

}  // namespace netty::fuzz
