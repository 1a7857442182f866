#include "netty_cpp/handler/codec/protobuf/protobuf_decoder.h"

#include "google/protobuf/message_lite.h"
#include "netty_cpp/util/format.h"

namespace netty {

void ProtobufDecoder::parse(const ByteBuf& bytes, google::protobuf::MessageLite& value) {
  // The partial form, because the other one reports missing fields on standard error.
  if (!value.ParsePartialFromArray(bytes.readableSpan().data(), bytes.readableBytes())) {
    throw DecoderException(
        fmt::format("a frame of {} bytes is not a valid {}", bytes.readableBytes(), value.GetTypeName()));
  }
  if (!value.IsInitialized()) {
    throw DecoderException(
        fmt::format("a {} lacks required fields: {}", value.GetTypeName(), value.InitializationErrorString()));
  }
}

}  // namespace netty
