// HAProxyMessageEncoder writes an HAProxyMessage. Other messages pass on. It has no state, and is sharable.
//
// The write fails with EncoderException if the header cannot hold the message: version 1 has only PROXY over TCP4, TCP6
// or UNKNOWN, and no TLVs, and version 2 has room for 65,535 bytes of addresses and TLVs.
#pragma once

#include "netty_cpp/handler/codec/haproxy/haproxy_message.h"
#include "netty_cpp/handler/codec/message_to_byte_encoder.h"

namespace netty {

class HAProxyMessageEncoder final : public MessageToByteEncoder<HAProxyMessage> {
 public:
  static HAProxyMessageEncoder& instance();

  bool isSharable() const override { return true; }

 protected:
  void encode(ChannelHandlerContext& ctx, HAProxyMessage& msg, ByteBuf& out) override;
};

}  // namespace netty
