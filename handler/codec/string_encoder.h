// StringEncoder turns each outbound std::string into a buffer. As in Netty, an empty string fails its write with
// EncoderException. Sharable.
#pragma once

#include <string>

#include "netty_cpp/buffer/byte_buf_util.h"
#include "netty_cpp/handler/codec/message_to_message_encoder.h"
#include "netty_cpp/util/charset_util.h"

namespace netty {

class StringEncoder : public MessageToMessageEncoder<std::string> {
 public:
  explicit StringEncoder(Charset charset = CharsetUtil::kUtf8) : charset_(charset) {}

  bool isSharable() const override { return true; }

 protected:
  void encode(ChannelHandlerContext& ctx, std::string& msg, MessageList& out) override {
    if (msg.empty()) throw EncoderException("StringEncoder has nothing to write for an empty string");
    out.add(ByteBufUtil::encodeString(ctx.alloc(), msg, charset_));
  }

 private:
  const Charset charset_;
};

}  // namespace netty
