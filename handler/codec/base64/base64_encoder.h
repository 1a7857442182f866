// Base64Encoder turns each outbound buffer into its Base64 text. It adds nothing that would end a frame. Sharable.
#pragma once

#include "netty_cpp/handler/codec/base64/base64.h"
#include "netty_cpp/handler/codec/message_to_message_encoder.h"

namespace netty {

class Base64Encoder : public MessageToMessageEncoder<ByteBuf> {
 public:
  // Turn `breakLines` off if the peer takes each line for a frame.
  explicit Base64Encoder(bool breakLines = true, Base64Dialect dialect = Base64Dialect::kStandard)
      : breakLines_(breakLines), dialect_(dialect) {}

  bool isSharable() const override { return true; }

 protected:
  void encode(ChannelHandlerContext& ctx, ByteBuf& msg, MessageList& out) override {
    out.add(Base64::encode(msg, breakLines_, dialect_));
  }

 private:
  const bool breakLines_;
  const Base64Dialect dialect_;
};

}  // namespace netty
