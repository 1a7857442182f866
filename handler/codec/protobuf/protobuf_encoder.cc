#include "netty_cpp/handler/codec/protobuf/protobuf_encoder.h"

#include <cstdint>

#include "google/protobuf/message_lite.h"
#include "netty_cpp/util/format.h"

namespace netty {

using google::protobuf::MessageLite;

bool ProtobufEncoder::acceptOutboundMessage(const Message& msg) { return msg.is<MessageLite>(); }

void ProtobufEncoder::encode(ChannelHandlerContext& ctx, Message& msg, ByteBuf& out) {
  const MessageLite& value = *msg.as<MessageLite>();
  if (!value.IsInitialized()) {
    throw EncoderException(
        fmt::format("a {} lacks required fields: {}", value.GetTypeName(), value.InitializationErrorString()));
  }
  const size_t size = value.ByteSizeLong();
  if (size > INT32_MAX) {
    throw EncoderException(fmt::format("a {} of {} bytes is over protobuf's limit", value.GetTypeName(), size));
  }
  out.ensureWritable(static_cast<int32_t>(size));
  value.SerializeWithCachedSizesToArray(reinterpret_cast<uint8_t*>(out.writableSpan().data()));
  out.writerIndex(out.writerIndex() + static_cast<int32_t>(size));
}

}  // namespace netty
