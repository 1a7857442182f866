// WebSocketClientCompressionHandler offers permessage-deflate. Later handlers see plain frames. It goes before the
// protocol handler, which must allow extensions.
//
//   pipeline.addLast(make<HttpClientCodec>(), make<WebSocketClientCompressionHandler>(),
//                    make<WebSocketClientProtocolHandler>(config), make<MyHandler>());
//
// An answer that does not fit the offer fails the handshake. A message that is corrupt or inflates past the limit
// closes the connection and raises DecompressionException.
#pragma once

#include "netty_cpp/handler/codec/websocket/web_socket_compression_config.h"
#include "netty_cpp/transport/channel_duplex_handler.h"

namespace netty {

class WebSocketClientCompressionHandler : public ChannelDuplexHandler {
 public:
  explicit WebSocketClientCompressionHandler(const WebSocketCompressionConfig& config = {});

  bool isSharable() const override { return true; }
  void channelRead(ChannelHandlerContext& ctx, Message msg) override;
  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override;

 private:
  const WebSocketCompressionConfig config_;
};

}  // namespace netty
