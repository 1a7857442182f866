// Base64Decoder turns each inbound buffer of Base64 text into its bytes. Put a framer before it. A buffer that is not
// Base64 raises DecoderException. Sharable.
#pragma once

#include "netty_cpp/handler/codec/base64/base64.h"
#include "netty_cpp/handler/codec/message_to_message_decoder.h"

namespace netty {

class Base64Decoder : public MessageToMessageDecoder<ByteBuf> {
 public:
  explicit Base64Decoder(Base64Dialect dialect = Base64Dialect::kStandard) : dialect_(dialect) {}

  bool isSharable() const override { return true; }

 protected:
  void decode(ChannelHandlerContext& ctx, ByteBuf& msg, MessageList& out) override {
    out.add(Base64::decode(msg, dialect_));
  }

 private:
  const Base64Dialect dialect_;
};

}  // namespace netty
