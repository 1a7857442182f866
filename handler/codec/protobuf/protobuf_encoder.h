// ProtobufEncoder serialises each outbound protobuf message into one buffer. Put a length prepender before it.
// Sharable.
//
//   pipeline.addLast(make<ProtobufVarint32LengthFieldPrepender>(), make<ProtobufEncoder>());
//   ctx.writeAndFlush(std::move(reply));  // By value.
//
// A message that lacks a required field, or is over 2 GiB, fails its write with EncoderException.
#pragma once

#include "netty_cpp/handler/codec/message_to_byte_encoder.h"

namespace netty {

class ProtobufEncoder : public MessageToByteEncoder<Message> {
 public:
  bool isSharable() const override { return true; }
  bool acceptOutboundMessage(const Message& msg) override;

 protected:
  void encode(ChannelHandlerContext& ctx, Message& msg, ByteBuf& out) override;
};

}  // namespace netty
