// PingWebSocketFrame: asks for a pong with the same content, of at most 125 bytes.
#pragma once

#include <utility>

#include "netty_cpp/handler/codec/websocket/web_socket_frame.h"

namespace netty {

class PingWebSocketFrame : public WebSocketFrame {
 public:
  explicit PingWebSocketFrame(ByteBuf data = Unpooled::buffer(0)) : PingWebSocketFrame(true, 0, std::move(data)) {}
  PingWebSocketFrame(bool finalFragment, int32_t rsv, ByteBuf data)
      : WebSocketFrame(WebSocketOpcode::kPing, finalFragment, rsv, std::move(data)) {}
};

}  // namespace netty
