// ByteToMessageCodec<T>: a ByteToMessageDecoder and a MessageToByteEncoder<T> in one handler. Override decode() and
// encode(); the rules of both apply.
#pragma once

#include "netty_cpp/handler/codec/byte_to_message_decoder.h"
#include "netty_cpp/handler/codec/message_to_byte_encoder.h"

namespace netty {

template <class T>
class ByteToMessageCodec : public internal::WithByteEncoder<T, ByteToMessageDecoder> {};

}  // namespace netty
