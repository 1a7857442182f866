// ProtobufVarint32LengthFieldPrepender puts each outbound buffer's length in front of it, as a base-128 varint. It
// needs no protobuf library. Sharable.
#pragma once

#include <cstdint>

#include "netty_cpp/handler/codec/message_to_byte_encoder.h"

namespace netty {

class ProtobufVarint32LengthFieldPrepender : public MessageToByteEncoder<ByteBuf> {
 public:
  bool isSharable() const override { return true; }

 protected:
  ByteBuf allocateBuffer(ChannelHandlerContext& ctx, ByteBuf& msg) override {
    return ctx.alloc().buffer(msg.readableBytes() <= INT32_MAX - 5 ? msg.readableBytes() + 5 : INT32_MAX);
  }

  void encode(ChannelHandlerContext& ctx, ByteBuf& msg, ByteBuf& out) override {
    int32_t rest = msg.readableBytes();
    for (; rest >= 0x80; rest >>= 7) out.writeByte(rest | 0x80);
    out.writeByte(rest).writeBytes(msg.readableSpan());
  }
};

}  // namespace netty
