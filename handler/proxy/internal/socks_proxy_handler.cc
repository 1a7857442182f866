#include "netty_cpp/handler/proxy/internal/socks_proxy_handler.h"

namespace netty::internal {

void SocksProxyHandler::addSocksCodec(ChannelHandlerContext& ctx, Ref<ChannelHandler> decoder,
                                      ChannelHandler& encoder) {
  decoder_ = std::move(decoder);
  encoderName_ = ctx.name() + ".encoder";
  ctx.pipeline().addBefore(ctx, "", decoder_).addBefore(ctx, encoderName_, encoder);
}

void SocksProxyHandler::replaceDecoder(ChannelHandlerContext& ctx, Ref<ChannelHandler> decoder) {
  // A write that failed at once has ended the handshake, and removed the decoder.
  if (!decoder_) return;
  const Ref<ChannelHandler> old = std::exchange(decoder_, decoder);
  ctx.pipeline().replace(old, "", std::move(decoder));
}

void SocksProxyHandler::checkDecoded(Message& response) {
  if (const Throwable& cause = response.cast<SocksMessage>().decoderResult().cause()) cause.rethrow();
}

void SocksProxyHandler::removeEncoder(ChannelHandlerContext& ctx) { ctx.pipeline().removeIfExists(encoderName_); }

void SocksProxyHandler::removeDecoder(ChannelHandlerContext& ctx) {
  if (const Ref<ChannelHandler> decoder = std::exchange(decoder_, nullptr)) ctx.pipeline().removeIfExists(decoder);
}

}  // namespace netty::internal
