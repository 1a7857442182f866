#include "netty_cpp/handler/codec/socks/socks_port_unification_server_handler.h"

#include "netty_cpp/transport/channel_pipeline.h"

namespace netty {

void SocksPortUnificationServerHandler::decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) {
  ChannelPipeline& pipeline = ctx.pipeline();
  switch (static_cast<SocksVersion>(in.getUnsignedByte(in.readerIndex()))) {
    case SocksVersion::kSocks4a:
      pipeline.addAfter(ctx, "", Socks4ServerEncoder::instance()).addAfter(ctx, "", make<Socks4ServerDecoder>());
      break;
    case SocksVersion::kSocks5:
      pipeline.addAfter(ctx, "", socks5Encoder_).addAfter(ctx, "", make<Socks5InitialRequestDecoder>());
      break;
    default:
      in.skipBytes(in.readableBytes());
      ctx.close();
      return;
  }
  pipeline.remove(ctx);
}

}  // namespace netty
