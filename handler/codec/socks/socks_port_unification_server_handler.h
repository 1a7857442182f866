// SocksPortUnificationServerHandler serves both versions on one port. At the first byte, it puts that version's first
// decoder and its encoder in its own place. For any other byte it closes the channel.
#pragma once

#include <utility>

#include "netty_cpp/handler/codec/socks/socks_decoders.h"
#include "netty_cpp/handler/codec/socks/socks_encoders.h"

namespace netty {

class SocksPortUnificationServerHandler : public ByteToMessageDecoder {
 public:
  explicit SocksPortUnificationServerHandler(Socks5ServerEncoder& socks5Encoder = Socks5ServerEncoder::instance())
      : socks5Encoder_(socks5Encoder) {}

 protected:
  void decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) override;

 private:
  const Ref<Socks5ServerEncoder> socks5Encoder_;
};

}  // namespace netty
