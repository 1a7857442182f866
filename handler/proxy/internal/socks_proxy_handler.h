// What the two SOCKS handlers share: an encoder and a changing decoder, which stand before the handler. Internal.
#pragma once

#include "netty_cpp/handler/codec/socks/socks_messages.h"
#include "netty_cpp/handler/proxy/proxy_handler.h"

namespace netty::internal {

class SocksProxyHandler : public ProxyHandler {
 protected:
  using ProxyHandler::ProxyHandler;

  void addSocksCodec(ChannelHandlerContext& ctx, Ref<ChannelHandler> decoder, ChannelHandler& encoder);
  void replaceDecoder(ChannelHandlerContext& ctx, Ref<ChannelHandler> decoder);
  // Throws what made the message malformed, if it is.
  static void checkDecoded(Message& response);

 private:
  void removeEncoder(ChannelHandlerContext& ctx) final;
  void removeDecoder(ChannelHandlerContext& ctx) final;

  Ref<ChannelHandler> decoder_;
  std::string encoderName_;  // The encoder is shared, so a chain may hold it twice.
};

}  // namespace netty::internal
