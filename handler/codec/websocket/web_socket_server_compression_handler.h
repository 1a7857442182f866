// WebSocketServerCompressionHandler accepts permessage-deflate if a client offers it. Later handlers see plain frames.
// It goes before the protocol handler, which must allow extensions.
//
//   pipeline.addLast(make<HttpServerCodec>(), make<WebSocketServerCompressionHandler>(),
//                    make<WebSocketServerProtocolHandler>("/ws", "", true), make<MyHandler>());
//
// A message that is corrupt or inflates past the limit closes the connection and raises DecompressionException.
#pragma once

#include <string>

#include "netty_cpp/handler/codec/websocket/web_socket_compression_config.h"
#include "netty_cpp/transport/channel_duplex_handler.h"

namespace netty {

class WebSocketServerCompressionHandler : public ChannelDuplexHandler {
 public:
  explicit WebSocketServerCompressionHandler(const WebSocketCompressionConfig& config = {});

  bool isSharable() const final { return false; }
  void channelRead(ChannelHandlerContext& ctx, Message msg) override;
  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override;

 private:
  const WebSocketCompressionConfig config_;
  std::string offers_;  // Of the latest request.
};

}  // namespace netty
