// StringDecoder turns each inbound buffer into a std::string of valid UTF-8. Put a framer before it, or a character may
// be cut in two. Sharable.
#pragma once

#include "netty_cpp/handler/codec/message_to_message_decoder.h"
#include "netty_cpp/util/charset_util.h"

namespace netty {

class StringDecoder : public MessageToMessageDecoder<ByteBuf> {
 public:
  explicit StringDecoder(Charset charset = CharsetUtil::kUtf8) : charset_(charset) {}

  bool isSharable() const override { return true; }

 protected:
  void decode(ChannelHandlerContext& ctx, ByteBuf& msg, MessageList& out) override {
    out.add(CharsetUtil::decode(msg.readableView(), charset_));
  }

 private:
  const Charset charset_;
};

}  // namespace netty
