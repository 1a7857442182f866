// ApplicationProtocolNegotiationHandler builds the rest of a pipeline once ALPN has chosen a protocol, and then removes
// itself. Add it after the SslHandler or SniHandler. For its executor only.
//
//   void configurePipeline(ChannelHandlerContext& ctx, const std::string& protocol) override {
//     if (protocol == ApplicationProtocolNames::kHttp2) ...
//   }
#pragma once

#include <string>
#include <utility>

#include "netty_cpp/handler/ssl/application_protocol_config.h"
#include "netty_cpp/transport/channel_inbound_handler_adapter.h"

namespace netty {

class ApplicationProtocolNegotiationHandler : public ChannelInboundHandlerAdapter {
 public:
  // The fallback is for a peer that does not use ALPN, or has no protocol in common.
  explicit ApplicationProtocolNegotiationHandler(std::string fallbackProtocol)
      : fallback_(std::move(fallbackProtocol)) {}

  bool isSharable() const final { return false; }
  void channelRead(ChannelHandlerContext& ctx, Message msg) override;
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override;
  // Passes on what is not a failure of TLS, and closes the channel.
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override;

 protected:
  // If it throws, the channel is closed.
  virtual void configurePipeline(ChannelHandlerContext& ctx, const std::string& protocol) = 0;
  // The default logs the cause at debug level, since any peer can cause it, and closes the channel.
  virtual void handshakeFailure(ChannelHandlerContext& ctx, const Throwable& cause);

 private:
  void configureOnce(ChannelHandlerContext& ctx);

  const std::string fallback_;
  bool configured_ = false;
};

}  // namespace netty
