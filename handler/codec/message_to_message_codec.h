// MessageToMessageCodec<In, Out>: a MessageToMessageDecoder<In> and a MessageToMessageEncoder<Out> in one handler.
// Override decode() and encode(); the rules of both apply.
#pragma once

#include "netty_cpp/handler/codec/message_to_message_decoder.h"
#include "netty_cpp/handler/codec/message_to_message_encoder.h"

namespace netty {

template <class In, class Out>
class MessageToMessageCodec : public internal::WithMessageEncoder<Out, MessageToMessageDecoder<In>> {};

}  // namespace netty
