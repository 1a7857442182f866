// OcspClientHandler lets a client judge the OCSP response that its server has stapled. It goes after an SslHandler
// whose context has enableOcsp(), and removes itself when the handshake has ended. SslContextBuilder::checkOcsp() does
// the usual checks with no handler.
//
// If verify() gives false or throws, the channel closes at once, and the writes that waited for the handshake fail.
// Later handlers get a failed SslHandshakeCompletionEvent and the exception, and none of the server's data. The
// SslHandler's handshakeFuture() has succeeded before verify() is called, so wait for the event instead.
#pragma once

#include "netty_cpp/handler/ssl/ssl_engine.h"
#include "netty_cpp/transport/channel_inbound_handler_adapter.h"

namespace netty {

class OcspClientHandler : public ChannelInboundHandlerAdapter {
 public:
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override;
  void channelRead(ChannelHandlerContext& ctx, Message msg) override;

 protected:
  // Nothing has checked engine.getOcspResponse(), unless the context has checkOcsp().
  virtual bool verify(ChannelHandlerContext& ctx, const SSLEngine& engine) = 0;

 private:
  bool hasRefused_ = false;
};

}  // namespace netty
