// The encoders of SOCKS. Other messages pass on, and a version 5 message of the other side fails its write. They have
// no state, and are sharable.
#pragma once

#include "netty_cpp/handler/codec/message_to_byte_encoder.h"
#include "netty_cpp/handler/codec/socks/socks_messages.h"

namespace netty {

class Socks4ClientEncoder final : public MessageToByteEncoder<Socks4CommandRequest> {
 public:
  static Socks4ClientEncoder& instance();
  bool isSharable() const override { return true; }

 protected:
  void encode(ChannelHandlerContext& ctx, Socks4CommandRequest& msg, ByteBuf& out) override;
};

class Socks4ServerEncoder final : public MessageToByteEncoder<Socks4CommandResponse> {
 public:
  static Socks4ServerEncoder& instance();
  bool isSharable() const override { return true; }

 protected:
  void encode(ChannelHandlerContext& ctx, Socks4CommandResponse& msg, ByteBuf& out) override;
};

class Socks5ClientEncoder : public MessageToByteEncoder<Socks5Message> {
 public:
  static Socks5ClientEncoder& instance();
  bool isSharable() const override { return true; }

 protected:
  void encode(ChannelHandlerContext& ctx, Socks5Message& msg, ByteBuf& out) override;
};

class Socks5ServerEncoder : public MessageToByteEncoder<Socks5Message> {
 public:
  static Socks5ServerEncoder& instance();
  bool isSharable() const override { return true; }

 protected:
  void encode(ChannelHandlerContext& ctx, Socks5Message& msg, ByteBuf& out) override;
};

}  // namespace netty
